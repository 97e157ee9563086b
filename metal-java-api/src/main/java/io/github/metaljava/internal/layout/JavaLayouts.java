package io.github.metaljava.internal.layout;

import io.github.metaljava.Aligned;
import io.github.metaljava.ArrayLength;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.MslType;
import io.github.metaljava.internal.msl.Scalar;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lays out Java types as an MSL compiler lays out the same declarations. */
public final class JavaLayouts {
    /** Keeps all arithmetic on offsets far from overflow. */
    private static final long MAX_BYTES = Integer.MAX_VALUE;

    private final Set<Class<?>> enclosing = new HashSet<>();

    private JavaLayouts() {}

    /**
     * Returns the layout of a primitive, a record or, given an MSL name, a primitive array.
     *
     * @param mslType the scalar, vector or matrix that the type stands for, if the caller has chosen one
     */
    public static Layout of(Class<?> type, @Nullable String mslType) {
        return new JavaLayouts().element(type, mslType, type.getSimpleName());
    }

    private Layout element(Class<?> type, @Nullable String mslType, String path) {
        MslType own = type.getAnnotation(MslType.class);
        String name = mslType == null && own != null ? own.value() : mslType;
        if (name != null) {
            return Layout.Numeric.parse(name)
                    .orElseThrow(() ->
                            invalid("'%s' (for %s) is no scalar, vector or matrix type of MSL.".formatted(name, path)));
        }
        if (type.isRecord()) {
            return struct(type, path);
        }
        if (type.isEnum()) {
            return Layout.Numeric.of(Scalar.INT);
        }
        if (type.isArray()) {
            throw invalid(path + " is an array of no fixed length. Give it an @ArrayLength, or name a vector or matrix"
                    + " with @MslType.");
        }
        if (DeviceBuffer.class.isAssignableFrom(type)) {
            throw invalid(path + " is a buffer. Pass such a record, or a list of them, as a value.");
        }
        Scalar scalar = Primitives.naturalScalar(type);
        if (scalar != null) {
            return Layout.Numeric.of(scalar);
        }
        throw invalid(
                type == double.class || type == Double.class
                        ? path + " is a double, which MSL does not have. Use float."
                        : "%s is a %s, which has no MSL layout. Use primitives, enums, records and arrays of fixed length."
                                .formatted(path, type.getSimpleName()));
    }

    private Layout struct(Class<?> type, String path) {
        RecordComponent[] components = type.getRecordComponents();
        if (components.length == 0) {
            throw invalid(path + " is a record with no components.");
        }
        if (!enclosing.add(type)) {
            throw invalid("%s makes %s contain itself.".formatted(path, type.getSimpleName()));
        }
        List<Layout.Field> fields = new ArrayList<>();
        long end = 0;
        long alignment = alignment(type.getAnnotation(Aligned.class), path);
        for (RecordComponent component : components) {
            ArrayLength lengths = annotation(component, ArrayLength.class);
            MslType named = annotation(component, MslType.class);
            Layout field = array(
                    component.getType(),
                    lengths == null ? new int[0] : lengths.value(),
                    named == null ? null : named.value(),
                    path + "." + component.getName());
            long wanted = Math.max(
                    field.alignment(),
                    alignment(annotation(component, Aligned.class), path + "." + component.getName()));
            long offset = roundUp(end, wanted);
            fields.add(new Layout.Field(component.getName(), offset, field));
            end = checkSize(offset + field.byteSize(), path);
            alignment = Math.max(alignment, wanted);
        }
        enclosing.remove(type);
        return new Layout.Struct(type.getSimpleName(), fields, roundUp(end, alignment), alignment);
    }

    /** Kotlin puts an annotation on the component's field. */
    private static <A extends Annotation> @Nullable A annotation(RecordComponent component, Class<A> kind) {
        try {
            A own = component.getAnnotation(kind);
            return own != null
                    ? own
                    : component
                            .getDeclaringRecord()
                            .getDeclaredField(component.getName())
                            .getAnnotation(kind);
        } catch (NoSuchFieldException e) {
            return null;
        }
    }

    private static long alignment(@Nullable Aligned aligned, String path) {
        if (aligned != null && (aligned.value() < 1 || Integer.bitCount(aligned.value()) != 1)) {
            throw invalid("%s is aligned to %s, which is no power of two.".formatted(path, aligned.value()));
        }
        return aligned == null ? 1 : aligned.value();
    }

    private Layout array(Class<?> type, int[] lengths, @Nullable String mslType, String path) {
        if (lengths.length == 0) {
            return element(type, mslType, path);
        }
        if (!type.isArray()) {
            throw invalid(path + " has more lengths in its @ArrayLength than it has dimensions.");
        }
        if (lengths[0] < 1) {
            throw invalid("%s has the length %s, but an array needs at least 1.".formatted(path, lengths[0]));
        }
        Layout element = array(type.getComponentType(), Arrays.copyOfRange(lengths, 1, lengths.length), mslType, path);
        checkSize(lengths[0] * element.byteSize(), path);
        return new Layout.Array(element, lengths[0], element.byteSize());
    }

    private static long checkSize(long byteSize, String path) {
        if (byteSize > MAX_BYTES) {
            throw invalid(
                    "%s takes %s bytes, but one element may take at most %s.".formatted(path, byteSize, MAX_BYTES));
        }
        return byteSize;
    }

    private static long roundUp(long value, long multiple) {
        return Math.ceilDiv(value, multiple) * multiple;
    }

    private static LayoutException invalid(String message) {
        return new LayoutException(LayoutException.Kind.DECLARATION, message);
    }
}

package io.github.metaljava.internal.layout;

import io.github.metaljava.internal.msl.Scalar;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Reads one MSL type as one Java type. It is the inverse of a {@link ValueWriter}. */
@FunctionalInterface
public interface ValueReader {
    Object read(MemorySegment source, long offset);

    /**
     * Returns the reader for a type that {@link ValueWriters} has accepted.
     *
     * @throws LayoutException if the Java type cannot hold every value of the MSL type
     */
    static ValueReader of(Class<?> type, Layout layout, String path, MethodHandles.Lookup lookup) {
        if (type.isRecord()) {
            return record(type, layout, path, lookup);
        }
        if (type.isEnum()) {
            return new EnumValues(type, layout, path).reader(path);
        }
        if (!type.isArray()) {
            return scalar(Primitives.unboxed(type), ((Layout.Numeric) layout).scalar(), path);
        }
        Class<?> element = type.getComponentType();
        if (element.isPrimitive()) {
            FlatScalars flat = FlatScalars.of(layout).orElseThrow();
            return array(element, flat.count(), scalar(element, flat.scalar(), path), flat::offsetOf);
        }
        Layout.Array array = (Layout.Array) layout;
        return array(element, array.length(), of(element, array.element(), path, lookup), i -> i * array.stride());
    }

    private static ValueReader scalar(Class<?> primitive, Scalar scalar, String path) {
        if (Scalars.isFloatingPoint(scalar) && primitive == float.class) {
            return (source, offset) -> Scalars.getFloat(source, offset, scalar);
        }
        if (scalar == Scalar.BOOL
                || (Scalars.isInteger(scalar) && Primitives.integerBytes(primitive) >= scalar.byteSize())) {
            return (source, offset) -> Primitives.box(Scalars.getInteger(source, offset, scalar), primitive);
        }
        throw new LayoutException(
                LayoutException.Kind.DECLARATION,
                "%s is a Java %s, which cannot stand for %s in a buffer. Use %s."
                        .formatted(
                                path,
                                primitive,
                                scalar,
                                Scalars.isFloatingPoint(scalar) ? "float" : "an integer type at least as wide"));
    }

    private static ValueReader array(Class<?> element, long length, ValueReader reader, IntToLongFunction offsetOf) {
        return (source, offset) -> {
            Object values = java.lang.reflect.Array.newInstance(element, (int) length);
            for (int i = 0; i < length; i++) {
                java.lang.reflect.Array.set(values, i, reader.read(source, offset + offsetOf.applyAsLong(i)));
            }
            return values;
        };
    }

    private static ValueReader record(Class<?> type, Layout layout, String path, MethodHandles.Lookup lookup) {
        RecordComponent[] components = type.getRecordComponents();
        List<Layout.Field> parts = Parts.of(layout);
        ValueReader[] readers = new ValueReader[components.length];
        for (int i = 0; i < readers.length; i++) {
            readers[i] = of(components[i].getType(), parts.get(i).type(), path + "." + components[i].getName(), lookup);
        }
        MethodHandle constructor = RecordAccess.constructor(type, lookup);
        return (source, offset) -> {
            Object[] values = new Object[readers.length];
            for (int i = 0; i < readers.length; i++) {
                values[i] = readers[i].read(source, offset + parts.get(i).offset());
            }
            try {
                return (Object) constructor.invokeExact(values);
            } catch (Throwable thrown) {
                throw RecordAccess.rethrow(thrown);
            }
        };
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.layout.Addresses;
import io.github.metaljava.internal.layout.JavaLayouts;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.layout.LayoutException;
import io.github.metaljava.internal.layout.ValueReader;
import io.github.metaljava.internal.layout.ValueWriter;
import io.github.metaljava.internal.layout.ValueWriters;
import io.github.metaljava.internal.rules.LayoutErrors;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * How a Java type is laid out as an element of a buffer: as an MSL compiler lays out the same declaration, so that no
 * one counts padding. Immutable.
 *
 * <p>A record's components may be {@code boolean}, {@code byte}, {@code short}, {@code char}, {@code int}, {@code long},
 * {@code float}, enums, other records, and arrays with an {@link ArrayLength}. {@link MslType} chooses another MSL type,
 * and {@link Aligned} another alignment.
 *
 * {@snippet class=snippets.Memory region=records}
 *
 * @param <T> the Java type
 */
public final class BufferType<T> {
    private static final ClassValue<AtomicReference<@Nullable BufferType<?>>> NATURAL = new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable BufferType<?>> computeValue(Class<?> type) {
            return new AtomicReference<>();
        }
    };

    final Layout layout;
    private final ValueWriter writer;
    private final ValueReader reader;

    private BufferType(Class<T> type, @Nullable String mslType, MethodHandles.Lookup lookup) {
        try {
            this.layout = JavaLayouts.of(type, mslType);
            this.writer = new ValueWriters(lookup).of(type, layout, type.getSimpleName());
            this.reader = ValueReader.of(type, layout, type.getSimpleName(), lookup);
        } catch (LayoutException e) {
            throw RuleId.BUFFER_TYPE_INVALID.broken(
                    "%s cannot be the element of a buffer. %s".formatted(type.getSimpleName(), e.getMessage()));
        }
    }

    /**
     * {@return the layout of a record}
     *
     * @param <T> the record
     * @param type its class
     * @rule buffer-type-invalid
     */
    @SuppressWarnings("unchecked")
    public static <T extends Record> BufferType<T> of(Class<T> type) {
        AtomicReference<@Nullable BufferType<?>> known = NATURAL.get(Objects.requireNonNull(type, "type"));
        BufferType<T> found = (BufferType<T>) known.get();
        if (found == null) {
            found = of(type, MethodHandles.lookup());
            known.set(found);
        }
        return found;
    }

    /**
     * {@return the layout of a record that a named module keeps to itself}
     *
     * @param <T> the record
     * @param type its class
     * @param lookup {@link MethodHandles#lookup()}, called in that module
     * @rule buffer-type-invalid
     */
    public static <T extends Record> BufferType<T> of(Class<T> type, MethodHandles.Lookup lookup) {
        return new BufferType<>(Objects.requireNonNull(type, "type"), null, Objects.requireNonNull(lookup, "lookup"));
    }

    /**
     * {@return a scalar, vector or matrix of MSL, held in Java as the given type} For example,
     * {@code of(Float3.class, "packed_float3")} or {@code of(float[].class, "half4x2")}.
     *
     * @param <T> the Java type
     * @param type a box, a record or a primitive array, as {@link MslType} describes
     * @param mslType the name in MSL
     * @rule buffer-type-invalid
     */
    public static <T> BufferType<T> of(Class<T> type, String mslType) {
        return new BufferType<>(
                Objects.requireNonNull(type, "type"),
                Objects.requireNonNull(mslType, "mslType"),
                MethodHandles.lookup());
    }

    /** {@return the MSL type, with its size and offsets} */
    public DataType dataType() {
        return new DataType(layout, layout.byteSize());
    }

    @SuppressWarnings("unchecked")
    T read(MemorySegment source, long offset) {
        try {
            return (T) reader.read(source, offset);
        } catch (LayoutException e) {
            throw LayoutErrors.refusal("An element of a buffer of " + layout + " cannot be read. ", e);
        }
    }

    void write(T value, MemorySegment target, long offset) {
        try {
            writer.write(Objects.requireNonNull(value, "An element is null"), target, offset, Addresses.NONE);
        } catch (LayoutException e) {
            throw LayoutErrors.refusal("A buffer of " + layout + " cannot hold this element. ", e);
        }
    }

    @Override
    public String toString() {
        return layout.toString();
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.layout.Layout;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An MSL type with its size and offsets. An atomic appears as its scalar, and a {@code metal::array} as an array. */
public final class DataType {
    final Layout layout;
    private final long byteSize;

    DataType(Layout layout, long byteSize) {
        this.layout = layout;
        this.byteSize = byteSize;
    }

    private static DataType of(Layout layout) {
        return new DataType(layout, layout.byteSize());
    }

    /**
     * {@return the name in MSL, such as {@code float3} or {@code int[8]}} Metal does not name a kernel's structs, so each
     * is called {@code struct}, and a vector shows as packed only where its size or offset proves it.
     */
    public String name() {
        return layout.toString();
    }

    /** {@return the size with trailing padding} */
    public long byteSize() {
        return byteSize;
    }

    /**
     * {@return the fields of a struct in their order, and none for any other type}
     *
     * @metal MTLStructType members
     * @metal MTLStructMember name offset dataType structType arrayType pointerType
     */
    public List<Field> fields() {
        return layout instanceof Layout.Struct struct
                ? struct.fields().stream().map(Field::new).toList()
                : List.of();
    }

    /**
     * {@return the element of an array, and nothing for any other type}
     *
     * @metal MTLArrayType arrayLength stride elementType elementStructType elementArrayType elementPointerType
     */
    public Optional<DataType> arrayElement() {
        return layout instanceof Layout.Array array
                ? Optional.of(new DataType(array.element(), array.stride()))
                : Optional.empty();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataType type && layout.equals(type.layout) && byteSize == type.byteSize;
    }

    @Override
    public int hashCode() {
        return layout.hashCode();
    }

    @Override
    public String toString() {
        return name();
    }

    /** A field of a struct. */
    public static final class Field {
        private final Layout.Field field;

        private Field(Layout.Field field) {
            this.field = field;
        }

        /** {@return its name} */
        public String name() {
            return field.name();
        }

        /** {@return its distance in bytes from the start of the struct} */
        public long offset() {
            return field.offset();
        }

        /** {@return its type} */
        public DataType type() {
            return of(field.type());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Field that && field.equals(that.field);
        }

        @Override
        public int hashCode() {
            return field.hashCode();
        }

        @Override
        public String toString() {
            return field.type() + " " + name() + " at " + offset();
        }
    }
}

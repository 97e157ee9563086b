package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import java.util.List;

/**
 * A type as the source declares it, with the names and the packing that Metal's reflection loses. An atomic appears as its
 * scalar, and a {@code metal::array} as an array. {@code toString()} spells it as MSL does.
 */
public sealed interface DeclaredType {
    /** A scalar, a vector or a matrix. */
    record Numeric(ReflectedType.Numeric shape, boolean packed) implements DeclaredType {
        public static Numeric of(Scalar scalar) {
            return new Numeric(new ReflectedType.Numeric(scalar, 1, 1), false);
        }

        @Override
        public String toString() {
            return (packed ? "packed_" : "")
                    + shape.scalar()
                    + (shape.columns() > 1 ? shape.columns() + "x" : "")
                    + (shape.rows() > 1 ? String.valueOf(shape.rows()) : "");
        }
    }

    /** An {@code enum class} with constants. Any other enum is often a set of flags, and appears as its integer. */
    record Enumeration(String name, Scalar scalar, List<Constant> constants) implements DeclaredType {
        @Override
        public String toString() {
            return name;
        }
    }

    /** A constant of an enum. */
    record Constant(String name, long value) {}

    /** A struct. One with no name of its own has that of its typedef, or else an empty one. */
    record Struct(String name, List<Field> fields, long size, long alignment) implements DeclaredType {
        @Override
        public String toString() {
            return name;
        }
    }

    /**
     * A member of a struct.
     *
     * @param alignment what {@code alignas} asks for, or 0
     */
    record Field(String name, long offset, long alignment, DeclaredType type) {}

    /** An array of fixed length. */
    record Array(DeclaredType element, long length) implements DeclaredType {
        @Override
        public String toString() {
            StringBuilder lengths = new StringBuilder();
            for (DeclaredType type = this; type instanceof Array array; type = array.element) {
                lengths.append('[').append(array.length).append(']');
            }
            return innermost() + lengths.toString();
        }
    }

    /** A pointer inside a struct. One that is itself behind such a pointer is not followed. */
    record Pointer(DeclaredType element) implements DeclaredType {
        @Override
        public String toString() {
            return element + "*";
        }
    }

    /** Anything else, such as {@code void}, a union or a bit field. */
    record Other(String description) implements DeclaredType {
        @Override
        public String toString() {
            return description;
        }
    }

    /** Returns the element of an array, through any number of dimensions, and otherwise this. */
    default DeclaredType innermost() {
        return this instanceof Array array ? array.element().innermost() : this;
    }
}

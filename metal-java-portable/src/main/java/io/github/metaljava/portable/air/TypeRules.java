package io.github.metaljava.portable.air;

import io.github.metaljava.portable.ir.Type;

/** Refuses the types that MSL cannot give rise to, and whose size or code the later stages could get wrong. */
final class TypeRules {
    /** A SIMD-group matrix is a vector of this many elements. */
    static final int WIDEST_VECTOR = 64;

    private static final int WIDEST_INTEGER = 128;
    private static final long LARGEST_VALUE = 1 << 14;
    private static final long LARGEST_OBJECT = 1L << 32;

    private TypeRules() {}

    static Type scalarOf(Type type) {
        return type instanceof Type.Vector vector ? vector.element() : type;
    }

    static int lengthOf(Type type) {
        return type instanceof Type.Vector vector ? vector.length() : 1;
    }

    /** Returns a scalar or a vector with as many elements as another type has. */
    static Type shapedLike(Type shape, Type scalar) {
        return shape instanceof Type.Vector vector ? new Type.Vector(vector.length(), scalar) : scalar;
    }

    /** Checks the type of an operand or a result, which lives in registers or on the machine's stack. */
    static void checkValue(Type type) {
        check(type, false);
        if (type.size() > LARGEST_VALUE) {
            throw Refusal.unsupported("computes with a value of " + type.size() + " bytes");
        }
    }

    /** Checks the type of something in memory. */
    static void checkStored(Type type) {
        check(type, true);
    }

    private static void check(Type type, boolean stored) {
        switch (type) {
            case Type.Primitive scalar -> {
                if (scalar.bits() > (scalar.isInteger() ? WIDEST_INTEGER : Float.SIZE)) {
                    throw unsupported(type);
                }
            }
            case Type.Pointer(int space) -> {
                if (space >= AirModule.FOREIGN_SPACES) {
                    throw Refusal.unsupported("uses address space " + (space - AirModule.FOREIGN_SPACES));
                }
            }
            case Type.Vector(int length, Type element) -> {
                check(element, stored);
                // LLVM packs the elements of a vector without padding.
                if (length > WIDEST_VECTOR
                        || !(element instanceof Type.Primitive scalar)
                        || (stored && scalar.bits() != Byte.SIZE * scalar.size())) {
                    throw unsupported(type);
                }
            }
            case Type.Array(long length, Type element) -> {
                check(element, stored);
                if (length > LARGEST_OBJECT / Math.max(1, element.size())) {
                    throw Refusal.unsupported("has an array of more than " + (LARGEST_OBJECT >> 30) + " GiB");
                }
            }
            case Type.Struct struct -> struct.fields().forEach(field -> check(field, stored));
        }
    }

    private static Refusal unsupported(Type type) {
        return Refusal.unsupported("uses the type " + type);
    }
}

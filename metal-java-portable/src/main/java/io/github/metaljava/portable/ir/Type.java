package io.github.metaljava.portable.ir;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** A type, laid out as on every 64-bit target. Structs have no names, since opaque pointers rule out recursion. */
public sealed interface Type {
    Primitive VOID = new Primitive("void", 0);
    Primitive I1 = integer(1);
    Primitive I8 = integer(8);
    Primitive I16 = integer(16);
    Primitive I32 = integer(32);
    Primitive I64 = integer(64);
    Pointer PTR = new Pointer(0);

    static Primitive integer(int bits) {
        return new Primitive("i" + bits, bits);
    }

    /** Returns the distance in bytes between two elements of an array. */
    long size();

    long alignment();

    // With default methods, initialising a record would wait for this interface, whose constants wait for the record.

    /** Returns how many bytes a load or a store touches. */
    static long storeSize(Type type) {
        return switch (type) {
            case Primitive primitive -> Math.ceilDiv(primitive.bits(), 8);
            case Vector vector -> vector.length() * vector.element().size();
            default -> type.size();
        };
    }

    /** Returns the type of a field or an element. */
    static Type member(Type type, int index) {
        return switch (type) {
            case Struct struct -> struct.fields().get(index);
            case Array array -> array.element();
            case Vector vector -> vector.element();
            default -> throw new IrException(type + " has no members");
        };
    }

    /** Returns how the name of an intrinsic spells a number or a vector of them. */
    static String suffix(Type type) {
        if (type instanceof Vector vector) {
            return "v" + vector.length() + suffix(vector.element());
        }
        Primitive scalar = (Primitive) type;
        return (scalar.isInteger() ? "i" : scalar.name().equals("bfloat") ? "bf" : "f") + scalar.bits();
    }

    static long alignUp(long offset, long alignment) {
        return Math.ceilDiv(offset, alignment) * alignment;
    }

    private static long powerOfTwoAtLeast(long bytes) {
        return bytes <= 1 ? 1 : Long.highestOneBit(bytes - 1) << 1;
    }

    /** An integer, a floating-point number or {@code void}. */
    record Primitive(String name, int bits) implements Type {
        public boolean isInteger() {
            return name.startsWith("i");
        }

        @Override
        public long size() {
            return powerOfTwoAtLeast(storeSize(this));
        }

        @Override
        public long alignment() {
            return size();
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** An opaque pointer. */
    record Pointer(int addressSpace) implements Type {
        @Override
        public long size() {
            return Long.BYTES;
        }

        @Override
        public long alignment() {
            return Long.BYTES;
        }

        @Override
        public String toString() {
            return addressSpace == 0 ? "ptr" : "ptr addrspace(" + addressSpace + ")";
        }
    }

    /** An array. */
    record Array(long length, Type element) implements Type {
        @Override
        public long size() {
            return length * element.size();
        }

        @Override
        public long alignment() {
            return element.alignment();
        }

        @Override
        public String toString() {
            return "[" + length + " x " + element + "]";
        }
    }

    /** A machine vector. MSL's own vectors arrive as structs. */
    record Vector(int length, Type element) implements Type {
        @Override
        public long size() {
            return powerOfTwoAtLeast(storeSize(this));
        }

        @Override
        public long alignment() {
            return size();
        }

        @Override
        public String toString() {
            return "<" + length + " x " + element + ">";
        }
    }

    /** A struct. */
    record Struct(List<Type> fields, boolean packed) implements Type {
        /** Returns where a field starts, or for the number of fields where the last one ends. */
        public long offset(int index) {
            long end = 0;
            for (int i = 0; i < fields.size(); i++) {
                long start = packed ? end : alignUp(end, fields.get(i).alignment());
                if (i == index) {
                    return start;
                }
                end = start + fields.get(i).size();
            }
            return end;
        }

        @Override
        public long size() {
            return alignUp(offset(fields.size()), alignment());
        }

        @Override
        public long alignment() {
            return packed ? 1 : fields.stream().mapToLong(Type::alignment).max().orElse(1);
        }

        @Override
        public String toString() {
            return fields.stream().map(Type::toString).collect(joining(", ", packed ? "<{" : "{", packed ? "}>" : "}"));
        }
    }
}

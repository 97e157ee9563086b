package io.github.metaljava.portable.sanitizer;

import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.List;

/**
 * What is undefined in a value, as in LLVM's MemorySanitizer.
 *
 * @param bits an integer, or a vector of them, with a 1 for each undefined bit
 * @param origin if there is any, the number of an access at which it arose
 */
record Shadow(Value bits, Value origin) {
    /** Structs and arrays in registers are rare in optimised code, and count as defined. */
    static boolean covers(Type type) {
        return !type.equals(Type.VOID) && !(type instanceof Type.Struct) && !(type instanceof Type.Array);
    }

    static Type typeOf(Type type) {
        return switch (type) {
            case Type.Primitive number -> Type.integer(number.bits());
            case Type.Vector(int length, Type element) -> new Type.Vector(length, typeOf(element));
            default -> Type.I64;
        };
    }

    static Shadow defined(Type type) {
        return new Shadow(Value.zero(typeOf(type)), Value.i32(0));
    }

    /** Returns whether the value is defined whatever happens. */
    boolean isDefined() {
        return bits.equals(Value.zero(bits.type()));
    }

    /** Writes the test for any undefined bit. */
    Value any(Builder out) {
        Value flat = bits.type() instanceof Type.Vector(int length, Type.Primitive element)
                ? out.cast(Opcode.BITCAST, bits, Type.integer(length * element.bits()))
                : bits;
        return out.compare("ne", flat, Value.zero(flat.type()));
    }

    /** Writes bits of a type that are all undefined if any of these is. Vectors of one length go element by element. */
    Value spread(Builder out, Type type) {
        if (isDefined()) {
            return Value.zero(type);
        }
        return bits.type() instanceof Type.Vector own
                        && type instanceof Type.Vector other
                        && own.length() == other.length()
                ? out.cast(Opcode.SEXT, out.compare("ne", bits, Value.zero(own)), type)
                : out.select(any(out), Value.of(type, -1), Value.zero(type));
    }

    /** Writes the code that finds the origin of one of several shadows that is undefined. */
    static Value originOf(Builder out, List<Shadow> shadows) {
        return shadows.stream()
                .filter(each -> !each.isDefined())
                .reduce((earlier, later) -> later.origin().equals(earlier.origin())
                        ? later
                        : new Shadow(later.bits(), out.select(later.any(out), later.origin(), earlier.origin())))
                .map(Shadow::origin)
                .orElse(Value.i32(0));
    }
}

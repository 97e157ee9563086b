package io.github.metaljava.portable.air;

import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes {@code air.convert}, which is the cast between two scalar or vector types. */
final class Conversions {
    /** The kind of the result and then that of the operand: float, signed or unsigned. */
    private static final Pattern NAME = Pattern.compile("air\\.convert\\.([fsu])\\.\\w+\\.([fsu])\\.\\w+");

    private static final Type FLOAT = new Type.Primitive("float", Float.SIZE);

    private Conversions() {}

    /** Returns the result of a call, if it is a conversion that MSL has. */
    static Optional<Value> convert(Builder out, Instruction call) {
        Matcher name = NAME.matcher(call.callee());
        if (!name.matches()
                || call.operands().size() != 2
                || !isNumber(call.type())
                || !isNumber(call.argument(0).type())
                || !TypeRules.shapedLike(call.type(), scalar(call.argument(0).type()))
                        .equals(call.argument(0).type())) {
            return Optional.empty();
        }
        return Optional.of(cast(
                out,
                call.argument(0),
                name.group(2).equals("s"),
                call.type(),
                name.group(1).equals("s")));
    }

    private static boolean isNumber(Type type) {
        return TypeRules.scalarOf(type) instanceof Type.Primitive scalar
                && scalar.bits() > 0
                && scalar.bits() <= Long.SIZE;
    }

    private static Type.Primitive scalar(Type type) {
        return (Type.Primitive) TypeRules.scalarOf(type);
    }

    private static Value cast(Builder out, Value value, boolean fromSigned, Type type, boolean toSigned) {
        Type.Primitive from = scalar(value.type());
        Type.Primitive to = scalar(type);
        if (to.equals(Type.I1)) {
            return isNonZero(out, value);
        }
        if (from.isInteger() && to.isInteger()) {
            return out.cast(
                    to.bits() < from.bits() ? Opcode.TRUNC : fromSigned ? Opcode.SEXT : Opcode.ZEXT, value, type);
        }
        if (from.isInteger()) {
            return out.cast(fromSigned ? Opcode.SITOFP : Opcode.UITOFP, value, type);
        }
        if (to.isInteger()) {
            return out.cast(toSigned ? Opcode.FPTOSI : Opcode.FPTOUI, value, type);
        }
        // Between half and bfloat there is no other way, and widening is exact.
        return out.cast(Opcode.FPTRUNC, out.cast(Opcode.FPEXT, value, TypeRules.shapedLike(type, FLOAT)), type);
    }

    static Value isNonZero(Builder out, Value value) {
        Value zero = Value.zero(value.type());
        return scalar(value.type()).isInteger()
                ? out.compare("ne", value, zero)
                : out.add(Instruction.of(Opcode.FCMP, TypeRules.shapedLike(value.type(), Type.I1), List.of(value, zero))
                        .withFlags(List.of("une")));
    }
}

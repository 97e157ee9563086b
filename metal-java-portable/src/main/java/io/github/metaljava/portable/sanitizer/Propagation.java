package io.github.metaljava.portable.sanitizer;

import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.List;

/**
 * Writes the code that finds the shadow of one instruction's result. It is exact for the operations with which code packs
 * several values into one, or drops a value. Of any other, the whole result is undefined if a bit of an operand is.
 */
record Propagation(Builder out, Instruction instruction, List<Shadow> shadows) {
    Shadow result() {
        if (instruction.opcode() == Opcode.SELECT) {
            return select();
        }
        // An accumulator tends to be the last operand, and needs no test if it comes first here.
        return new Shadow(bits(), Shadow.originOf(out, shadows.reversed()));
    }

    private Value bits() {
        Type type = Shadow.typeOf(instruction.type());
        return switch (instruction.opcode()) {
            case ADD, SUB, XOR -> or(bits(0), bits(1));
            case AND -> or(out.and(bits(0), or(bits(1), number(1))), out.and(bits(1), number(0)));
            case OR -> or(out.and(bits(0), or(bits(1), not(number(1)))), out.and(bits(1), not(number(0))));
            case MUL -> or(unlessZero(0, 1), unlessZero(1, 0));
            case SHL, LSHR, ASHR ->
                or(
                        out.binary(instruction.opcode(), bits(0), number(1)),
                        shadows.get(1).spread(out, type));
            case TRUNC, ZEXT, SEXT, BITCAST -> out.cast(instruction.opcode(), bits(0), type);
            case FREEZE -> bits(0);
            case ICMP -> comparison(instruction.flags().getLast());
            case EXTRACTELEMENT -> moved(type, bits(0), instruction.operand(1));
            case INSERTELEMENT, SHUFFLEVECTOR -> moved(type, bits(0), bits(1), instruction.operand(2));
            default ->
                instruction.callee().startsWith("llvm.fsh")
                        ? or(
                                out.call(type, instruction.callee(), bits(1), bits(2), number(3)),
                                shadows.getLast().spread(out, type))
                        : shadows.stream()
                                .map(each -> each.spread(out, type))
                                .reduce(this::or)
                                .orElseThrow();
        };
    }

    private Value unlessZero(int factor, int other) {
        Value undefined = shadows.get(factor).spread(out, bits(factor).type());
        Value none = Value.zero(undefined.type());
        return undefined.equals(none)
                ? none
                : out.select(out.compare("eq", or(number(other), bits(other)), none), none, undefined);
    }

    private Value moved(Type type, Value... operands) {
        return out.add(Instruction.of(instruction.opcode(), type, List.of(operands)));
    }

    /** A comparison is undefined if the undefined bits can make it go either way. */
    private Value comparison(String predicate) {
        Value undefined = or(bits(0), bits(1));
        Value none = Value.zero(undefined.type());
        if (predicate.equals("eq") || predicate.equals("ne")) {
            Value knownDifference = out.and(out.binary(Opcode.XOR, number(0), number(1)), not(undefined));
            return out.and(out.compare("ne", undefined, none), out.compare("eq", knownDifference, none));
        }
        // With the sign bit flipped, signed numbers are in unsigned order.
        Type type = undefined.type();
        Value sign =
                predicate.startsWith("s") ? not(out.binary(Opcode.LSHR, Value.of(type, -1), Value.of(type, 1))) : none;
        Value left = out.binary(Opcode.XOR, number(0), sign);
        Value right = out.binary(Opcode.XOR, number(1), sign);
        String unsigned = "u" + predicate.substring(1);
        return out.binary(
                Opcode.XOR,
                out.compare(unsigned, out.and(left, not(bits(0))), or(right, bits(1))),
                out.compare(unsigned, or(left, bits(0)), out.and(right, not(bits(1)))));
    }

    /** With an undefined condition, the bits on which both arms agree are still defined, as in {@code x && false}. */
    private Shadow select() {
        Value condition = instruction.operand(0);
        Value bits = out.select(condition, bits(1), bits(2));
        Value origin = condition.type() instanceof Type.Vector
                ? Shadow.originOf(out, shadows.subList(1, 3))
                : out.select(condition, shadows.get(1).origin(), shadows.get(2).origin());
        if (shadows.getFirst().isDefined()) {
            return new Shadow(bits, origin);
        }
        Value either = or(out.binary(Opcode.XOR, number(1), number(2)), or(bits(1), bits(2)));
        return new Shadow(
                out.select(bits(0), either, bits),
                out.select(shadows.getFirst().any(out), shadows.getFirst().origin(), origin));
    }

    private Value bits(int operand) {
        return shadows.get(operand).bits();
    }

    private Value number(int operand) {
        Value value = instruction.operand(operand);
        return out.cast(
                value.type() instanceof Type.Pointer ? Opcode.PTRTOINT : Opcode.BITCAST,
                value,
                Shadow.typeOf(value.type()));
    }

    private Value or(Value left, Value right) {
        Value none = Value.zero(left.type());
        return left.equals(none) ? right : right.equals(none) ? left : out.binary(Opcode.OR, left, right);
    }

    private Value not(Value value) {
        return out.binary(Opcode.XOR, value, Value.of(value.type(), -1));
    }
}

package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.List;

/**
 * Gives every operation a result. A GPU computes something where C++ leaves the behaviour undefined, whereas a CPU may
 * trap, and an optimiser may conclude that a bounds check is never needed.
 */
final class DefinedArithmetic {
    private DefinedArithmetic() {}

    static void apply(Function function) {
        for (Block block : function.blocks()) {
            Builder out = new Builder(function, block);
            for (Instruction instruction : block.drain()) {
                out.at(instruction.line());
                out.keep(define(out, instruction.mapOperands(DefinedArithmetic::defined))
                        .withoutPromises()
                        .named(instruction.name())
                        .at(instruction.line()));
            }
        }
    }

    private static Value defined(Value operand) {
        return operand instanceof Value.Literal(Type type, String text)
                        && (text.equals("undef") || text.equals("poison"))
                ? Value.zero(type)
                : operand;
    }

    private static Instruction define(Builder out, Instruction instruction) {
        return switch (instruction.opcode()) {
            case UDIV, UREM, SDIV, SREM -> withSecond(instruction, safeDivisor(out, instruction));
            case SHL, LSHR, ASHR -> withSecond(instruction, safeCount(out, instruction.operand(1)));
            case FPTOSI, FPTOUI -> saturating(instruction);
            // Once the promise of disjoint bits is gone, nothing would show that this is a sum.
            case OR ->
                instruction.flags().contains("disjoint")
                        ? Instruction.of(Opcode.ADD, instruction.type(), instruction.operands())
                        : instruction;
            case UNREACHABLE -> {
                out.call(Type.VOID, "llvm.trap");
                yield instruction;
            }
            default -> instruction;
        };
    }

    private static Instruction withSecond(Instruction instruction, Value operand) {
        return instruction.withOperands(List.of(instruction.operand(0), operand));
    }

    /** MSL leaves the quotient unspecified where the hardware would trap, so dividing by 1 will do. */
    private static Value safeDivisor(Builder out, Instruction division) {
        Value divisor = division.operand(1);
        if (divisor.asInteger().orElse(0) > 0) {
            return divisor;
        }
        Type type = divisor.type();
        Value traps = out.compare("eq", divisor, Value.zero(type));
        if (division.opcode() == Opcode.SDIV || division.opcode() == Opcode.SREM) {
            Value least = out.binary(Opcode.SHL, Value.of(type, 1), Value.of(type, bits(type) - 1));
            Value overflows = out.and(
                    out.compare("eq", division.operand(0), least), out.compare("eq", divisor, Value.of(type, -1)));
            traps = out.binary(Opcode.OR, traps, overflows);
        }
        return out.select(traps, Value.of(type, 1), divisor);
    }

    /** MSL takes the count modulo the width. */
    private static Value safeCount(Builder out, Value count) {
        int bits = bits(count.type());
        long known = count.asInteger().orElse(-1);
        return known >= 0 && known < bits ? count : out.binary(Opcode.UREM, count, Value.of(count.type(), bits));
    }

    private static Instruction saturating(Instruction conversion) {
        Value source = conversion.operand(0);
        String name = "llvm." + conversion.opcode() + ".sat." + Type.suffix(conversion.type()) + "."
                + Type.suffix(source.type());
        return Instruction.of(Opcode.CALL, conversion.type(), List.of(new Value.Global(Type.PTR, name), source));
    }

    private static int bits(Type type) {
        return ((Type.Primitive) (type instanceof Type.Vector vector ? vector.element() : type)).bits();
    }
}

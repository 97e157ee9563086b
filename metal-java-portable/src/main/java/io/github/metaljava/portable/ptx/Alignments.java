package io.github.metaljava.portable.ptx;

import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.FlatKernel;
import io.github.metaljava.portable.msl.AddressSpace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Raises the alignment of accesses to threadgroup memory to what their addresses show, so that neighbours can become one
 * wide access. The optimiser does this too, but gives up a few steps from the access, and tiles are further than that.
 */
final class Alignments {
    private static final int ALL_BITS = 64;
    private static final int WIDEST_BITS = Long.numberOfTrailingZeros(GpuKernel.VARIABLE_ALIGNMENT);

    /** How many of each result's lowest bits are 0. It starts at all of them and falls until nothing changes. */
    private final Map<Value, Integer> zeros = new HashMap<>();

    private Alignments() {}

    static void raise(FlatKernel kernel) {
        Alignments known = new Alignments();
        List<Instruction> results =
                kernel.function().instructions().filter(Instruction::hasResult).toList();
        results.forEach(each -> known.zeros.put(each.result(), ALL_BITS));
        kernel.globals().forEach(global -> known.zeros.put(global.variable().address(), WIDEST_BITS));
        kernel.arguments().stream()
                .filter(argument -> argument.resource().space() == AddressSpace.THREADGROUP)
                .forEach(argument -> known.zeros.put(argument.pointer(), WIDEST_BITS));
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Instruction instruction : results) {
                int found = known.of(instruction);
                if (found < known.of(instruction.result())) {
                    known.zeros.put(instruction.result(), found);
                    changed = true;
                }
            }
        }
        kernel.function().blocks().forEach(block -> block.instructions().replaceAll(known::raised));
    }

    private Instruction raised(Instruction access) {
        if (access.opcode() != Opcode.LOAD && access.opcode() != Opcode.STORE) {
            return access;
        }
        return access.aligned(Math.max(
                access.alignment(),
                1L << Math.min(WIDEST_BITS, of(access.operands().getLast()))));
    }

    private int of(Value value) {
        OptionalLong literal = value.asInteger();
        return literal.isPresent() ? Long.numberOfTrailingZeros(literal.getAsLong()) : zeros.getOrDefault(value, 0);
    }

    private int of(Instruction instruction) {
        List<Value> operands = instruction.operands();
        return switch (instruction.opcode()) {
            case ADD, SUB, OR, XOR, PHI, ZEXT, SEXT, TRUNC, ADDRSPACECAST -> least(operands);
            case SELECT -> least(operands.subList(1, 3));
            case AND -> Math.max(of(operands.get(0)), of(operands.get(1)));
            case MUL -> of(operands.get(0)) + of(operands.get(1));
            case SHL ->
                of(operands.get(0)) + Math.clamp(operands.get(1).asInteger().orElse(0), 0, ALL_BITS);
            case GETELEMENTPTR -> ofAddress(instruction);
            default -> 0;
        };
    }

    private int least(List<Value> values) {
        return values.stream().mapToInt(this::of).min().orElse(0);
    }

    private int ofAddress(Instruction address) {
        int least = of(address.operand(0));
        Type type = new Type.Array(0, address.subject());
        for (Value index : address.operands().subList(1, address.operands().size())) {
            int field = (int) index.asInteger().orElse(0);
            Type member = Type.member(type, field);
            least = Math.min(
                    least,
                    type instanceof Type.Struct struct
                            ? Long.numberOfTrailingZeros(struct.offset(field))
                            : of(index) + Long.numberOfTrailingZeros(member.size()));
            type = member;
        }
        return least;
    }
}

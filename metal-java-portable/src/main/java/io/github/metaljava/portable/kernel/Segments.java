package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Reg2Mem;
import io.github.metaljava.portable.ir.UnderlyingObjects;
import io.github.metaljava.portable.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Cuts functions into segments, each of which is entered only at its head, and makes them pass values to each other
 * through variables. Any code may then run between two segments.
 */
final class Segments {
    private final Function function;
    private final Set<Block> heads;
    private final Map<Block, Block> headOf = new HashMap<>();

    /**
     * Finds the segments.
     *
     * @param entries where the functions start, whose blocks this one holds side by side
     * @param required further blocks that must be heads
     */
    Segments(Function function, List<Block> entries, Set<Block> required) {
        this.function = function;
        this.heads = new HashSet<>(required);
        heads.addAll(entries);
        entries.forEach(entry -> cut(new ControlFlow(function, entry)));
    }

    /** A loop without a head stays a loop. Any other block in which two segments meet starts a third. */
    private void cut(ControlFlow flow) {
        for (Block block : flow.reversePostOrder()) {
            if (flow.predecessors(block).stream()
                    .anyMatch(from -> flow.retreats(from, block) && !flow.dominates(block, from))) {
                heads.add(block);
            }
        }
        flow.loops().stream()
                .filter(loop -> loop.body().stream().anyMatch(heads::contains))
                .forEach(loop -> heads.add(loop.header()));
        for (Block block : flow.reversePostOrder()) {
            List<Block> sources = flow.predecessors(block).stream()
                    .filter(headOf::containsKey)
                    .map(this::headOf)
                    .distinct()
                    .toList();
            headOf.put(block, heads.contains(block) || sources.size() > 1 ? block : sources.getFirst());
        }
    }

    private Block headOf(Block block) {
        return headOf.getOrDefault(block, block);
    }

    boolean isHead(Block block) {
        return headOf(block).equals(block);
    }

    /** Gives a variable to each value that another segment uses, and to each phi of a head. */
    void demote(List<Block> blocks) {
        blocks.stream().filter(this::isHead).forEach(this::demotePhis);
        Map<Value, Block> homes = new HashMap<>();
        blocks.forEach(block -> block.instructions().stream()
                .filter(each -> each.hasResult() && !each.isVariable())
                .forEach(each -> homes.put(each.result(), block)));
        Map<Value, Value> variables = new LinkedHashMap<>();
        for (Block block : blocks) {
            for (Instruction instruction : List.copyOf(block.instructions())) {
                for (Value operand : instruction.operands()) {
                    Block home = homes.getOrDefault(operand, block);
                    if (!headOf(home).equals(headOf(block))) {
                        variables.computeIfAbsent(operand, _ -> variableFor(operand, home));
                    }
                }
            }
        }
        Reg2Mem.apply(function, blocks, variables);
    }

    private void demotePhis(Block head) {
        List<Instruction> phis = head.phis();
        for (int i = 0; i < phis.size(); i++) {
            Instruction phi = phis.get(i);
            Value variable = variableFor(phi.result(), head);
            head.instructions()
                    .set(
                            i,
                            Instruction.of(Opcode.LOAD, phi.type(), List.of(variable))
                                    .aligned(1)
                                    .named(phi.name()));
            for (int k = 0; k < phi.operands().size(); k++) {
                Value incoming = phi.operand(k);
                function.block(phi.labels().get(k)).beforeEnd(function, out -> out.store(incoming, variable));
            }
        }
    }

    /** Where a variable is declared shows only which function it belongs to. */
    private Value variableFor(Value value, Block home) {
        Instruction terminator = home.instructions().removeLast();
        Value variable =
                new Builder(function, home).alloca(value.type(), value.type().alignment());
        home.instructions().add(terminator);
        return variable;
    }

    /** Returns a set with each variable whose content may be needed after the segment that wrote it. */
    Set<Value> lastingVariables() {
        UnderlyingObjects roots = new UnderlyingObjects(function);
        Set<Value> lasting = new HashSet<>();
        Map<Value, Block> users = new HashMap<>();
        for (Block block : function.blocks()) {
            for (Instruction instruction : block.instructions()) {
                roots.escapingAt(instruction).forEach(lasting::add);
                instruction.operands().stream()
                        .filter(operand -> !users.computeIfAbsent(operand, _ -> headOf(block))
                                .equals(headOf(block)))
                        .forEach(lasting::add);
            }
        }
        return lasting;
    }
}

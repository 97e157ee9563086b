package io.github.metaljava.portable.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds where the values of some blocks are still needed. */
public final class Liveness {
    private final ControlFlow flow;
    private final Map<Value, List<Block>> users = new HashMap<>();

    /** A phi uses its operand at the end of the predecessor. */
    public Liveness(Function function, ControlFlow flow) {
        this.flow = flow;
        for (Block block : flow.reversePostOrder()) {
            for (Instruction instruction : block.instructions()) {
                for (int i = 0; i < instruction.operands().size(); i++) {
                    users.computeIfAbsent(instruction.operand(i), _ -> new ArrayList<>())
                            .add(
                                    instruction.opcode() == Opcode.PHI
                                            ? function.block(
                                                    instruction.labels().get(i))
                                            : block);
                }
            }
        }
    }

    /** Returns the blocks at whose start a value is needed, given the block that defines it. */
    public Set<Block> of(Value value, Block home) {
        Set<Block> live = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>(users.getOrDefault(value, List.of()));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (!block.equals(home) && live.add(block)) {
                pending.addAll(flow.predecessors(block));
            }
        }
        return live;
    }
}

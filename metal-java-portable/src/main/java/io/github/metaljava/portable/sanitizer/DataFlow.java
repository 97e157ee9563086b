package io.github.metaljava.portable.sanitizer;

import io.github.metaljava.portable.codegen.LoweredKernel;
import io.github.metaljava.portable.codegen.LoweredKernel.Touch;
import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Instruction;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Solves data-flow problems over a kernel, in which paths join by union. */
record DataFlow(LoweredKernel kernel, ControlFlow flow) {
    /** Returns what holds once each access is passed. */
    Map<Touch, BitSet> solve(boolean backward, BiConsumer<Instruction, BitSet> transfer) {
        return solve(backward, transfer, state -> (BitSet) state.clone());
    }

    <T> Map<Touch, T> solve(boolean backward, BiConsumer<Instruction, BitSet> transfer, Function<BitSet, T> summary) {
        List<Block> order = backward ? flow.reversePostOrder().reversed() : flow.reversePostOrder();
        Map<Block, BitSet> leaving = new HashMap<>();
        Map<Touch, T> facts = new HashMap<>();
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Block block : order) {
                BitSet state = new BitSet();
                (backward ? flow.successors(block) : flow.predecessors(block))
                        .forEach(neighbour -> state.or(leaving.getOrDefault(neighbour, new BitSet())));
                for (Instruction each : backward ? block.instructions().reversed() : block.instructions()) {
                    transfer.accept(each, state);
                    kernel.touches(each).forEach(touch -> facts.put(touch, summary.apply(state)));
                }
                changed |= !state.equals(leaving.put(block, state));
            }
        }
        return facts;
    }
}

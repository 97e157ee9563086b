package io.github.metaljava.portable.ptx;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.ControlFlow;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where the paths from a branch are sure to come together again. */
final class PostDominators {
    private final ControlFlow flow;
    private final Map<Block, Integer> positions = new HashMap<>();

    /** For each block, those that every way from it to the end passes, itself among them. */
    private final List<BitSet> passed = new ArrayList<>();

    PostDominators(ControlFlow flow) {
        this.flow = flow;
        List<Block> order = flow.reversePostOrder();
        for (Block block : order) {
            positions.put(block, positions.size());
            BitSet all = new BitSet();
            all.set(0, order.size());
            passed.add(all);
        }
        Set<Block> ends = ends(flow);
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = order.size() - 1; i >= 0; i--) {
                List<Block> successors = flow.successors(order.get(i));
                BitSet common = ends.contains(order.get(i))
                        ? new BitSet()
                        : (BitSet) passed.get(i).clone();
                successors.forEach(next -> common.and(passedFrom(next)));
                common.set(i);
                changed |= !common.equals(passed.set(i, common));
            }
        }
    }

    /** Returns the blocks that return, and those from which there is no way to return. */
    private static Set<Block> ends(ControlFlow flow) {
        List<Block> last = flow.reversePostOrder().stream()
                .filter(block -> block.successors().isEmpty())
                .toList();
        Set<Block> endless = new HashSet<>(flow.reversePostOrder());
        Deque<Block> pending = new ArrayDeque<>(last);
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (endless.remove(block)) {
                pending.addAll(flow.predecessors(block));
            }
        }
        endless.addAll(last);
        return endless;
    }

    private BitSet passedFrom(Block block) {
        return passed.get(positions.getOrDefault(block, 0));
    }

    /**
     * What lies behind a branch.
     *
     * @param apart the blocks that only some of its paths may pass, or pass at different times
     * @param joins where they end: one block, or none if some path returns first
     */
    record Region(Set<Block> apart, Set<Block> joins) {}

    Region behind(Block branch) {
        Region region = new Region(new HashSet<>(), new HashSet<>());
        Deque<Block> pending = new ArrayDeque<>(flow.successors(branch));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (!block.equals(branch) && passedFrom(branch).get(positions.getOrDefault(block, 0))) {
                region.joins().add(block);
            } else if (region.apart().add(block)) {
                pending.addAll(flow.successors(block));
            }
        }
        return region;
    }
}

package io.github.metaljava.portable.ir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The graph of the blocks that can be reached from one, as it stood when this was made. */
public final class ControlFlow {
    private final Function function;
    private final List<Block> order = new ArrayList<>();
    private final Map<Block, Integer> positions = new HashMap<>();
    private final Map<Block, List<Block>> predecessors = new HashMap<>();
    private final int[] dominators;
    /** By position: where each block comes in a preorder of the dominator tree, and how many it dominates. */
    private final int[] preorder;

    private final int[] dominated;

    /** A natural loop. Its latches are the blocks that jump back to its header. */
    public record Loop(Block header, List<Block> latches, Set<Block> body) {}

    public ControlFlow(Function function, Block entry) {
        this.function = function;
        order.addAll(new PostOrder<Block>(block -> successors(block).reversed())
                .from(entry)
                .reversed());
        for (Block block : order) {
            positions.put(block, positions.size());
            successors(block)
                    .forEach(next -> predecessors
                            .computeIfAbsent(next, _ -> new ArrayList<>())
                            .add(block));
        }
        dominators = immediateDominators();
        preorder = new int[order.size()];
        dominated = new int[order.size()];
        numberDominatorTree();
    }

    private void numberDominatorTree() {
        Arrays.fill(dominated, 1);
        for (int i = order.size() - 1; i > 0; i--) {
            dominated[dominators[i]] += dominated[i];
        }
        int[] taken = new int[order.size()];
        for (int i = 1; i < order.size(); i++) {
            preorder[i] = preorder[dominators[i]] + 1 + taken[dominators[i]];
            taken[dominators[i]] += dominated[i];
        }
    }

    /** The iterative algorithm of Cooper, Harvey and Kennedy, on positions in reverse post-order. */
    private int[] immediateDominators() {
        int[] parents = new int[order.size()];
        boolean changed = true;
        for (int known = 1; changed; ) {
            changed = false;
            for (int i = 1; i < parents.length; i++) {
                int common = -1;
                for (Block predecessor : predecessors(order.get(i))) {
                    int other = position(predecessor);
                    if (other < known) {
                        common = common < 0 ? other : commonAncestor(parents, common, other);
                    }
                }
                changed |= i >= known || parents[i] != common;
                parents[i] = common;
                known = Math.max(known, i + 1);
            }
        }
        return parents;
    }

    private static int commonAncestor(int[] parents, int first, int second) {
        int left = first;
        int right = second;
        while (left != right) {
            if (left > right) {
                left = parents[left];
            } else {
                right = parents[right];
            }
        }
        return left;
    }

    private int position(Block block) {
        return positions.getOrDefault(block, -1);
    }

    /** Returns the blocks, each after all that dominate it. */
    public List<Block> reversePostOrder() {
        return order;
    }

    public List<Block> successors(Block block) {
        return block.successors().stream().distinct().map(function::block).toList();
    }

    public List<Block> predecessors(Block block) {
        return predecessors.getOrDefault(block, List.of());
    }

    public boolean dominates(Block dominator, Block block) {
        return treeStart(dominator) <= treeStart(block) && treeStart(block) < treeEnd(dominator);
    }

    /** Returns a block's number in a preorder of the dominator tree. Those that it dominates follow it. */
    int treeStart(Block block) {
        return preorder[position(block)];
    }

    /** Returns the first number after those. */
    int treeEnd(Block block) {
        return treeStart(block) + dominated[position(block)];
    }

    /** Returns the nearest other block that dominates one, or for the entry the entry itself. */
    public Block immediateDominator(Block block) {
        return order.get(dominators[position(block)]);
    }

    public boolean reaches(Block block) {
        return positions.containsKey(block);
    }

    /** Returns the blocks on all paths from some starting blocks that pass only blocks which a test allows. */
    public Set<Block> reachable(List<Block> starts, Predicate<Block> allowed) {
        Set<Block> reached = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>(starts);
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (allowed.test(block) && reached.add(block)) {
                pending.addAll(successors(block));
            }
        }
        return reached;
    }

    /** Returns whether a jump goes backwards, as one jump of every cycle does. */
    public boolean retreats(Block from, Block to) {
        return position(to) <= position(from);
    }

    /** Returns whether every cycle has one way in, which only {@code goto} can spoil. */
    public boolean isReducible() {
        return order.stream()
                .allMatch(block -> successors(block).stream()
                        .allMatch(next -> position(next) > position(block) || dominates(next, block)));
    }

    /** Returns the natural loops, each after those around it. */
    public List<Loop> loops() {
        List<Loop> loops = new ArrayList<>();
        for (Block header : order) {
            List<Block> latches = predecessors(header).stream()
                    .filter(block -> position(block) >= position(header) && dominates(header, block))
                    .toList();
            if (!latches.isEmpty()) {
                Set<Block> body = new HashSet<>(Set.of(header));
                Deque<Block> pending = new ArrayDeque<>(latches);
                while (!pending.isEmpty()) {
                    Block block = pending.pop();
                    if (body.add(block)) {
                        pending.addAll(predecessors(block));
                    }
                }
                loops.add(new Loop(header, latches, body));
            }
        }
        return loops;
    }

    /** Returns the blocks in an order in which only back edges go backwards, and nothing interrupts a loop's body. */
    public List<Block> structuredOrder() {
        // A block sorts by the headers of the loops around it, outermost first, and then by its own position.
        Map<Block, List<Integer>> keys = new LinkedHashMap<>();
        order.forEach(block -> keys.put(block, new ArrayList<>(List.of(position(block)))));
        for (Loop loop : loops()) {
            loop.body().stream().map(keys::get).forEach(key -> key.add(key.size() - 1, position(loop.header())));
        }
        Comparator<List<Integer>> lexicographic = (left, right) -> {
            int same = 0;
            while (same < Math.min(left.size(), right.size()) - 1
                    && left.get(same).equals(right.get(same))) {
                same++;
            }
            return left.get(same).compareTo(right.get(same));
        };
        return keys.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(lexicographic))
                .map(Map.Entry::getKey)
                .toList();
    }
}

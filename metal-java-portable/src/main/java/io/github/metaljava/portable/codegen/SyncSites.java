package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.kernel.SyncPoints;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Finds where a kernel's threads wait, in the order of {@link SyncPoints}: the scheduler resumes the earliest first. */
final class SyncSites {
    private final Map<Block, SyncSite> byEnd = new HashMap<>();
    private final Map<Block, SyncSite> byStart = new HashMap<>();
    private final TreeMap<Integer, Integer> ranks = new TreeMap<>();
    private final ControlFlow flow;

    private SyncSites(List<SyncSite> sites, ControlFlow flow) {
        this.flow = flow;
        for (SyncSite site : sites) {
            byEnd.put(site.before(), site);
            byStart.put(site.after(), site);
            ranks.merge(site.rank(), 1, Integer::sum);
        }
    }

    /** Splits the blocks at each site, and joins the halves with a jump for now. */
    static List<SyncSite> split(Function function, Block start) {
        List<SyncSite> sites = new ArrayList<>();
        for (Block block : new ControlFlow(function, start).reversePostOrder()) {
            List<Block> parts = function.splitBefore(block, SyncPoints::waits);
            for (int i = 1; i < parts.size(); i++) {
                new Builder(function, parts.get(i - 1)).jump(parts.get(i));
                sites.add(
                        new SyncSite(parts.get(i).instructions().removeFirst(), parts.get(i - 1), parts.get(i), false));
            }
        }
        sites.sort(Comparator.comparingInt(SyncSite::rank));
        SyncSites graph = new SyncSites(sites, new ControlFlow(function, start));
        List<SyncSite> needed = new ArrayList<>();
        for (SyncSite site : sites) {
            if (SyncPoints.isReconvergence(site.call()) && graph.arriveTogether(site)) {
                graph.remove(site);
            } else {
                needed.add(site);
            }
        }
        return needed;
    }

    private void remove(SyncSite site) {
        byEnd.remove(site.before());
        byStart.remove(site.after());
        ranks.computeIfPresent(site.rank(), (_, copies) -> copies > 1 ? copies - 1 : null);
    }

    /**
     * Lanes need not reconverge if they all come from one site, and nothing can be left to do between that and here.
     */
    private boolean arriveTogether(SyncSite reconvergence) {
        Set<Block> starts = boundary(reconvergence.before(), byStart, flow::predecessors);
        SyncSite previous = starts.size() == 1 ? byStart.get(starts.iterator().next()) : null;
        return previous != null
                && Objects.equals(ranks.lowerKey(reconvergence.rank()), previous.rank())
                && boundary(previous.after(), byEnd, flow::successors).stream()
                        .map(byEnd::get)
                        .allMatch(next ->
                                next == null || next.equals(reconvergence) || next.rank() > reconvergence.rank());
    }

    /** Walks from a block, and returns those at which a site or the end of the kernel stops the walk. */
    private static Set<Block> boundary(
            Block from, Map<Block, SyncSite> stops, java.util.function.Function<Block, List<Block>> neighbours) {
        Set<Block> boundary = new HashSet<>();
        Set<Block> seen = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>(List.of(from));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            List<Block> next = stops.containsKey(block) ? List.of() : neighbours.apply(block);
            if (next.isEmpty()) {
                boundary.add(block);
            } else if (seen.add(block)) {
                pending.addAll(next);
            }
        }
        return boundary;
    }
}

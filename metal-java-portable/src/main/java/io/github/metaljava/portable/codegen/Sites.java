package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.kernel.Meetings;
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

/** Finds where a kernel's threads wait, in the order of {@link Meetings}: the scheduler resumes the earliest first. */
final class Sites {
    private final Map<Block, Site> byEnd = new HashMap<>();
    private final Map<Block, Site> byStart = new HashMap<>();
    private final TreeMap<Integer, Integer> ranks = new TreeMap<>();
    private final ControlFlow flow;

    private Sites(List<Site> sites, ControlFlow flow) {
        this.flow = flow;
        for (Site site : sites) {
            byEnd.put(site.before(), site);
            byStart.put(site.after(), site);
            ranks.merge(site.rank(), 1, Integer::sum);
        }
    }

    /** Splits the blocks at each site, and joins the halves with a jump for now. */
    static List<Site> split(Function function, Block start) {
        List<Site> sites = new ArrayList<>();
        for (Block block : new ControlFlow(function, start).reversePostOrder()) {
            Block rest = block;
            for (int i = 0; i < rest.instructions().size(); i++) {
                if (Meetings.waits(rest.instructions().get(i))) {
                    Instruction call = rest.instructions().remove(i);
                    Block after = function.split(rest, i);
                    new Builder(function, rest).jump(after);
                    sites.add(new Site(call, rest, after, false));
                    rest = after;
                    i = -1;
                }
            }
        }
        sites.sort(Comparator.comparingInt(Site::rank));
        Sites graph = new Sites(sites, new ControlFlow(function, start));
        List<Site> needed = new ArrayList<>();
        for (Site site : sites) {
            if (Meetings.isRejoin(site.call()) && graph.arriveTogether(site)) {
                graph.remove(site);
            } else {
                needed.add(site);
            }
        }
        return needed;
    }

    private void remove(Site site) {
        byEnd.remove(site.before());
        byStart.remove(site.after());
        ranks.computeIfPresent(site.rank(), (_, copies) -> copies > 1 ? copies - 1 : null);
    }

    /** Lanes need not rejoin if they all come from one site, and nothing can be left to do between that and here. */
    private boolean arriveTogether(Site rejoin) {
        Set<Block> starts = boundary(rejoin.before(), byStart, flow::predecessors);
        Site previous = starts.size() == 1 ? byStart.get(starts.iterator().next()) : null;
        return previous != null
                && Objects.equals(ranks.lowerKey(rejoin.rank()), previous.rank())
                && boundary(previous.after(), byEnd, flow::successors).stream()
                        .map(byEnd::get)
                        .allMatch(next -> next == null || next.equals(rejoin) || next.rank() > rejoin.rank());
    }

    /** Walks from a block, and returns those at which a site or the end of the kernel stops the walk. */
    private static Set<Block> boundary(
            Block from, Map<Block, Site> stops, java.util.function.Function<Block, List<Block>> neighbours) {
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

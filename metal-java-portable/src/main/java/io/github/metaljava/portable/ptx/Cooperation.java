package io.github.metaljava.portable.ptx;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Intrinsics;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/**
 * Gives each SIMD operation the lanes that take part in it.
 *
 * <p>The GPU need not bring lanes together again after a branch, so which of them happen to be active says nothing.
 * Where all lanes are known to arrive together, they all take part. Elsewhere they <em>meet</em> first: each names its
 * site, those at the earliest go on, and the others wait. Sites are numbered in program order, so both arms of a branch
 * end before what follows it. A loop has one more at its header, numbered after its body, so that no lane begins a round
 * while others are in the one before. Barriers come last of all.
 */
final class Cooperation {
    private static final int BARRIER_SITE = Integer.MAX_VALUE;

    private final Function function;
    private final ControlFlow flow;
    private final boolean simdRows;
    private final Set<Block> divergent;

    Cooperation(Function function, Variant variant) {
        this.function = function;
        this.flow = new ControlFlow(function, function.blocks().getFirst());
        Set<Block> inAnyGrid = Divergence.blocks(flow, false);
        long scattered = withSimd(inAnyGrid).size();
        Set<Block> inRows = scattered > 0 && variant == Variant.FAST ? Divergence.blocks(flow, true) : inAnyGrid;
        this.simdRows = withSimd(inRows).size() < scattered;
        this.divergent = simdRows ? inRows : inAnyGrid;
    }

    /** Returns whether the code will count on rows that are made of whole SIMD groups. */
    boolean needsSimdRows() {
        return simdRows;
    }

    private static List<Block> withSimd(Set<Block> blocks) {
        return blocks.stream()
                .filter(block -> block.instructions().stream()
                        .anyMatch(each -> each.callee().equals(Intrinsics.SIMD)))
                .toList();
    }

    static boolean involvesLanes(Instruction instruction) {
        String callee = instruction.callee();
        return callee.equals(Intrinsics.SIMD)
                || callee.equals(Replacements.MATRIX_WAIT)
                || Replacements.PRODUCTS.containsKey(callee);
    }

    static boolean isBarrier(Instruction instruction) {
        return instruction.callee().equals(Intrinsics.THREADGROUP_BARRIER);
    }

    private static boolean hasSite(Block block) {
        return block.instructions().stream().anyMatch(each -> involvesLanes(each) || isBarrier(each));
    }

    /** @param present the lanes that the SIMD group began with */
    void lower(Value present, SourceLine kernelLine) throws CompileFailure {
        // Matrix functions are defined only where all lanes call them, so they alone are no reason to meet.
        List<Block> scattered = withSimd(divergent);
        if (scattered.isEmpty()) {
            function.blocks().forEach(block -> lower(block, present, OptionalInt.empty()));
            return;
        }
        if (!flow.isReducible()) {
            throw new CompileFailure(
                    Culprit.SOURCE,
                    kernelLine.error("SIMD operations are not supported in a kernel that jumps into a loop"));
        }
        List<ControlFlow.Loop> loops = flow.loops().reversed().stream()
                .filter(loop -> scattered.stream().anyMatch(loop.body()::contains))
                .toList();
        Set<Block> meeting = meetingBlocks();
        List<Block> order = flow.structuredOrder();
        Map<Block, Integer> roundSites = new LinkedHashMap<>();
        int site = 0;
        for (int rank = 0; rank < order.size(); rank++) {
            Block block = order.get(rank);
            lower(block, present, meeting.contains(block) ? OptionalInt.of(site++) : OptionalInt.empty());
            for (ControlFlow.Loop loop : loops) {
                if (order.indexOf(loop.header()) + loop.body().size() - 1 == rank) {
                    roundSites.put(loop.header(), site++);
                }
            }
        }
        roundSites.forEach((header, number) -> {
            List<Instruction> rest = header.drain();
            Builder out = new Builder(function, header);
            rest.stream().filter(each -> each.opcode() == Opcode.PHI).forEach(out::keep);
            meet(out, present, number);
            rest.stream().filter(each -> each.opcode() != Opcode.PHI).forEach(out::keep);
        });
    }

    /** Lanes that run ahead must wait by meeting too, or those behind them would wait for their votes for ever. */
    private Set<Block> meetingBlocks() {
        Set<Block> reached = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>();
        divergent.stream().filter(Cooperation::hasSite).forEach(pending::add);
        flow.loops().stream()
                .map(ControlFlow.Loop::header)
                .filter(divergent::contains)
                .forEach(pending::add);
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (reached.add(block) && (divergent.contains(block) || !hasSite(block))) {
                pending.addAll(flow.successors(block));
            }
        }
        return reached;
    }

    private void lower(Block block, Value present, OptionalInt site) {
        boolean together = !divergent.contains(block);
        boolean met = site.isEmpty();
        Value lanes = present;
        Builder out = new Builder(function, block);
        for (Instruction instruction : block.drain()) {
            if (isBarrier(instruction)) {
                if (site.isPresent() && !(met && together)) {
                    meet(out, present, BARRIER_SITE);
                    met = together;
                }
                out.call(Type.VOID, together ? "gpu_uniform_barrier" : "gpu_barrier");
                continue;
            }
            if (!met && involvesLanes(instruction)) {
                Value here = meet(out, present, site.orElseThrow());
                lanes = together ? present : here;
                met = true;
            }
            out.keep(
                    switch (instruction.callee()) {
                        case Intrinsics.SIMD -> Instructions.call(instruction, "gpu_simd", lanes);
                        case Replacements.MATRIX_WAIT -> Instructions.call(instruction, "gpu_wait", lanes);
                        default -> instruction;
                    });
        }
    }

    private static Value meet(Builder out, Value present, int site) {
        return out.call(Type.I32, "gpu_meet", present, Value.i32(site));
    }
}

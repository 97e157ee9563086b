package io.github.metaljava.portable.kernel;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lays a function out so that only the ends of loops jump backwards, and shows {@link SyncPoints} where each loop starts
 * and ends. A loop is what the source says it is: code before a {@code break} belongs to it, although it never leads to
 * another iteration.
 */
final class SourceOrder {
    private static final Pattern LOOP_START = Pattern.compile("(for\\.cond|while\\.cond|while\\.body|do\\.body)\\d*");
    private static final Pattern LOOP_END = Pattern.compile("(for|while|do)\\.end\\d*");

    private SourceOrder() {}

    /** Takes a function in which every block can be reached. */
    static void apply(Function function, SourceLine kernelLine) throws CompileFailure {
        ControlFlow flow = function.flow();
        if (!flow.isReducible()) {
            throw KernelClosure.refusal(
                    kernelLine, "SIMD operations are not supported in a function that jumps into a loop");
        }
        List<ControlFlow.Loop> loops = flow.loops();
        boolean asWritten = isAsWritten(function.blocks(), flow, loops);
        List<Block> order = asWritten ? function.blocks() : flow.structuredOrder();
        Map<Block, Integer> positions = new HashMap<>();
        order.forEach(block -> positions.put(block, positions.size()));
        Map<Block, List<Block>> latchesAfter = new HashMap<>();
        for (ControlFlow.Loop loop : loops.reversed()) {
            int end = loop.body().stream().mapToInt(positions::get).max().orElseThrow();
            while (asWritten && end + 1 < order.size() && continuesBody(order.get(end + 1), loop, flow)) {
                end++;
            }
            latchesAfter.computeIfAbsent(order.get(end), _ -> new ArrayList<>()).add(addLatch(function, loop));
        }
        function.arrange(order.stream()
                .flatMap(block -> Stream.concat(Stream.of(block), latchesAfter.getOrDefault(block, List.of()).stream()))
                .toList());
    }

    /** Only clang's own layout tells anything of the source, and a {@code goto} can spoil even that. */
    private static boolean isAsWritten(List<Block> blocks, ControlFlow flow, List<ControlFlow.Loop> loops) {
        Set<Block> passed = new HashSet<>();
        for (Block block : blocks) {
            passed.add(block);
            if (flow.successors(block).stream()
                    .anyMatch(next -> passed.contains(next) && !flow.dominates(next, block))) {
                return false;
            }
        }
        return loops.stream()
                .allMatch(loop -> LOOP_START.matcher(loop.header().label()).matches());
    }

    /** Clang's labels have a dot, and the user's have none. */
    private static boolean continuesBody(Block block, ControlFlow.Loop loop, ControlFlow flow) {
        return block.label().contains(".")
                && !LOOP_END.matcher(block.label()).matches()
                && flow.dominates(loop.header(), block);
    }

    private static Block addLatch(Function function, ControlFlow.Loop loop) {
        Block header = loop.header();
        Builder latch = new Builder(function, function.addBlock());
        Set<String> sources = loop.latches().stream().map(Block::label).collect(Collectors.toSet());
        List<Instruction> instructions = header.instructions();
        int phis = 0;
        for (; instructions.get(phis).opcode() == Opcode.PHI; phis++) {
            instructions.set(phis, throughLatch(instructions.get(phis), sources, latch));
        }
        for (Block source : loop.latches()) {
            Instruction jump = source.instructions().removeLast();
            source.instructions()
                    .add(jump.mapLabels(
                            to -> to.equals(header.label()) ? latch.block().label() : to));
            latch.at(jump.line());
        }
        latch.call(Type.VOID, SyncPoints.LOOP_END);
        latch.jump(header);
        instructions.add(
                phis,
                Instruction.of(Opcode.CALL, Type.VOID, List.of(new Value.Global(Type.PTR, SyncPoints.LOOP_START))));
        return latch.block();
    }

    private static Instruction throughLatch(Instruction phi, Set<String> sources, Builder latch) {
        Instruction outer = phi.incoming(label -> !sources.contains(label));
        Value merged = latch.add(phi.incoming(sources::contains));
        return outer.withOperands(Stream.concat(outer.operands().stream(), Stream.of(merged))
                        .toList())
                .withLabels(Stream.concat(
                                outer.labels().stream(), Stream.of(latch.block().label()))
                        .toList());
    }
}

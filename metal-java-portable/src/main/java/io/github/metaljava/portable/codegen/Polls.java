package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Access;
import io.github.metaljava.portable.kernel.Meetings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes every loop that could run for long look at the dispatch's {@code stop}.
 *
 * <p>The host raises that number slowly, and a loop gives up once it exceeds the loop's depth. So the loop that is
 * reported is the outermost one that still goes round, and not some short one inside it.
 */
final class Polls {
    /** How many rounds an innermost loop may run between two looks. */
    private static final int STRETCH = 1 << 16;

    private final ThreadLoop loop;
    private final Guards guards;
    private final SourceLine kernelLine;
    private final ControlFlow flow;
    private final List<ControlFlow.Loop> loops;
    private final Map<Value, Instruction> definitions;

    Polls(ThreadLoop loop, Guards guards, SourceLine kernelLine) {
        this.loop = loop;
        this.guards = guards;
        this.kernelLine = kernelLine;
        this.flow = new ControlFlow(loop.function, loop.body().getFirst());
        this.loops = flow.loops();
        this.definitions = loop.function.definitions();
    }

    void insert() {
        Map<Block, Integer> depths = new HashMap<>();
        Map<Block, ControlFlow.Loop> byHeader = new HashMap<>();
        for (ControlFlow.Loop each : loops) {
            each.body().forEach(block -> depths.merge(block, 1, Integer::sum));
            byHeader.put(each.header(), each);
        }
        List<Runnable> edits = new ArrayList<>();
        for (Block from : flow.reversePostOrder()) {
            for (Block to : flow.successors(from)) {
                if (!flow.retreats(from, to)) {
                    continue;
                }
                ControlFlow.Loop natural = flow.dominates(to, from) ? byHeader.get(to) : null;
                int depth = depths.getOrDefault(to, 0) + (natural == null ? 1 : 0);
                boolean simple = natural != null
                        && natural.latches().size() == 1
                        && natural.body().stream().allMatch(block -> block.equals(to) || !byHeader.containsKey(block));
                if (simple && Counter.of(from, to, definitions).isPresent()) {
                    continue;
                }
                int access = guards.add(new Access(Access.Kind.LOOP, lineOf(from, to)));
                edits.add(
                        natural != null && simple && mayVectorise(natural)
                                ? () -> stretch(from, to, depth, access)
                                : () -> from.beforeEnd(loop.function, out -> poll(out, depth, access)));
            }
        }
        edits.forEach(Runnable::run);
    }

    private SourceLine lineOf(Block latch, Block header) {
        return Stream.concat(latch.instructions().reversed().stream(), header.instructions().reversed().stream())
                .flatMap(each -> Stream.ofNullable(each.line()))
                .findFirst()
                .orElse(kernelLine);
    }

    private void poll(Builder out, int depth, int access) {
        Value stop = out.add(Instruction.of(Opcode.LOAD, Type.I32, List.of(loop.stop))
                .withFlags(List.of("volatile"))
                .aligned(Integer.BYTES));
        guards.require(out, out.compare("ule", stop, Value.i32(depth)), access);
    }

    /** A volatile load would stop a loop from being vectorised, unless something else does already. */
    private boolean mayVectorise(ControlFlow.Loop natural) {
        Block latch = natural.latches().getFirst();
        return latch.instructions().getLast().opcode() == Opcode.BR
                && flow.predecessors(natural.header()).size() == 2
                && flow.predecessors(natural.header()).stream()
                        .allMatch(block -> Collections.frequency(
                                        block.successors(), natural.header().label())
                                == 1)
                && natural.body().stream()
                        .allMatch(block -> block.equals(latch) != natural.body().containsAll(flow.successors(block))
                                && block.instructions().stream()
                                        .noneMatch(each -> Guards.canFail(each) || Meetings.waits(each)));
    }

    /** Ends a loop after a stretch of rounds, and wraps it in another that looks at the flag and then carries on. */
    private void stretch(Block latch, Block header, int depth, int access) {
        Builder again = loop.newBlock();
        Builder pause = loop.newBlock();
        Instruction jump = latch.instructions().removeLast();
        for (Block block : loop.body()) {
            if (block.successors().contains(header.label())) {
                block.instructions().add(retarget(block.instructions().removeLast(), header, again.block()));
            }
        }
        pause.keep(retarget(jump, header, again.block()));
        pause.block().beforeEnd(loop.function, out -> poll(out, depth, access));
        jump.labels().stream()
                .filter(label -> !label.equals(header.label()))
                .forEach(exit -> loop.function
                        .block(exit)
                        .replacePredecessor(latch.label(), pause.block().label()));

        List<String> sources = List.of(again.block().label(), latch.label());
        header.instructions().replaceAll(phi -> {
            if (phi.opcode() != Opcode.PHI) {
                return phi;
            }
            Value resumed = again.add(phi.mapLabels(
                    from -> from.equals(latch.label()) ? pause.block().label() : from));
            return phi.withOperands(List.of(resumed, phi.operand(phi.labels().indexOf(latch.label()))))
                    .withLabels(sources);
        });
        again.jump(header);

        Builder out = new Builder(loop.function, latch);
        Value.Local round = loop.newLocal(Type.I32);
        Value nextRound = out.binary(Opcode.ADD, round, Value.i32(1), "nuw", "nsw");
        header.instructions()
                .addFirst(Instruction.of(Opcode.PHI, Type.I32, List.of(Value.i32(0), nextRound))
                        .withLabels(sources)
                        .named(round.name()));
        Value repeats = out.compare(
                "eq", jump.operand(0), Value.of(jump.labels().getFirst().equals(header.label())));
        out.branch(out.and(repeats, out.compare("ne", nextRound, Value.i32(STRETCH))), header, pause.block());
    }

    private static Instruction retarget(Instruction jump, Block former, Block target) {
        return jump.mapLabels(label -> label.equals(former.label()) ? target.label() : label);
    }
}

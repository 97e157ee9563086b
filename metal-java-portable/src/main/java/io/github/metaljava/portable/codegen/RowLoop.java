package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs threads that never wait for each other: one row of a group, whose y and z are the scheduler's arguments.
 *
 * <p>A loop that can leave at a failed check does not vectorise. So where one test can stand for all of a row's checks,
 * a copy of the loop without them runs whenever that test passes.
 */
final class RowLoop implements Schedule {
    private final ThreadLoop loop;
    private final Value.Local x;
    private final Value.Local nextX;
    private final Value count;
    private final ThreadLoop.Current thread;

    RowLoop(ThreadLoop loop) {
        this.loop = loop;
        this.x = loop.newLocal(Type.I32);
        this.nextX = loop.newLocal(Type.I32);
        this.count = loop.fromWorker("size", 0);
        Value y = ThreadLoop.ARGUMENTS.get(0);
        Value z = ThreadLoop.ARGUMENTS.get(1);
        Builder once = loop.uniform;
        Value row = once.binary(Opcode.ADD, once.binary(Opcode.MUL, z, loop.fromWorker("size", 1)), y);
        loop.header.phi(
                x,
                List.of(Value.i32(0), nextX),
                List.of(once.block().label(), loop.latch.block().label()));
        Value index = loop.header.binary(Opcode.ADD, once.binary(Opcode.MUL, row, count), x, "nuw", "nsw");
        // Each thread ends before the next begins, so one frame serves them all.
        this.thread = new ThreadLoop.Current(index, List.of(x, y, z), ThreadLoop.FRAMES);
    }

    @Override
    public ThreadLoop.Current thread() {
        return thread;
    }

    @Override
    public Stepping close() {
        loop.header.jump(loop.body().getFirst());
        loop.latch.keep(Instruction.of(Opcode.ADD, Type.I32, List.of(x, Value.i32(1)))
                .withFlags(List.of("nuw", "nsw"))
                .named(nextX.name()));
        loop.repeatWhile(loop.latch.compare("ult", nextX, count));
        List<Value> conditions = loop.function
                .instructions()
                .filter(Guards::isCheck)
                .map(Guards::condition)
                .toList();
        Map<Value, Instruction> definitions = loop.function.definitions();
        loop.uniform.block().instructions().forEach(each -> definitions.remove(each.result()));
        RowProof proof = new RowProof(loop.uniform, definitions, List.of(x), List.of(count));
        if (!conditions.isEmpty() && conditions.stream().allMatch(proof::canProve)) {
            loop.uniform.branch(proof.of(conditions), copyWithoutChecks(), loop.header.block());
        } else {
            loop.uniform.jump(loop.header.block());
        }
        return Stepping.ROWS;
    }

    private Block copyWithoutChecks() {
        List<Block> all = loop.function.blocks();
        List<Block> originals = all.subList(1, all.size());
        Map<String, String> labels = new HashMap<>();
        Map<Value, Value> values = new HashMap<>();
        for (Block block : originals) {
            labels.put(block.label(), loop.function.freshName());
            block.instructions().stream()
                    .filter(Instruction::hasResult)
                    .forEach(each -> values.put(each.result(), loop.newLocal(each.type())));
        }
        for (Block block : originals) {
            Block copy = loop.function.addBlock(labels.getOrDefault(block.label(), ""));
            block.instructions().stream()
                    .filter(each -> !Guards.isCheck(each))
                    .map(each ->
                            values.get(each.result()) instanceof Value.Local local ? each.named(local.name()) : each)
                    .map(each -> each.mapOperands(operand -> values.getOrDefault(operand, operand)))
                    .map(each -> each.mapLabels(label -> labels.getOrDefault(label, label)))
                    .forEach(copy.instructions()::add);
        }
        return loop.function.blocks().get(all.size());
    }
}

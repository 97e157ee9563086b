package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * What each thread of a row does, before any loop is put around it.
 *
 * @param x the thread's place in its row, which nothing defines yet
 * @param first where it starts. That block has no phis
 * @param next an empty block, to which it jumps when it is done
 */
record ThreadBody(Function function, Value.Local x, Block first, Block next) {
    ControlFlow flow() {
        return new ControlFlow(function, first);
    }

    /** Returns the blocks but for the empty one, each after those that dominate it. */
    List<Block> blocks() {
        return flow().reversePostOrder().stream()
                .filter(block -> !block.equals(next))
                .toList();
    }

    Map<Value, Instruction> definitions() {
        Map<Value, Instruction> definitions = new HashMap<>();
        blocks().stream()
                .flatMap(block -> block.instructions().stream())
                .filter(Instruction::hasResult)
                .forEach(each -> definitions.put(each.result(), each));
        return definitions;
    }

    /** Returns whether it has no effect. A loop that could be endless has a check. */
    boolean isIdle() {
        return blocks().stream()
                .flatMap(block -> block.instructions().stream())
                .allMatch(each -> each.isPure()
                        || each.opcode() == Opcode.PHI
                        || each.opcode().form() == Opcode.Form.TERMINATOR
                        || (each.opcode() == Opcode.LOAD && each.flags().isEmpty()));
    }

    ThreadBody copyWithout(Set<Instruction> dropped) {
        List<Block> originals = blocks();
        Map<String, String> labels = new HashMap<>();
        Map<Value, Value> values = new HashMap<>();
        Value.Local newX = new Value.Local(x.type(), function.freshName());
        Block newNext = function.addBlock();
        values.put(x, newX);
        labels.put(next.label(), newNext.label());
        for (Block block : originals) {
            labels.put(block.label(), function.addBlock().label());
            block.instructions().stream()
                    .filter(Instruction::hasResult)
                    .forEach(each -> values.put(each.result(), new Value.Local(each.type(), function.freshName())));
        }
        UnaryOperator<String> renamed = label -> labels.getOrDefault(label, label);
        for (Block block : originals) {
            block.instructions().stream()
                    .filter(each -> !dropped.contains(each))
                    .map(each ->
                            values.get(each.result()) instanceof Value.Local local ? each.named(local.name()) : each)
                    .map(each -> each.mapOperands(operand -> values.getOrDefault(operand, operand)))
                    .map(each -> each.mapLabels(renamed))
                    .forEach(function.block(renamed.apply(block.label())).instructions()::add);
        }
        return new ThreadBody(function, newX, function.block(renamed.apply(first.label())), newNext);
    }
}

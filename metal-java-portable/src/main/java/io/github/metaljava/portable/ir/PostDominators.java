package io.github.metaljava.portable.ir;

import java.util.List;
import java.util.Optional;

/** Finds where the paths from a block are first sure to meet, on their way to one exit. Dead ends do not count. */
public final class PostDominators {
    private final ControlFlow reversed;
    private final Function function;
    private final Function mirror = new Function("", Type.VOID, List.of());

    public PostDominators(Function function, ControlFlow flow, Block exit) {
        this.function = function;
        Block start = mirror.addBlock(exit.label());
        for (Block block : flow.reversePostOrder()) {
            List<String> sources =
                    flow.predecessors(block).stream().map(Block::label).toList();
            (block.equals(exit) ? start : mirror.addBlock(block.label()))
                    .instructions()
                    .add(Instruction.of(Opcode.SWITCH, Type.VOID, List.of()).withLabels(sources));
        }
        this.reversed = mirror.flow();
    }

    /** Returns nothing for a block from which the exit cannot be reached. */
    public Optional<Block> immediate(Block block) {
        return Optional.of(mirror.block(block.label()))
                .filter(reversed::reaches)
                .map(each -> function.block(reversed.immediateDominator(each).label()));
    }
}

package io.github.metaljava.portable.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A basic block, which transforms edit in place. */
public final class Block {
    private final String label;
    private final ArrayList<Instruction> instructions = new ArrayList<>();

    private @Nullable LoopHint loopHint;

    Block(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /**
     * Returns the list that transforms edit. Every pass comes here all the time, so this is where an interrupt ends it.
     *
     * @throws CancellationException if the thread has been interrupted, which it stays
     */
    public List<Instruction> instructions() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The compilation was interrupted.");
        }
        return instructions;
    }

    /** Returns where the block can jump to, which is nowhere while it is still being written. */
    public List<String> successors() {
        return !instructions().isEmpty() && instructions.getLast().opcode().form() == Opcode.Form.TERMINATOR
                ? instructions.getLast().labels()
                : List.of();
    }

    public List<Instruction> phis() {
        return instructions.stream()
                .takeWhile(each -> each.opcode() == Opcode.PHI)
                .toList();
    }

    /** Sets the hint for the loop whose latch this block is. */
    public void hintLoop(LoopHint hint) {
        loopHint = hint;
    }

    @Nullable
    LoopHint loopHint() {
        return loopHint;
    }

    /** Adds instructions before the terminator. */
    public void beforeEnd(Function function, Consumer<Builder> code) {
        Instruction terminator = instructions.removeLast();
        code.accept(new Builder(function, this));
        instructions.add(terminator);
    }

    /** Empties the block and returns what it held, for a transform to write it anew. */
    public List<Instruction> drain() {
        List<Instruction> former = List.copyOf(instructions);
        instructions.clear();
        return former;
    }

    /** Moves the instructions from a position onwards to another block, and gives up the room that they took. */
    void moveTail(int position, Block tail) {
        List<Instruction> moved = instructions().subList(position, instructions.size());
        tail.instructions.addAll(moved);
        moved.clear();
        if (instructions.size() < tail.instructions.size()) {
            instructions.trimToSize();
        }
    }

    /** Makes the phis take from one predecessor what they took from another. */
    public void replacePredecessor(String former, String replacement) {
        mapPredecessors(from -> from.equals(former) ? replacement : from);
    }

    /** Makes the phis forget a block that no longer jumps here. */
    public void removePredecessor(String former) {
        instructions.replaceAll(
                each -> each.opcode() == Opcode.PHI ? each.incoming(from -> !from.equals(former)) : each);
    }

    void mapPredecessors(UnaryOperator<String> mapping) {
        for (int i = 0; i < instructions.size() && instructions.get(i).opcode() == Opcode.PHI; i++) {
            instructions.set(i, instructions.get(i).mapLabels(mapping));
        }
    }
}

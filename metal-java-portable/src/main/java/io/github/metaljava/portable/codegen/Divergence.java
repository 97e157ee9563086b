package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.PostDominators;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the values that may differ between the threads of a group, and the blocks that only some of them may run. */
final class Divergence {
    private final ThreadLoop loop;
    private final ControlFlow flow;
    private final PostDominators meetings;
    private final Set<Value> varying = new HashSet<>();
    private final Set<Block> forks = new HashSet<>();
    private final Set<Block> apart = new HashSet<>();

    Divergence(ThreadLoop loop, ThreadLoop.Current thread, ControlFlow flow) {
        this.loop = loop;
        this.flow = flow;
        this.meetings = new PostDominators(loop.function, flow, loop.latch.block());
        varying.addAll(thread.coordinates());
        varying.addAll(List.of(thread.index(), thread.frame()));
        loop.header.block().instructions().forEach(each -> varying.add(each.result()));
        for (int known = -1; known < varying.size() + forks.size(); ) {
            known = varying.size() + forks.size();
            flow.reversePostOrder().forEach(this::visit);
        }
    }

    private void visit(Block block) {
        for (Instruction instruction : block.instructions()) {
            if (instruction.opcode().form() == Opcode.Form.TERMINATOR) {
                if (dependsOnThread(instruction) && forks.add(block)) {
                    separate(block);
                }
            } else if (instruction.hasResult() && !isUniform(instruction, block)) {
                varying.add(instruction.result());
            }
        }
    }

    /** Threads are apart from a fork until they are sure to meet, which after a loop is beyond all of its blocks. */
    private void separate(Block fork) {
        Block meeting = meetings.immediate(fork).orElse(null);
        Set<Block> seen = new HashSet<>();
        Deque<Block> pending = new ArrayDeque<>(flow.successors(fork));
        while (!pending.isEmpty()) {
            Block block = pending.pop();
            if (!block.equals(meeting) && seen.add(block)) {
                pending.addAll(flow.successors(block));
            }
        }
        apart.addAll(seen);
    }

    /** Returns whether an instruction can run once for the whole group. Memory is taken to differ between threads. */
    boolean isUniform(Instruction instruction, Block block) {
        if (instruction.opcode() == Opcode.PHI) {
            return !dependsOnThread(instruction)
                    && !isApart(block)
                    && flow.predecessors(block).stream().noneMatch(from -> isApart(from) || forks(from));
        }
        if (Guards.canFail(instruction)) {
            return !Guards.isCheck(instruction) && !isApart(block) && !varies(Guards.condition(instruction));
        }
        boolean polls =
                instruction.opcode() == Opcode.LOAD && instruction.operand(0).equals(loop.stop);
        return polls ? !isApart(block) : instruction.isPure() && !dependsOnThread(instruction);
    }

    private boolean dependsOnThread(Instruction instruction) {
        return instruction.operands().stream().anyMatch(varying::contains);
    }

    boolean varies(Value value) {
        return varying.contains(value);
    }

    /** Returns whether threads may leave a block by different ways. */
    boolean forks(Block block) {
        return forks.contains(block);
    }

    boolean isApart(Block block) {
        return apart.contains(block);
    }
}

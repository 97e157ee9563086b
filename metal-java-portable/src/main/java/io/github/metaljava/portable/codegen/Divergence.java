package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.PostDominators;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the values that may differ between the threads of a group, and the blocks that only some of them may run. */
final class Divergence {
    /** A loop of so few rounds is better unrolled for each thread than put around loops over them. */
    private static final int FEW_ROUNDS = 64;

    private final ThreadLoop loop;
    private final ControlFlow flow;
    private final PostDominators meetings;
    private final Set<Value> varying = new HashSet<>();
    private final Set<Block> forks = new HashSet<>();
    private final Set<Block> apart = new HashSet<>();

    /** Takes the blocks that end at a site. */
    Divergence(ThreadLoop loop, ThreadLoop.Current thread, ControlFlow flow, Set<Block> waiting) {
        this.loop = loop;
        this.flow = flow;
        this.meetings = new PostDominators(loop.function, flow, loop.latch.block());
        varying.addAll(thread.coordinates());
        varying.addAll(List.of(thread.index(), thread.frame()));
        loop.header.block().instructions().forEach(each -> varying.add(each.result()));
        spread();
        Map<Value, Instruction> definitions = loop.function.definitions();
        for (ControlFlow.Loop each : flow.loops()) {
            if (!isApart(each.header()) && Collections.disjoint(each.body(), waiting) && isSmall(each, definitions)) {
                forks.add(each.latches().getFirst());
                separate(each.latches().getFirst());
            }
        }
        spread();
    }

    private void spread() {
        for (int known = -1; known < varying.size() + forks.size(); ) {
            known = varying.size() + forks.size();
            flow.reversePostOrder().forEach(this::visit);
        }
    }

    /** Nothing that all threads share may come out of it, since that would no longer be known. */
    private boolean isSmall(ControlFlow.Loop candidate, Map<Value, Instruction> definitions) {
        Block latch = candidate.latches().getFirst();
        return candidate.latches().size() == 1
                && Counter.of(latch, candidate.header(), definitions)
                        .filter(counter -> counter.rounds() <= FEW_ROUNDS)
                        .isPresent()
                && candidate.body().stream()
                        .filter(block -> !block.equals(latch))
                        .flatMap(block -> flow.successors(block).stream())
                        .allMatch(next -> candidate.body().contains(next)
                                || (next.successors().isEmpty() && !next.equals(loop.latch.block())))
                && candidate.body().stream()
                        .flatMap(block -> block.instructions().stream())
                        .allMatch(each -> each.ordering().isEmpty())
                && !givesSharedValue(candidate);
    }

    private boolean givesSharedValue(ControlFlow.Loop candidate) {
        Set<Value> shared = candidate.body().stream()
                .flatMap(block -> block.instructions().stream())
                .filter(each -> each.hasResult() && !varies(each.result()))
                .map(Instruction::result)
                .collect(Collectors.toSet());
        return flow.reversePostOrder().stream()
                .filter(block ->
                        !candidate.body().contains(block) && !block.successors().isEmpty())
                .flatMap(block -> block.instructions().stream())
                .anyMatch(each -> !Collections.disjoint(each.operands(), shared));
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

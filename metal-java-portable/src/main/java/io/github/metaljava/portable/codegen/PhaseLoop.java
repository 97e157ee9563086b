package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Writes one copy of a phase, inside loops over the rows of a group and the threads of a row. */
final class PhaseLoop {
    private final ThreadLoop loop;
    private final Divergence divergence;
    private final Phases.Phase phase;
    private final ThreadValues values;
    private final ThreadLoop.Current thread;
    private final List<Value> sizes;
    private final Map<Value, Value> copies = new HashMap<>();
    private final Map<String, Builder> blocks = new HashMap<>();

    PhaseLoop(
            ThreadLoop loop,
            Phases phases,
            Phases.Phase phase,
            ThreadValues values,
            ThreadLoop.Current thread,
            List<Value> sizes) {
        this.loop = loop;
        this.divergence = phases.divergence;
        this.phase = phase;
        this.values = values;
        this.thread = thread;
        this.sizes = sizes;
    }

    /** Returns the block at which the loops start. They leave out some checks, and end by jumping to another block. */
    Block write(Set<Instruction> proved, Block done) {
        Builder start = loop.newBlock();
        Builder row = loop.newBlock();
        Builder next = loop.newBlock();
        Builder nextRow = loop.newBlock();
        phase.blocks().forEach(block -> blocks.put(block.label(), loop.newBlock()));
        Builder first = copyOf(phase.first().label());
        List<Value.Local> at = List.of(loop.newLocal(Type.I32), loop.newLocal(Type.I32), loop.newLocal(Type.I32));
        Value zero = Value.i32(0);

        Value x = increment(next, at.get(0));
        next.branch(next.compare("ult", x, sizes.get(0)), first.block(), nextRow.block());
        Value y = increment(nextRow, at.get(1));
        Value samePlane = nextRow.compare("ult", y, sizes.get(1));
        Value z = nextRow.select(samePlane, at.get(2), increment(nextRow, at.get(2)));
        y = nextRow.select(samePlane, y, zero);
        nextRow.branch(nextRow.compare("ult", z, sizes.get(2)), row.block(), done);

        start.jump(row.block());
        List<String> rowSources = List.of(start.block().label(), nextRow.block().label());
        row.phi(at.get(1), List.of(zero, y), rowSources);
        row.phi(at.get(2), List.of(zero, z), rowSources);
        row.jump(first.block());
        first.phi(
                at.get(0),
                List.of(zero, x),
                List.of(row.block().label(), next.block().label()));
        for (int axis = 0; axis < 3; axis++) {
            copies.put(thread.coordinates().get(axis), at.get(axis));
        }
        writeBody(first, proved, next.block());
        return start.block();
    }

    private static Value increment(Builder out, Value coordinate) {
        return out.binary(Opcode.ADD, coordinate, Value.i32(1), "nuw", "nsw");
    }

    private void writeBody(Builder first, Set<Instruction> proved, Block next) {
        Value index = values.recompute(first, thread.index(), copies);
        values.fetchInputs(first, phase, index, copies);
        for (Block block : phase.blocks()) {
            block.instructions().stream()
                    .filter(each -> divergence.varies(each.result()))
                    .forEach(each -> copies.put(each.result(), loop.newLocal(each.type())));
        }
        for (Block block : phase.blocks()) {
            Builder out = copyOf(block.label());
            List<Value> unsaved = new ArrayList<>();
            for (Instruction instruction : block.instructions()) {
                if (instruction.opcode() != Opcode.PHI) {
                    unsaved.forEach(value -> values.keep(out, value, copyOf(value), index));
                    unsaved.clear();
                }
                if (instruction.opcode().form() == Opcode.Form.TERMINATOR) {
                    end(out, block, index, next);
                } else if (!proved.contains(instruction) && !divergence.isUniform(instruction, block)) {
                    copy(out, block, instruction, index);
                    if (values.isKept(instruction.result())) {
                        unsaved.add(instruction.result());
                    }
                }
            }
        }
    }

    private void copy(Builder out, Block block, Instruction instruction, Value index) {
        if (instruction.opcode() == Opcode.PHI && block.equals(phase.first())) {
            copies.put(instruction.result(), values.receive(out, instruction, index));
            return;
        }
        Instruction copy = instruction
                .mapOperands(this::copyOf)
                .mapLabels(label -> copyOf(label).block().label());
        out.keep(copies.get(instruction.result()) instanceof Value.Local local ? copy.named(local.name()) : copy);
    }

    /** A jump out of the phase leads to the next thread, once the phis where it was going have their values. */
    private void end(Builder out, Block block, Value index, Block next) {
        Instruction jump = block.instructions().getLast();
        if (block.equals(phase.last())) {
            jump.labels().stream().distinct().forEach(label -> send(out, block, label, index));
            out.jump(next);
            return;
        }
        Map<String, String> targets = new HashMap<>();
        for (String label : new LinkedHashSet<>(jump.labels())) {
            Builder target = label.equals(phase.first().label()) ? null : blocks.get(label);
            if (target == null) {
                target = loop.newBlock();
                send(target, block, label, index);
                target.jump(next);
            }
            targets.put(label, target.block().label());
        }
        out.keep(jump.mapOperands(this::copyOf).mapLabels(label -> targets.getOrDefault(label, label)));
    }

    private void send(Builder out, Block from, String to, Value index) {
        for (Instruction phi : values.varyingPhis(loop.function.block(to))) {
            values.send(out, phi, copyOf(ThreadValues.from(phi, from)), index);
        }
    }

    private Value copyOf(Value value) {
        return copies.getOrDefault(value, value);
    }

    private Builder copyOf(String label) {
        return Objects.requireNonNull(blocks.get(label));
    }
}

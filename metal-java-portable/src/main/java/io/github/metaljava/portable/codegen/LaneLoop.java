package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Block;
import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.ControlFlow;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.ir.Value;
import io.github.metaljava.portable.kernel.Intrinsics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs threads that wait for each other. One call takes some lanes of a SIMD group from the site that they share, each
 * as far as its next site. The scheduler's arguments are the site, the group's first thread, and a mask of the lanes.
 */
final class LaneLoop implements Schedule {
    private final ThreadLoop loop;
    private final MemoryMap memory;
    private final Value.Local lanes;
    private final Value.Local laterLanes;
    private final Value.Local frameBytes;
    private final ThreadLoop.Current thread;

    LaneLoop(ThreadLoop loop, MemoryMap memory) {
        this.loop = loop;
        this.memory = memory;
        this.lanes = loop.newLocal(Type.I32);
        this.laterLanes = loop.newLocal(Type.I32);
        this.frameBytes = loop.newLocal(Type.I64);
        Builder out = loop.header;
        out.phi(
                lanes,
                List.of(ThreadLoop.ARGUMENTS.get(2), laterLanes),
                List.of(loop.uniform.block().label(), loop.latch.block().label()));
        Value lane = out.call(Type.I32, "llvm.cttz.i32", lanes, Value.of(true));
        Value index = out.binary(Opcode.ADD, ThreadLoop.ARGUMENTS.get(1), lane);
        List<Value> coordinates = new ArrayList<>();
        for (int axis = 0; axis < 3; axis++) {
            Value element = out.binary(Opcode.ADD, index, Value.i32((long) axis * Abi.MAX_THREADS), "nuw");
            // The mask changes nothing, but tells the optimiser that an index made from this cannot wrap round.
            coordinates.add(out.and(
                    out.load(Type.I32, ThreadLoop.workerField(out, "local", element)), Value.i32(Abi.MAX_THREADS - 1)));
        }
        Value start = out.binary(Opcode.MUL, out.cast(Opcode.ZEXT, index, Type.I64), frameBytes);
        this.thread = new ThreadLoop.Current(index, coordinates, out.offset(ThreadLoop.FRAMES, start));
    }

    @Override
    public ThreadLoop.Current thread() {
        return thread;
    }

    @Override
    public void close() {
        Block start = loop.body().getFirst();
        ControlFlow flow = new ControlFlow(loop.function, start);
        for (Block last : flow.predecessors(loop.latch.block())) {
            last.beforeEnd(loop.function, out -> out.store(Value.i32(Abi.FINISHED), own(out, "state")));
        }
        List<Site> sites = Sites.split(loop.function, start);
        for (int i = 0; i < sites.size(); i++) {
            exchange(sites.get(i), i + 1);
        }
        new Spills(loop, sites, thread.frame(), memory).apply(sites);

        List<Value> numbers = new ArrayList<>(List.of(ThreadLoop.ARGUMENTS.get(0)));
        List<String> targets = new ArrayList<>(List.of(start.label()));
        for (Site site : sites) {
            site.before().instructions().removeLast();
            new Builder(loop.function, site.before()).jump(loop.latch.block());
            numbers.add(Value.i32(numbers.size()));
            targets.add(site.after().label());
        }
        loop.uniform.jump(loop.header.block());
        loop.header.add(Instruction.of(Opcode.SWITCH, Type.VOID, numbers).withLabels(targets));
        Value withoutLowest = loop.latch.binary(Opcode.SUB, lanes, Value.i32(1));
        loop.latch.keep(Instruction.of(Opcode.AND, Type.I32, List.of(lanes, withoutLowest))
                .named(laterLanes.name()));
        loop.repeatWhile(loop.latch.compare("ne", laterLanes, Value.i32(0)));
        loop.function.substitute(Map.of(frameBytes, Value.i64(memory.frameBytes())));
    }

    /** Tells the scheduler what the thread waits for, and fetches the answer afterwards. */
    private void exchange(Site site, int number) {
        Instruction call = site.call();
        int state = number << Abi.SITE_SHIFT;
        if (!call.callee().equals(Intrinsics.SIMD)) {
            site.before().beforeEnd(loop.function, out -> {
                out.store(Value.i32(Abi.PARKED | state), own(out, "state"));
                out.store(call.argument(0), own(out, "value"));
            });
            return;
        }
        site.before().beforeEnd(loop.function, out -> {
            Value operation = out.and(call.argument(0), Value.i32((1 << Abi.SITE_SHIFT) - 1));
            out.store(out.binary(Opcode.OR, operation, Value.i32(state)), own(out, "state"));
            out.store(call.argument(1), own(out, "value"));
            out.store(call.argument(2), own(out, "argument"));
        });
        Builder in = new Builder(loop.function, site.after());
        List<Instruction> rest = site.after().drain();
        in.keep(Instruction.of(Opcode.LOAD, Type.I32, List.of(own(in, "value"))).named(call.name()));
        rest.forEach(in::keep);
    }

    private Value own(Builder out, String field) {
        return ThreadLoop.workerField(out, field, thread.index());
    }
}

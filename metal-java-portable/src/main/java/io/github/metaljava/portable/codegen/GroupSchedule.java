package io.github.metaljava.portable.codegen;

import io.github.metaljava.portable.ir.Builder;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.ir.Opcode;
import io.github.metaljava.portable.ir.Type;
import java.util.List;
import java.util.Optional;

/**
 * Runs threads that wait for each other. It splits the kernel into loops if all threads can be made to go from site
 * to site together, and otherwise suspends them one by one. That is known only once the body has been lowered, so until
 * then the thread is a set of placeholders.
 */
final class GroupSchedule implements Schedule {
    private final ThreadLoop loop;
    private final MemoryMap memory;
    private final ThreadLoop.Current thread;

    GroupSchedule(ThreadLoop loop, MemoryMap memory) {
        this.loop = loop;
        this.memory = memory;
        this.thread = new ThreadLoop.Current(
                loop.newLocal(Type.I32),
                List.of(loop.newLocal(Type.I32), loop.newLocal(Type.I32), loop.newLocal(Type.I32)),
                loop.newLocal(Type.PTR));
    }

    @Override
    public ThreadLoop.Current thread() {
        return thread;
    }

    @Override
    public Stepping close() {
        List<SyncSite> sites = SyncSites.split(loop.function, loop.body().getFirst());
        sites.stream().filter(SyncSite::exchangesValues).forEach(this::exchange);
        Optional<Phases> phases = loop.sanitized ? Optional.empty() : Phases.of(loop, thread, sites);
        if (phases.isPresent()) {
            new SplitLoops(loop, memory, thread, phases.get()).write();
            return Stepping.GROUPS;
        }
        new LaneLoop(loop, memory, thread).close(sites);
        return Stepping.LANES;
    }

    /** Offers the operands of a SIMD operation to the scheduler, and fetches the answer afterwards. */
    private void exchange(SyncSite site) {
        Instruction call = site.call();
        site.before().beforeEnd(loop.function, out -> {
            out.store(call.argument(1), ThreadLoop.workerField(out, "value", thread.index()));
            if (site.takesArgument()) {
                out.store(call.argument(2), ThreadLoop.workerField(out, "argument", thread.index()));
            }
        });
        Builder in = new Builder(loop.function, site.after());
        List<Instruction> rest = site.after().drain();
        in.keep(Instruction.of(Opcode.LOAD, Type.I32, List.of(ThreadLoop.workerField(in, "value", thread.index())))
                .named(call.name()));
        rest.forEach(in::keep);
    }
}

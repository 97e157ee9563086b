package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.matrix.Multiplier;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Carries out one list of commands. Each ends before the next begins, which is all that barriers and fences ask for. */
final class Execution {
    private static final long CHECKS_BARRIERS = Abi.offset(Abi.DISPATCH, "checks_barriers");
    private static final long GRID_THREADS = Abi.offset(Abi.DISPATCH, "grid_threads");
    private static final long GRID_GROUPS = Abi.offset(Abi.DISPATCH, "grid_groups");
    private static final long GROUP_SIZE = Abi.offset(Abi.DISPATCH, "group_size");

    /** A position is a {@code uint}. */
    private static final long MAX_GRID_SIDE = 0xFFFF_FFFFL;

    /** Far more than could ever finish, and far from overflowing as groups are handed out. */
    private static final double MAX_GROUPS = 0x1p56;

    private final WorkerPool workers;
    private final Multiplier multiplier;
    private final Worker worker;
    private final ArgumentTables tables;
    private final TextureTables textures = new TextureTables();
    private final KernelLog log = new KernelLog();

    /** The time spent compiling, which is not the device's. */
    private long compileNanos;

    private Execution(WorkerPool workers, Multiplier multiplier, Worker worker) {
        this.workers = workers;
        this.multiplier = multiplier;
        this.worker = worker;
        this.tables = new ArgumentTables(worker);
    }

    static Outcome run(Iterable<Command> commands, WorkerPool workers, Multiplier multiplier) {
        long start = System.nanoTime();
        Worker worker;
        try {
            worker = workers.borrow();
        } catch (BackendFailure e) {
            return new Outcome.Failed(String.valueOf(e.getMessage()), null);
        }
        Execution execution = new Execution(workers, multiplier, worker);
        Command current = null;
        try {
            for (Command command : commands) {
                current = command;
                execution.run(command);
            }
            return new Outcome.Completed(System.nanoTime() - start - execution.compileNanos);
        } catch (BackendFailure e) {
            String kernel =
                    current instanceof Command.Dispatch dispatch ? ((CpuPipeline) dispatch.pipeline()).name() : null;
            return new Outcome.Failed(String.valueOf(e.getMessage()), kernel);
        } finally {
            execution.tables.clear();
            workers.giveBack(worker);
            execution.log.close();
        }
    }

    private void run(Command command) throws BackendFailure {
        switch (command) {
            case Command.Dispatch dispatch -> dispatch(dispatch);
            case Command.Copy(var source, var target) -> target(target).copyFrom(source(source));
            case Command.Fill(var target, byte value) -> target(target).fill(value);
            case Command.CopyTexels copy when copy.toTexture() -> TextureBlit.toTexture(copy);
            case Command.CopyTexels copy -> TextureBlit.fromTexture(copy);
            case Command.Multiply product -> {
                long start = System.nanoTime();
                Command.Dispatch dispatch = multiplier.dispatchOf(product);
                compileNanos += System.nanoTime() - start;
                dispatch(dispatch);
            }
            // The host reads the very bytes that kernels wrote, so there is nothing to synchronise either.
            case Command.BeginCompute _,
                    Command.BeginBlit _,
                    Command.EndEncoding _,
                    Command.Label _,
                    Command.Barrier _,
                    Command.UpdateFence _,
                    Command.WaitForFence _,
                    Command.Synchronize _ -> {}
        }
    }

    private static MemorySegment source(Command.Range range) throws BackendFailure {
        return ((CpuBuffer) range.buffer()).source(range.offset(), range.length());
    }

    private static MemorySegment target(Command.Range range) throws BackendFailure {
        return ((CpuBuffer) range.buffer()).target(range.offset(), range.length());
    }

    private void dispatch(Command.Dispatch dispatch) throws BackendFailure {
        tables.clear();
        textures.clear();
        for (Argument argument : dispatch.arguments()) {
            bind(argument);
        }
        Command.Size size = dispatch.group();
        int[] group = {(int) size.x(), (int) size.y(), (int) size.z()};
        long[] threads = switch (dispatch.launch()) {
            case Command.Launch.Threads(var count) -> new long[] {count.x(), count.y(), count.z()};
            case Command.Launch.Groups(var count) -> threadsIn(group, count.x(), count.y(), count.z());
            case Command.Launch.Indirect(var counts) ->
                threadsIn(
                        group,
                        Arrays.stream(source(counts).toArray(JAVA_INT_UNALIGNED))
                                .mapToLong(Integer::toUnsignedLong)
                                .toArray());
        };
        if (threads[0] != 0 && threads[1] != 0 && threads[2] != 0) {
            launch((CpuPipeline) dispatch.pipeline(), threads, group);
        }
    }

    private void bind(Argument argument) throws BackendFailure {
        switch (argument) {
            case Argument.Buffer buffer -> tables.setBuffer(buffer);
            case Argument.Value value -> tables.setBytes(value);
            case Argument.ThreadgroupMemory(int index, int length) -> tables.setThreadgroupMemory(index, length);
            case Argument.Texture(int index, var texture) -> textures.setTexture(index, (CpuTexture) texture);
            case Argument.Sampler(int index, var sampler, var _) -> textures.setSampler(index, (CpuSampler) sampler);
        }
    }

    /** A product that could overflow is too long a side anyway. */
    private static long[] threadsIn(int[] group, long... groups) {
        Arrays.setAll(groups, axis -> groups[axis] > MAX_GRID_SIDE ? groups[axis] : groups[axis] * group[axis]);
        return groups;
    }

    private void launch(CpuPipeline kernel, long[] threads, int[] group) throws BackendFailure {
        requireShape(kernel, threads, group);
        tables.bindTo(kernel);
        textures.bindTo(kernel, worker.dispatch());
        MemorySegment dispatch = worker.dispatch();

        dispatch.set(JAVA_INT, CHECKS_BARRIERS, kernel.checks() == Checks.NONE ? 0 : 1);
        long groups = 1;
        for (int axis = 0; axis < 3; axis++) {
            long along = Math.ceilDiv(threads[axis], group[axis]);
            long element = (long) Integer.BYTES * axis;
            dispatch.set(JAVA_INT, GRID_THREADS + element, (int) threads[axis]);
            dispatch.set(JAVA_INT, GRID_GROUPS + element, (int) along);
            dispatch.set(JAVA_INT, GROUP_SIZE + element, group[axis]);
            if ((double) groups * along > MAX_GROUPS) {
                throw tooLarge(kernel, threads);
            }
            groups *= along;
        }
        long sampled = kernel.checks() == Checks.STANDARD ? kernel.sampling().groupsAtEachEnd(threads, group) : 0;
        long start = System.nanoTime();
        KernelCode sanitized = sampled > 0 ? kernel.sanitized() : kernel.code();
        compileNanos += System.nanoTime() - start;
        if (sanitized.sanitized()) {
            tables.describeForSanitizer(kernel);
        }
        Watchdog.Watch watch = new Watchdog.Watch(dispatch);
        Launch.Context context =
                new Launch.Context(kernel, workers, log, worker, watch, group[0] * group[1] * group[2]);
        workers.watchdog().begin(watch);
        try {
            long head = sample(context, sanitized, 0, Math.min(sampled, groups));
            long tail = Math.max(head, groups - sampled);
            Launch.run(context, kernel.code(), head, tail);
            // The last group is often partly outside the data, and is sampled even if time has run out.
            long last = Math.max(tail, groups - 1);
            Launch.run(context, kernel.code(), sample(context, sanitized, tail, last), last);
            Launch.run(context, sanitized, last, groups);
        } finally {
            workers.watchdog().end(watch);
            if (kernel.host().logs()) {
                log.flush(kernel);
            }
        }
    }

    /** Runs groups as long as the pipeline has time for samples, and returns the first that is left. */
    private static long sample(Launch.Context context, KernelCode sanitized, long first, long end)
            throws BackendFailure {
        Sampling sampling = context.pipeline().sampling();
        long next = first;
        while (next < end && (next == 0 || sampling.hasTime())) {
            long start = System.nanoTime();
            long count = Math.clamp(next - first, 1, end - next);
            Launch.run(context, sanitized, next, next + count);
            sampling.spend(System.nanoTime() - start);
            next += count;
        }
        return next;
    }

    private static void requireShape(CpuPipeline kernel, long[] threads, int[] group) throws BackendFailure {
        if (Math.min(group[0], Math.min(group[1], group[2])) < 1
                || (double) group[0] * group[1] * group[2] > kernel.maxThreadsPerGroup()) {
            throw new BackendFailure("Kernel '" + kernel.name() + "' was given threadgroups of " + group[0] + " x "
                    + group[1] + " x " + group[2] + " threads, but takes from 1 to " + kernel.maxThreadsPerGroup()
                    + ".");
        }
        for (long side : threads) {
            if (side < 0 || side > MAX_GRID_SIDE) {
                throw tooLarge(kernel, threads);
            }
        }
    }

    private static BackendFailure tooLarge(CpuPipeline kernel, long[] threads) {
        return new BackendFailure("Kernel '" + kernel.name() + "' was given a grid of " + threads[0] + " x "
                + threads[1] + " x " + threads[2] + " threads, which is more than the device can number.");
    }
}

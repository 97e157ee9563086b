package io.github.metaljava.portable.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.portable.cuda.bindings.Bindings;
import io.github.metaljava.portable.matrix.Multiplier;
import io.github.metaljava.portable.ptx.Signature;
import io.github.metaljava.portable.ptx.Variant;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Puts one list of commands into a stream. A stream ends each command before it begins the next, which is all that barriers
 * and fences ask for.
 */
final class Execution {
    private static final int MAX_KERNELS_NAMED = 8;

    private final CudaStream stream;
    private final Multiplier multiplier;

    /** The kernels that were launched since the stream last synchronised without an error. */
    private final Set<String> pendingKernels = new LinkedHashSet<>();

    private long deviceNanos;

    /** What a submission does. */
    interface Script {
        void play(Execution execution) throws BackendFailure;
    }

    private Execution(CudaStream stream, Multiplier multiplier) {
        this.stream = stream;
        this.multiplier = multiplier;
    }

    static Outcome run(Script script, CudaContext context, Uploads uploads, Multiplier multiplier) {
        try {
            uploads.flush();
            return context.call(() -> {
                Execution execution = new Execution(context.borrow(), multiplier);
                try {
                    return execution.runAll(script);
                } finally {
                    context.giveBack(execution.stream);
                }
            });
        } catch (BackendFailure e) {
            return new Outcome.Failed(String.valueOf(e.getMessage()), null);
        }
    }

    private Outcome runAll(Script script) {
        Outcome failure = null;
        try {
            script.play(this);
        } catch (BackendFailure e) {
            failure = failureOf(String.valueOf(e.getMessage()));
        } finally {
            // Whatever has failed, no command may outlast the memory that it uses.
            try {
                drain();
            } catch (BackendFailure e) {
                failure = failure != null ? failure : failureOf(String.valueOf(e.getMessage()));
            }
        }
        return failure != null ? failure : new Outcome.Completed(deviceNanos);
    }

    private void drain() throws BackendFailure {
        deviceNanos += stream.drain();
        pendingKernels.clear();
    }

    /** The driver reports a fault late, and does not say whose it was. */
    private Outcome.Failed failureOf(String reason) {
        if (pendingKernels.isEmpty() || !Driver.isFault(reason)) {
            return new Outcome.Failed(reason, null);
        }
        List<String> names = pendingKernels.stream().limit(MAX_KERNELS_NAMED).toList();
        String list = "'" + String.join("', '", names) + (pendingKernels.size() > names.size() ? "' and others" : "'");
        return new Outcome.Failed(
                "The GPU faulted while it had " + (names.size() == 1 ? "kernel " : "the kernels ") + list + " to run. "
                        + reason,
                names.size() == 1 ? names.getFirst() : null);
    }

    void run(Iterable<Command> commands) throws BackendFailure {
        for (Command command : commands) {
            run(command);
        }
    }

    void run(LaunchGraph graph) throws BackendFailure {
        graph.launch(stream.timed());
        pendingKernels.addAll(graph.kernels);
    }

    /** Adds a dispatch to a graph, and returns true, unless its grid or a value takes work at each launch. */
    boolean addTo(LaunchGraph graph, Command.Dispatch dispatch) throws BackendFailure {
        return !(dispatch.launch() instanceof Command.Launch.Indirect) && dispatch(dispatch, graph);
    }

    private void run(Command command) throws BackendFailure {
        switch (command) {
            case Command.Dispatch dispatch -> dispatch(dispatch, null);
            case Command.Copy(var source, var target) ->
                Driver.check(
                        "cuMemcpyDtoDAsync",
                        Bindings.cuMemcpyDtoDAsync_v2(
                                CudaBuffer.address(target),
                                CudaBuffer.address(source),
                                source.length(),
                                stream.timed()));
            case Command.Fill(var target, byte value) ->
                Driver.check(
                        "cuMemsetD8Async",
                        Bindings.cuMemsetD8Async(CudaBuffer.address(target), value, target.length(), stream.timed()));
            case Command.Synchronize(var buffer) -> ((CudaBuffer) buffer).download(stream.timed());
            case Command.Multiply product -> {
                if (!multiplier.isPrepared(product)) {
                    drain();
                }
                dispatch(multiplier.dispatchOf(product), null);
            }
            case Command.BeginCompute _,
                    Command.BeginBlit _,
                    Command.EndEncoding _,
                    Command.Label _,
                    Command.Barrier _,
                    Command.UpdateFence _,
                    Command.WaitForFence _ -> {}
            case Command.CopyTexels _ -> throw new BackendFailure("The cuda device has no textures.");
        }
    }

    private boolean dispatch(Command.Dispatch dispatch, @Nullable LaunchGraph graph) throws BackendFailure {
        int x = Math.toIntExact(dispatch.group().x());
        int y = Math.toIntExact(dispatch.group().y());
        int z = Math.toIntExact(dispatch.group().z());
        Geometry grid = switch (dispatch.launch()) {
            case Command.Launch.Threads(var count) -> new Geometry(count.x(), count.y(), count.z(), x, y, z);
            case Command.Launch.Groups(var count) -> Geometry.ofGroups(count.x(), count.y(), count.z(), x, y, z);
            case Command.Launch.Indirect(var counts) -> {
                long[] groups = read(counts);
                yield Geometry.ofGroups(groups[0], groups[1], groups[2], x, y, z);
            }
        };
        return grid.isEmpty()
                || launch((CudaPipeline) dispatch.pipeline(), grid, new ArgumentTable(dispatch.arguments()), graph);
    }

    /** The size of a launch comes from the host, which therefore waits for the work before an indirect one. */
    private long[] read(Command.Range range) throws BackendFailure {
        MemorySegment counts = Arena.ofAuto().allocate(JAVA_INT, 3);
        Driver.check(
                "cuMemcpyDtoHAsync",
                Bindings.cuMemcpyDtoHAsync_v2(counts, CudaBuffer.address(range), counts.byteSize(), stream.timed()));
        drain();
        return Arrays.stream(counts.toArray(JAVA_INT))
                .mapToLong(Integer::toUnsignedLong)
                .toArray();
    }

    /** Launches into a graph, and returns whether that could be done, or with none into the stream. */
    private boolean launch(CudaPipeline kernel, Geometry grid, ArgumentTable arguments, @Nullable LaunchGraph graph)
            throws BackendFailure {
        grid.requireLegal(kernel);
        Signature signature = kernel.signature();
        Variant variant =
                grid.has(signature.shape()) && arguments.suitFast(signature.slots()) ? Variant.FAST : Variant.GENERAL;
        if (!kernel.isLoaded(variant)) {
            // Compiling is not the device's time.
            drain();
        }
        long function = kernel.function(variant);
        LaunchParameters parameters = stream.parameters();
        parameters.begin(grid);
        int sharedBytes = arguments.pass(kernel, variant, stream);
        MemorySegment staged = parameters.staged();
        if (staged.byteSize() > 0) {
            if (graph != null) {
                return false;
            }

            // The driver has read the host's bytes by the time that this returns, as they are not pinned.
            Driver.check(
                    "cuMemcpyHtoDAsync",
                    Bindings.cuMemcpyHtoDAsync_v2(stream.staging(), staged, staged.byteSize(), stream.handle()));
        }
        grid.split(variant, parameters, (blocks, threads) -> {
            if (graph != null) {
                graph.add(function, blocks, threads, sharedBytes, parameters.pointers());
            } else {
                Driver.check(
                        "cuLaunchKernel",
                        Bindings.cuLaunchKernel(
                                function,
                                blocks[0],
                                blocks[1],
                                blocks[2],
                                threads[0],
                                threads[1],
                                threads[2],
                                sharedBytes,
                                stream.timed(),
                                parameters.pointers(),
                                MemorySegment.NULL));
            }
        });
        (graph != null ? graph.kernels : pendingKernels).add(kernel.name());
        return true;
    }
}

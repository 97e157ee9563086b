package io.github.metaljava;

import io.github.metaljava.internal.commands.FlatCommandList;
import io.github.metaljava.internal.spi.CommandSink;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The bindings of one compute encoder, which a batch has too. They wait here, and reach the command list only with a
 * dispatch that has passed every rule, and only if they have changed.
 */
final class Encoding {
    final Pass pass;
    final DeviceContext context;
    final BufferBinding[] buffers = new BufferBinding[DeviceLimits.TABLE_SIZE];

    private final Launch launch = new Launch();
    private final int[] threadgroupLengths = new int[DeviceLimits.TABLE_SIZE];
    private final int[] sentThreadgroupLengths = new int[DeviceLimits.TABLE_SIZE];
    private final @Nullable Concurrency concurrency;
    private final AccessLog log;
    private @Nullable TextureTables textures;
    private @Nullable ComputePipeline sentPipeline;

    Encoding(Pass pass) {
        Arrays.setAll(buffers, BufferBinding::new);
        this.pass = pass;
        this.context = pass.context;
        this.concurrency = pass.kind == Pass.Kind.CONCURRENT_COMPUTE ? new Concurrency() : null;
        this.log = concurrency != null ? concurrency : AccessLog.SERIAL;
    }

    TextureTables textures() {
        if (textures == null) {
            textures = new TextureTables(context);
        }
        return textures;
    }

    void setThreadgroupLength(int index, int length) {
        threadgroupLengths[index] = length;
    }

    void barrier() {
        pass.record(_ -> {
            if (concurrency != null) {
                concurrency.barrier(pass.sink());
            }
        });
    }

    void dispatch(ComputePipeline pipeline, Grid grid) {
        Kernel kernel = pipeline.kernel;
        BindingRules.checkAll(kernel, buffers);
        if (kernel.usesTextures) {
            textures().check(kernel);
        }
        boolean hasThreadgroupMemory = ThreadgroupRules.checkAll(kernel, threadgroupLengths);
        if (!launch.isSettled(kernel, grid, hasThreadgroupMemory)) {
            launch.unsettle();
            GridRules.resolve(kernel, grid, hasThreadgroupMemory, launch);
            launch.markSettled(kernel, grid, hasThreadgroupMemory);
        }
        for (ExtentRule extent : pipeline.extents) {
            extent.check(context.validator, buffers, launch);
        }
        synchronized (pass.recording) {
            pass.checkUsable();
            Work work = pass.work();
            keep(pipeline, work);
            send(pipeline, work, pass.sink());
        }
    }

    /** Takes hold of all that the dispatch uses. This is its last step that can be refused. */
    private void keep(ComputePipeline pipeline, Work work) {
        if (pipeline != sentPipeline) {
            work.keep(pipeline.owner, pipeline);
        }
        for (Slot slot : pipeline.kernel.usedBuffers) {
            buffers[slot.index].keep(work);
        }
        if (pipeline.kernel.usesTextures) {
            textures().keep(pipeline.kernel, work);
        }
        if (launch.indirect != null) {
            work.use(launch.indirect);
        }
    }

    private void send(ComputePipeline pipeline, Work work, FlatCommandList sink) {
        Kernel kernel = pipeline.kernel;
        if (pipeline != sentPipeline) {
            work.noteKernel(kernel);
            sink.setPipeline(kernel.backend);
            if (sentPipeline != null) {
                clearSurplusThreadgroupMemory(sentPipeline.kernel, kernel, sink);
            }
            sentPipeline = pipeline;
        }

        for (Slot slot : kernel.usedBuffers) {
            buffers[slot.index].send(slot, work, log, sink);
        }
        for (Slot slot : kernel.threadgroups) {
            sendThreadgroupLength(slot.index, threadgroupLengths[slot.index], sink);
        }
        if (kernel.usesTextures) {
            textures().send(kernel, work, log, sink);
        }
        if (launch.indirect != null) {
            log.note(work.use(launch.indirect), launch.indirect.offset, GridRules.INDIRECT_BYTES, false);
        }
        if (concurrency != null) {
            concurrency.beforeDispatch(sink);
        }
        launch.send(sink);
    }

    /** A length left over from another kernel is legal here, and must not count against the device's limit there. */
    private void clearSurplusThreadgroupMemory(Kernel previous, Kernel next, CommandSink sink) {
        for (Slot old : previous.threadgroups) {
            boolean stillUsed = false;
            for (Slot slot : next.threadgroups) {
                stillUsed |= slot.index == old.index;
            }
            if (!stillUsed) {
                sendThreadgroupLength(old.index, 0, sink);
            }
        }
    }

    private void sendThreadgroupLength(int index, int length, CommandSink sink) {
        if (sentThreadgroupLengths[index] != length) {
            sink.setThreadgroupMemory(index, length);
            sentThreadgroupLengths[index] = length;
        }
    }
}

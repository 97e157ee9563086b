package io.github.metaljava.internal.typed;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.model.ArgumentSource;
import io.github.metaljava.internal.model.Bindings;
import io.github.metaljava.internal.model.GridSpec;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.record.CheckedBlits;
import io.github.metaljava.internal.record.ComputeState;
import io.github.metaljava.internal.record.PipelineHandle;
import io.github.metaljava.internal.record.Recording;
import io.github.metaljava.internal.record.SingleDispatch;
import io.github.metaljava.internal.reproducer.ReproducerRecorder;
import io.github.metaljava.internal.schedule.WorkQueue;
import org.jspecify.annotations.Nullable;

/** What is inside a {@code Batch}: a recording with a compute encoder and a blit encoder, which take turns. */
public final class BatchRecorder {
    public final OpenDevice device;
    public final Recording recording;
    public final CheckedBlits blits;
    private final ComputeState compute;

    /** Takes what owns the queue, to name if that is closed. */
    public BatchRecorder(OpenDevice device, WorkQueue queue, Object queueHandle) {
        this.device = device;
        this.recording = new Recording(queue, queueHandle, Thread.currentThread());
        this.compute = new ComputeState(recording.newEncoder(this, Command.BEGIN_COMPUTE));
        this.blits = new CheckedBlits(recording.newEncoder(this, Command.BEGIN_BLIT));

        device.context.registry.watch(this, recording.owner, "Batch");
    }

    /** Dispatches by itself, and waits. */
    public static void run(PipelineHandle pipeline, GridSpec grid, Object[] arguments) {
        run(pipeline, grid, arguments, null);
    }

    static void run(PipelineHandle pipeline, GridSpec grid, Object[] arguments, ArgumentSource @Nullable [] sources) {
        Bindings bound = new Bindings(pipeline.kernel);

        try {
            Binder.bind(pipeline.device, bound, pipeline, arguments, sources);
            SingleDispatch.run(pipeline, bound, grid, ReproducerRecorder.ofFailures(pipeline.device.context));
        } finally {
            bound.closeSpilled();
        }
    }

    public void dispatch(PipelineHandle pipeline, GridSpec grid, Object[] arguments) {
        dispatch(pipeline, grid, arguments, null);
    }

    void dispatch(PipelineHandle pipeline, GridSpec grid, Object[] arguments, ArgumentSource @Nullable [] sources) {
        compute.encoder.checkUsable();
        try {
            Binder.bind(device, compute.bound, pipeline, arguments, sources);
            if (!grid.isEmpty()) {
                compute.dispatch(pipeline, grid);
            }
        } finally {
            compute.bound.closeSpilled();
        }
    }

    /** Returns the recording, if this thread may still add to it. */
    public Recording open() {
        compute.encoder.checkUsable();
        return recording;
    }
}

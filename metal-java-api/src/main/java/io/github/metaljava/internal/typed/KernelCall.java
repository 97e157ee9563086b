package io.github.metaljava.internal.typed;

import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.model.ArgumentSource;
import io.github.metaljava.internal.model.GridSpec;
import io.github.metaljava.internal.record.PipelineHandle;
import java.util.Objects;
import java.util.function.Function;

/** The body of a method that runs a kernel. */
final class KernelCall implements Function<Object[], Object> {
    final PipelineHandle pipeline;
    private final boolean takesBatch;
    private final ArgumentSource[] sources;

    KernelCall(PipelineHandle pipeline, boolean takesBatch, ArgumentSource[] sources) {
        this.pipeline = pipeline;
        this.takesBatch = takesBatch;
        this.sources = sources;
    }

    @Override
    public Object apply(Object[] all) {
        GridSpec grid = (GridSpec) Bridge.ROOT.unwrap(Objects.requireNonNull(all[takesBatch ? 1 : 0], "grid"));

        if (takesBatch) {
            BatchRecorder batch = (BatchRecorder) Bridge.ROOT.unwrap(Objects.requireNonNull(all[0], "batch"));
            batch.dispatch(pipeline, grid, all, sources);
        } else {
            BatchRecorder.run(pipeline, grid, all, sources);
        }
        return pipeline;
    }
}

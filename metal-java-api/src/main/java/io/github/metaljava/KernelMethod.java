package io.github.metaljava;

import io.github.metaljava.internal.layout.ScalarWriter;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One method of a bound interface. Given the call's batch, if it takes one, it returns the frame to fill. */
final class KernelMethod implements Function<@Nullable Object, CallFrame> {
    final ComputePipeline pipeline;
    final Slot[] slots;
    private final boolean takesBatch;

    /** For each kernel parameter: its writer where the method takes a primitive, and otherwise null. */
    private final @Nullable ScalarWriter[] primitives;

    KernelMethod(ComputePipeline pipeline, boolean takesBatch, @Nullable ScalarWriter[] primitives) {
        this.pipeline = pipeline;
        this.slots = pipeline.kernel.slots;
        this.takesBatch = takesBatch;
        this.primitives = primitives;
    }

    @Override
    public CallFrame apply(@Nullable Object first) {
        if (takesBatch) {
            return ((Batch) Objects.requireNonNull(first, "batch")).frame(this);
        }
        Batch own = pipeline.newBatch();
        try {
            return own.frame(this).owning(own);
        } catch (RuntimeException | Error e) {
            own.close();
            throw e;
        }
    }

    ScalarWriter writerAt(int position) {
        return Objects.requireNonNull(primitives[position]);
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.record.PipelineHandle;
import io.github.metaljava.internal.rules.ExtentRule;
import io.github.metaljava.internal.typed.BatchRecorder;
import java.util.List;
import java.util.Objects;

/**
 * A kernel that is ready to run. Any number of threads may share it.
 *
 * <p>{@link #run} runs it once and waits. A {@link Batch} or a {@link ComputeEncoder} records many dispatches for one
 * submission.
 *
 * @see Library#pipeline(String)
 */
public final class ComputePipeline extends DeviceObject {
    final PipelineHandle pipeline;

    ComputePipeline(PipelineHandle pipeline) {
        super(pipeline);
        this.pipeline = pipeline;
    }

    /**
     * Runs the kernel on the device's own queue, and returns when it is done.
     *
     * <p>There is one argument for each of the {@linkplain #signature() signature's} parameters: the buffers by
     * ascending index, then the {@link ThreadgroupMemory}, the textures and the samplers. A read-only buffer parameter
     * also takes a number, a boolean, a primitive array, a record or a list of records, which is written with the
     * kernel's own padding. An empty grid is skipped.
     *
     * {@snippet class=snippets.Running region=run}
     *
     * @param grid the threads to launch
     * @param arguments one for each parameter, in that order
     * @throws ValidationException if the grid or an argument does not fit the kernel
     * @throws DeviceFaultException if the kernel fails
     * @throws WaitInterruptedException if the wait is interrupted
     * @metal {@link Batch#dispatch}
     * @metal {@link Batch#commit()}
     * @metal {@link Submission#await()}
     * @rule argument-count-mismatch value-type-mismatch value-out-of-range value-fields-mismatch buffer-type-invalid
     *     set-bytes-to-writable-argument buffer-over-max-length feature-unsupported element-type-mismatch
     *     struct-layout-mismatch binding-smaller-than-argument device-offset-misaligned constant-offset-misaligned
     *     indirect-resource-not-declared read-only-buffer-written parameter-kind-unsupported extent-invalid
     *     buffer-shorter-than-extent negative-size grid-too-large grid-exceeds-position-type
     *     group-size-missing required-threadgroup-size-mismatch threadgroup-over-device-limit
     *     threadgroup-over-pipeline-limit non-uniform-dispatch-unsupported indirect-offset-misaligned
     *     indirect-buffer-too-small threadgroup-length-over-limit threadgroup-total-over-limit
     *     threadgroup-length-below-element threadgroup-length-not-set texture-or-sampler-index-out-of-range
     *     texture-type-mismatch texture-format-mismatch texture-write-without-usage texture-read-without-usage
     *     texture-read-write-unsupported texture-read-and-written read-before-commit read-before-signal closed-without-commit
     *     managed-access-open mapped-file-shrunk use-after-close wrong-device
     */
    public void run(Grid grid, Object... arguments) {
        BatchRecorder.run(
                pipeline, Objects.requireNonNull(grid, "grid").spec, Objects.requireNonNull(arguments, "arguments"));
    }

    /**
     * Declares how many elements the kernel accesses through a parameter, so that a shorter buffer is refused.
     *
     * @param parameter the name of a buffer or threadgroup parameter in the kernel
     * @param extent an expression, as {@link Extent} describes it
     * @return a new, independent handle on the same kernel, with this one's declarations and the new one
     * @rule extent-invalid use-after-close
     */
    public ComputePipeline withExtent(String parameter, String extent) {
        Objects.requireNonNull(parameter, "parameter");
        ExtentRule rule = new ExtentRule(pipeline.kernel, parameter, Objects.requireNonNull(extent, "extent"), 0, "");
        return new ComputePipeline(pipeline.withExtents(List.of(rule)));
    }

    /**
     * {@return the most threads in one threadgroup of this kernel, which may be below the device's limit}
     *
     * @metal MTLComputePipelineState maxTotalThreadsPerThreadgroup
     */
    public int maxThreadsPerGroup() {
        return pipeline.kernel.maxThreadsPerGroup;
    }

    /**
     * {@return how many threads run in lockstep: 32 on Apple silicon, and from 8 to 64 on other Macs}
     *
     * @metal MTLComputePipelineState threadExecutionWidth
     */
    public int simdWidth() {
        return pipeline.kernel.simdWidth;
    }

    /** {@return what the kernel takes} */
    public KernelSignature signature() {
        return new KernelSignature(pipeline.kernel);
    }
}

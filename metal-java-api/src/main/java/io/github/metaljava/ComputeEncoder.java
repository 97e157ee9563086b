package io.github.metaljava;

import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.model.BufferBinding;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.model.SamplerHandle;
import io.github.metaljava.internal.model.TextureHandle;
import io.github.metaljava.internal.record.ComputeState;
import io.github.metaljava.internal.record.EncoderState;
import io.github.metaljava.internal.record.PipelineHandle;
import io.github.metaljava.internal.rules.BindingRules;
import io.github.metaljava.internal.rules.GridRules;
import io.github.metaljava.internal.rules.TextureRules;
import io.github.metaljava.internal.rules.ThreadgroupRules;
import io.github.metaljava.internal.typed.Values;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Records dispatches as Metal's encoder does. Bindings last across dispatches and pipelines, and each dispatch sees the
 * writes of those before it.
 *
 * <p>Surplus bindings are legal, and a parameter that the kernel never uses needs none. {@link CommandBuffer} has an
 * example.
 *
 * @see CommandBuffer#newComputeEncoder
 */
public final class ComputeEncoder extends CommandEncoder {
    private final ComputeState compute;
    private final OpenDevice device;
    private @Nullable PipelineHandle pipeline;

    ComputeEncoder(OpenDevice device, EncoderState encoder) {
        super(encoder);
        this.compute = new ComputeState(encoder);
        this.device = device;
    }

    /**
     * Chooses the kernel of the dispatches that follow.
     *
     * @param pipeline a pipeline of the same device handle
     * @metal MTLComputeCommandEncoder setComputePipelineState:
     * @rule wrong-device encode-after-end command-buffer-shared-by-threads use-after-close
     */
    public void setPipeline(ComputePipeline pipeline) {
        PipelineHandle next = Objects.requireNonNull(pipeline, "pipeline").pipeline;
        encoder.checkUsable();
        next.checkUsableOn(encoder.context);
        encoder.retain(next);
        this.pipeline = next;
    }

    /**
     * Binds a buffer. Its contents are read when the work runs.
     *
     * @param index the {@code n} of {@code [[buffer(n)]]}, from 0 to 30
     * @param buffer a buffer or view of the same device handle
     * @metal MTLComputeCommandEncoder setBuffer:offset:atIndex:
     * @metal MTLComputeCommandEncoder setBuffers:offsets:withRange: (for neighbouring indices)
     * @rule buffer-index-out-of-range wrong-device encode-after-end command-buffer-shared-by-threads use-after-close
     */
    public void setBuffer(int index, DeviceBuffer buffer) {
        setBuffer(index, buffer, 0);
    }

    /**
     * Binds a buffer from an offset on.
     *
     * @param index the {@code n} of {@code [[buffer(n)]]}, from 0 to 30
     * @param buffer a buffer or view of the same device handle
     * @param offset in bytes, and aligned as the kernel's element type is
     * @metal {@link #setBuffer(int, DeviceBuffer)}
     * @rule {@link #setBuffer(int, DeviceBuffer)} binding-smaller-than-argument negative-size
     */
    public void setBuffer(int index, DeviceBuffer buffer, long offset) {
        BufferView view = Objects.requireNonNull(buffer, "buffer").view;
        encoder.checkUsable();
        BindingRules.checkIndex(index);
        view.checkUsableOn(encoder.context);
        BindingRules.checkOffset(encoder.context, index, view, offset);
        compute.bind(index, BufferBinding.of(view, Math.min(offset, view.byteSize)));
    }

    /**
     * Binds a copy of a few bytes, for a read-only parameter.
     *
     * @param index the {@code n} of {@code [[buffer(n)]]}, from 0 to 30
     * @param bytes from 1 to 4,096 bytes, on the heap or not
     * @metal MTLComputeCommandEncoder setBytes:length:atIndex:
     * @rule buffer-index-out-of-range set-bytes-too-long set-bytes-null-pointer encode-after-end
     *     command-buffer-shared-by-threads use-after-close
     */
    public void setBytes(int index, MemorySegment bytes) {
        Objects.requireNonNull(bytes, "bytes");
        encoder.checkUsable();
        BindingRules.checkIndex(index);
        BindingRules.checkInline(index, bytes);
        compute.bound.buffers[index] = BufferBinding.ofBytes(bytes);
    }

    /**
     * Binds a copy of a Java value, written with the layout that the current pipeline has at that index. It is the way to
     * pass an argument buffer: the buffers that the value's records hold are declared to Metal and kept alive.
     *
     * @param index the {@code n} of a read-only {@code [[buffer(n)]]} of the current pipeline
     * @param value as for {@link ComputePipeline#run}
     * @metal MTLComputeCommandEncoder setBytes:length:atIndex:
     * @metal MTLComputeCommandEncoder useResource:usage: (for a buffer inside a record)
     * @metal MTLBuffer gpuAddress (for a buffer inside a record)
     * @rule buffer-index-out-of-range dispatch-without-pipeline value-type-mismatch value-out-of-range
     *     value-fields-mismatch buffer-type-invalid set-bytes-to-writable-argument buffer-over-max-length
     *     feature-unsupported element-type-mismatch struct-layout-mismatch binding-smaller-than-argument
     *     device-offset-misaligned constant-offset-misaligned indirect-resource-not-declared read-only-buffer-written
     *     wrong-device encode-after-end command-buffer-shared-by-threads use-after-close
     */
    public void setValue(int index, Object value) {
        Objects.requireNonNull(value, "value");
        encoder.checkUsable();
        BindingRules.checkIndex(index);
        try {
            compute.bind(
                    index,
                    Values.write(
                            device,
                            compute.bound,
                            BindingRules.parameterAt(currentPipeline().kernel, index),
                            value,
                            null));
        } finally {
            compute.bound.closeSpilled();
        }
    }

    /**
     * Binds a texture.
     *
     * @param index the {@code n} of {@code [[texture(n)]]}
     * @param texture a texture of the same device handle
     * @metal MTLComputeCommandEncoder setTexture:atIndex:
     * @rule texture-or-sampler-index-out-of-range wrong-device encode-after-end command-buffer-shared-by-threads
     *     use-after-close
     */
    public void setTexture(int index, Texture texture) {
        encoder.checkUsable();
        TextureHandle bound = Objects.requireNonNull(texture, "texture").texture;
        TextureRules.checkTexture(encoder.context, index, bound);
        encoder.change(list -> list.use(bound.resource, bound));
        compute.bound.textures.put(index, bound);
    }

    /**
     * Binds a sampler.
     *
     * @param index the {@code n} of {@code [[sampler(n)]]}, from 0 to 15
     * @param sampler a sampler of the same device handle
     * @metal MTLComputeCommandEncoder setSamplerState:atIndex:
     * @rule {@link #setTexture}
     */
    public void setSampler(int index, Sampler sampler) {
        encoder.checkUsable();
        SamplerHandle bound = Objects.requireNonNull(sampler, "sampler").sampler;
        TextureRules.checkSampler(encoder.context, index, bound);
        encoder.retain(bound);
        compute.bound.samplers.put(index, bound);
    }

    /**
     * Gives each threadgroup memory for a {@code threadgroup} parameter.
     *
     * @param index the {@code n} of {@code [[threadgroup(n)]]}, from 0 to 30
     * @param bytes a multiple of 16, or 0 for none
     * @metal MTLComputeCommandEncoder setThreadgroupMemoryLength:atIndex:
     * @rule threadgroup-index-out-of-range threadgroup-length-not-multiple-of-16 threadgroup-length-over-limit
     *     negative-size encode-after-end command-buffer-shared-by-threads use-after-close
     */
    public void setThreadgroupMemory(int index, long bytes) {
        encoder.checkUsable();
        ThreadgroupRules.checkIndex(index);
        compute.bound.threadgroupLengths[index] = ThreadgroupRules.checkLength(encoder.context, index, bytes, null);
    }

    /**
     * Checks the bindings against the pipeline, and records a dispatch.
     *
     * @param grid the threads to launch, at least one
     * @metal MTLComputeCommandEncoder dispatchThreads:threadsPerThreadgroup: (with {@link Grid#threads(long)})
     * @metal MTLComputeCommandEncoder dispatchThreadgroups:threadsPerThreadgroup: (with {@link Grid#groups(long)}, or
     *     on a GPU that runs only whole groups)
     * @metal MTLComputeCommandEncoder dispatchThreadgroupsWithIndirectBuffer:indirectBufferOffset:threadsPerThreadgroup:
     *     (with {@link Grid#indirect})
     * @rule dispatch-without-pipeline empty-grid buffer-binding-missing set-bytes-to-writable-argument
     *     element-type-mismatch struct-layout-mismatch binding-smaller-than-argument device-offset-misaligned
     *     constant-offset-misaligned indirect-resource-not-declared read-only-buffer-written parameter-kind-unsupported
     *     extent-invalid buffer-shorter-than-extent negative-size grid-too-large grid-exceeds-position-type
     *     group-size-missing
     *     required-threadgroup-size-mismatch threadgroup-over-device-limit threadgroup-over-pipeline-limit
     *     non-uniform-dispatch-unsupported
     *     indirect-offset-misaligned indirect-buffer-too-small threadgroup-total-over-limit
     *     threadgroup-length-below-element threadgroup-length-not-set texture-binding-missing sampler-binding-missing
     *     texture-type-mismatch texture-format-mismatch texture-write-without-usage texture-read-without-usage
     *     texture-read-write-unsupported texture-read-and-written wrong-device encode-after-end
     *     command-buffer-shared-by-threads use-after-close command-buffer-full
     */
    public void dispatch(Grid grid) {
        Objects.requireNonNull(grid, "grid");
        encoder.checkUsable();
        if (grid.spec.isEmpty()) {
            GridRules.refuseEmpty(currentPipeline().kernel, grid.spec);
        } else {
            compute.dispatch(currentPipeline(), grid.spec);
        }
    }

    /**
     * Makes the dispatches that follow wait for those before. Only a concurrent encoder needs it; others ignore it.
     *
     * @metal MTLComputeCommandEncoder memoryBarrierWithScope:
     * @rule encode-after-end command-buffer-shared-by-threads use-after-close command-buffer-full
     */
    public void barrier() {
        compute.barrier();
    }

    private PipelineHandle currentPipeline() {
        if (pipeline == null) {
            throw RuleId.DISPATCH_WITHOUT_PIPELINE.broken("This encoder has no pipeline. Call setPipeline first.");
        }
        return pipeline;
    }
}

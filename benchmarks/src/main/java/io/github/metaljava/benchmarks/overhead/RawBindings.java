package io.github.metaljava.benchmarks.overhead;

import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_commit;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_computeCommandEncoder;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandEncoder_endEncoding;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandQueue_commandBuffer;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_dispatchThreads_threadsPerThreadgroup_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_setBuffer_offset_atIndex_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_setBytes_length_atIndex_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_setComputePipelineState_;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Baseline (b): jextract's bindings, with no check. */
final class RawBindings extends RawWay {
    RawBindings(Scene scene) {
        super(scene);
    }

    @Override
    MemorySegment encode(int dispatches) {
        MemorySegment commands = MTLCommandQueue_commandBuffer(queue);
        MemorySegment encoder = MTLCommandBuffer_computeCommandEncoder(commands);
        MTLComputeCommandEncoder_setComputePipelineState_(encoder, pipeline);
        for (int i = 0, first = 0; i < dispatches; i++, first = scene.after(first)) {
            MTLComputeCommandEncoder_setBuffer_offset_atIndex_(encoder, ring[first], 0, 0);
            MTLComputeCommandEncoder_setBuffer_offset_atIndex_(encoder, ring[first + 1], 0, 1);
            MTLComputeCommandEncoder_setBuffer_offset_atIndex_(encoder, ring[first + 2], 0, 2);
            bias.set(ValueLayout.JAVA_INT, 0, i * scene.step);
            MTLComputeCommandEncoder_setBytes_length_atIndex_(encoder, bias, Integer.BYTES, 3);
            MTLComputeCommandEncoder_dispatchThreads_threadsPerThreadgroup_(encoder, size, size);
        }
        MTLCommandEncoder_endEncoding(encoder);
        MTLCommandBuffer_commit(commands);
        return commands;
    }
}

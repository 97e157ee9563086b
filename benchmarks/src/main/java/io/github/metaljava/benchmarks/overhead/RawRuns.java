package io.github.metaljava.benchmarks.overhead;

import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_commit;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_computeCommandEncoder;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandEncoder_endEncoding;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandQueue_commandBuffer;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_dispatchThreads_threadsPerThreadgroup_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_setBuffers_offsets_withRange_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_setBytes_length_atIndex_;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputeCommandEncoder_setComputePipelineState_;

import io.github.metaljava.apple.bindings.NSRange;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** As {@link RawBindings}, but with one message for the three buffers, as the library sends them. */
final class RawRuns extends RawWay {
    private final MemorySegment buffers = Arena.global().allocate(ValueLayout.ADDRESS, 3);
    private final MemorySegment offsets = Arena.global().allocate(ValueLayout.JAVA_LONG, 3);
    private final MemorySegment range = NSRange.allocate(Arena.global());

    RawRuns(Scene scene) {
        super(scene);
        NSRange.length(range, 3);
    }

    @Override
    MemorySegment encode(int dispatches) {
        MemorySegment commands = MTLCommandQueue_commandBuffer(queue);
        MemorySegment encoder = MTLCommandBuffer_computeCommandEncoder(commands);
        MTLComputeCommandEncoder_setComputePipelineState_(encoder, pipeline);
        for (int i = 0, first = 0; i < dispatches; i++, first = scene.after(first)) {
            for (int index = 0; index < 3; index++) {
                buffers.setAtIndex(ValueLayout.ADDRESS, index, ring[first + index]);
            }
            MTLComputeCommandEncoder_setBuffers_offsets_withRange_(encoder, buffers, offsets, range);
            bias.set(ValueLayout.JAVA_INT, 0, i * scene.step);
            MTLComputeCommandEncoder_setBytes_length_atIndex_(encoder, bias, Integer.BYTES, 3);
            MTLComputeCommandEncoder_dispatchThreads_threadsPerThreadgroup_(encoder, size, size);
        }
        MTLCommandEncoder_endEncoding(encoder);
        MTLCommandBuffer_commit(commands);
        return commands;
    }
}

package io.github.metaljava;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.command.Command;
import org.junit.jupiter.api.Test;

/** On the fake device, a texture of any size takes 1,024 bytes of a heap. */
class PlacedTextureTest {
    @Test
    void aTextureConflictsWithAllThatItTakesInTheHeapAndNoMore() {
        assertTrue(needsBarrierBeforeBufferAt(768));
        assertFalse(needsBarrierBeforeBufferAt(1024));
    }

    @Test
    void oneRunMayUseTwoResourcesThatShareAPlace() {
        try (Bench bench = new Bench(FakeGpu.Mac.APPLE_SILICON, "")) {
            Heap heap = bench.device.newPlacementHeap(4096, Storage.PRIVATE);
            bench.run(
                    "scale",
                    Bench.ONE,
                    heap.allocatorAt(0).newFloats(4),
                    heap.allocatorAt(0).newInts(1));
            assertFalse(bench.gpu.dispatches().isEmpty());
        }
    }

    private static boolean needsBarrierBeforeBufferAt(long offset) {
        try (Bench bench = new Bench(FakeGpu.Mac.APPLE_SILICON, "")) {
            Heap heap = bench.device.newPlacementHeap(4096, Storage.PRIVATE);
            Texture texture = heap.allocatorAt(0).newTexture(TextureDescriptor.of2D(PixelFormat.RGBA8_UNORM, 2, 2));
            DeviceBuffer buffer = heap.allocatorAt(offset).newFloats(1);
            try (ComputeEncoder encoder = bench.commands.newConcurrentComputeEncoder()) {
                encoder.setTexture(0, texture);
                encoder.setBuffer(0, buffer);
                encoder.setPipeline(bench.library.pipeline("write"));
                encoder.dispatch(Bench.ONE);
                encoder.setPipeline(bench.library.pipeline("fill"));
                encoder.dispatch(Bench.ONE);
            }
            bench.commands.commit().await();
            return bench.gpu.log.contains(new Command.Barrier());
        }
    }
}

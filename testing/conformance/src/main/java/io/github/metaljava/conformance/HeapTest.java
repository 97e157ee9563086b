package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.TEXTURES;
import static io.github.metaljava.conformance.Refusals.assertMentions;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Grid;
import io.github.metaljava.Heap;
import io.github.metaljava.HeapFootprint;
import io.github.metaljava.OutOfDeviceMemoryException;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Storage;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Heaps that place their resources themselves. */
@ExtendWith(FreshDevice.class)
@Needs(Capability.HEAPS)
final class HeapTest {
    private static final int BLOCK = 1 << 16;

    /** Gives each buffer other bytes, so that an overlap would show. */
    private static List<DeviceBuffer.OfByte> fill(Heap heap) {
        List<DeviceBuffer.OfByte> buffers = new ArrayList<>();
        assertThrows(OutOfDeviceMemoryException.class, () -> {
            while (buffers.size() <= heap.byteSize() / BLOCK) {
                buffers.add(heap.allocator().bytesOf(Bytes.plus(Bytes.random(BLOCK), buffers.size())));
            }
        });
        return buffers;
    }

    private static void checkBuffersAndReuse(Device device, Storage storage) {
        Heap heap = device.newHeap(4 * device.heapFootprint(BLOCK, storage).byteSize(), storage);
        heap.setLabel("scratch");
        List<DeviceBuffer.OfByte> buffers = fill(heap);
        assertTrue(buffers.size() >= 4, buffers.size() + " buffers");
        assertMentions(
                assertThrows(
                        OutOfDeviceMemoryException.class, () -> heap.allocator().newBytes(BLOCK)),
                "\"scratch\"");
        for (int i = 0; i < buffers.size(); i++) {
            assertSame(storage, buffers.get(i).storage());
            assertArrayEquals(Bytes.plus(Bytes.random(BLOCK), i), Bytes.seenByAKernel(device, buffers.get(i)));
        }
        buffers.get(1).close();
        assertArrayEquals(
                new byte[BLOCK - 1], heap.allocator().newBytes(BLOCK - 1).toArray());
    }

    @Test
    void privateBuffersLieApartUntilTheHeapIsFullAndRoomComesBackZeroed(Device device) {
        checkBuffersAndReuse(device, Storage.PRIVATE);
    }

    @Test
    @Needs(Capability.SHARED_HEAPS)
    void sharedBuffersLieApartUntilTheHeapIsFullAndRoomComesBackZeroed(Device device) {
        checkBuffersAndReuse(device, Storage.SHARED);
    }

    @Test
    @Needs(Capability.TEXTURES)
    void aTextureAndABufferOutliveTheirHeap(Device device) {
        TextureDescriptor descriptor = TextureDescriptor.of2D(PixelFormat.RGBA32_UINT, 5, 3);
        HeapFootprint footprint = device.heapFootprint(descriptor);
        assertTrue(
                footprint.byteSize() >= 5 * 3 * 16 && Long.bitCount(footprint.alignment()) == 1, footprint::toString);
        Heap heap = device.newHeap(footprint.byteSize() + (1 << 20), Storage.PRIVATE);
        byte[] bytes = Bytes.random(5 * 3 * 16);
        Texture texture = Bytes.texture(heap.allocator(), descriptor, bytes);
        DeviceBuffer.OfByte values = heap.allocator().newBytes(bytes.length);
        heap.close();
        assertRefused("use-after-close", heap::allocator);
        TEXTURES.pipeline(device, "read_uint").run(Grid.threads(5, 3), values, texture);
        assertArrayEquals(bytes, values.toArray());
    }

    @Test
    void encodersOnAHeapsBufferRunInOrderWithoutAFence(Device device) {
        Digits digits = Digits.on(device);
        DeviceBuffer.OfInt data =
                device.newHeap(BLOCK, Storage.PRIVATE).allocator().intsOf(1, 2);
        Encoders.runCommands(device, commands -> {
            digits.append(commands, data, 3);
            Encoders.blit(commands, blits -> blits.copy(data.slice(0, 1), data.slice(1, 1)));
            digits.append(commands, data.slice(1, 1), 4);
        });
        assertArrayEquals(new int[] {13, 134}, data.toArray());
    }

    @Test
    void aManagedHeapAnEmptyOneAndAnOffsetAreRefused(Device device) {
        assertRefused("heap-descriptor-unsupported", () -> device.newHeap(BLOCK, Storage.MANAGED));
        assertRefused("buffer-zero-length", () -> device.newHeap(0, Storage.PRIVATE));
        assertRefused(
                "heap-placement-offset-invalid",
                () -> device.newHeap(BLOCK, Storage.PRIVATE).allocatorAt(0));
    }

    @Test
    void aSharedHeapNeedsItsFeatureAndHoldsNoTextures(Device device) {
        boolean supported = device.info().supports(DeviceFeature.SHARED_HEAPS);
        assertRefused(
                supported ? "heap-mode-mismatch" : "heap-descriptor-unsupported",
                () -> device.newHeap(BLOCK, Storage.SHARED)
                        .allocator()
                        .newTexture(TextureDescriptor.of1D(PixelFormat.R8_UINT, 4)));
    }
}

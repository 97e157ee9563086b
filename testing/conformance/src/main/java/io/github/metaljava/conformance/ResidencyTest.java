package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Heap;
import io.github.metaljava.Metal;
import io.github.metaljava.ResidencySet;
import io.github.metaljava.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Residency sets, which change nothing but speed. */
@ExtendWith(FreshDevice.class)
final class ResidencyTest {
    /** macOS unwires idle memory after about a second, and the library renews its request twice as often. */
    private static final Duration PAUSE = Duration.ofMillis(600);

    @Test
    void workIsRightBeforeAndAfterAPauseAndOnceTheSetIsClosed(Device device) throws InterruptedException {
        Digits digits = Digits.on(device);
        DeviceBuffer.OfInt data = device.allocator(Storage.PRIVATE).intsOf(1);
        try (ResidencySet set = device.keepResident(data)) {
            assertEquals(
                    device.info().supports(DeviceFeature.RESIDENCY_SETS)
                            ? device.limits().pageBytes()
                            : 0,
                    set.byteSize());
            digits.append(data, 2);
            Thread.sleep(PAUSE);
            digits.append(data, 3);
        }
        digits.append(data, 4);

        assertEquals(1234, data.get(0));
    }

    @Test
    @Needs(Capability.HEAPS)
    void aMappedFileAndABufferOfAHeapMayBeClosedBeforeTheirSet(Device device, @TempDir Path folder) throws IOException {
        DeviceBuffer.OfByte mapped = device.mapFile(Files.write(folder.resolve("weights"), new byte[] {1, 2, 3}));
        Heap heap = device.newHeap(1 << 16, Storage.PRIVATE);
        DeviceBuffer.OfByte placed = heap.allocator().newBytes(3);
        try (ResidencySet set = device.keepResident(List.of(mapped, placed))) {
            assertEquals(device.info().supports(DeviceFeature.RESIDENCY_SETS), set.byteSize() > heap.byteSize());
            assertArrayEquals(new byte[] {1, 2, 3}, mapped.toArray());
            mapped.close();
            placed.close();
            heap.close();
        }
    }

    @Test
    void aClosedOrForeignBufferIsRefusedAndTheOthersAreNotHeld(Device device) {
        DeviceBuffer good = device.newInts(1);
        DeviceBuffer closed = device.newInts(1);
        closed.close();
        try (Device other = Metal.open(device.info().id())) {
            assertRefused("use-after-close", () -> device.keepResident(good, closed));
            assertRefused("wrong-device", () -> device.keepResident(good, other.newInts(1)));
        }
        good.close();

        assertEquals(0, device.allocatedBytes());
    }
}

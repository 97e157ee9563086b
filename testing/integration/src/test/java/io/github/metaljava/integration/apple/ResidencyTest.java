package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Heap;
import io.github.metaljava.Metal;
import io.github.metaljava.ResidencySet;
import io.github.metaljava.Storage;
import io.github.metaljava.standin.Fault;
import io.github.metaljava.standin.Gpu;
import io.github.metaljava.standin.Profile;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ResidencyTest extends DeviceFixture {
    private static final int PAGE = 1 << 16;

    @BeforeEach
    void leaveRoomForNinePages() {
        standIn.use(Profile.appleSilicon()
                .withPageBytes(PAGE)
                .withGpus(Gpu.appleSilicon().withWorkingSetBytes(12 * PAGE)));
    }

    @Test
    void eachAllocationIsWiredOnceAndUntilTheSetIsClosed() {
        try (Device device = Metal.open("apple")) {
            DeviceBuffer.OfByte own = device.newBytes(2 * PAGE);
            Heap heap = device.newHeap(4 * PAGE, Storage.SHARED);

            ResidencySet set = device.keepResident(
                    own.slice(1, 1),
                    heap.allocator().newBytes(1),
                    own,
                    heap.allocator().newBytes(1));

            assertEquals(6 * PAGE, set.byteSize());
            assertEquals(6 * PAGE, standIn.wiredBytes());
            set.close();
            assertEquals(0, standIn.wiredBytes());
        }
    }

    @Test
    void allHandlesShareThreeQuartersOfTheWorkingSetAndWhatDoesNotFitIsLeftOut() {
        try (Device one = Metal.open("apple");
                Device other = Metal.open("apple")) {
            ResidencySet first = one.keepResident(one.newBytes(5 * PAGE));
            List<DeviceBuffer> more =
                    List.of(other.newBytes(4 * PAGE + 1), other.newBytes(4 * PAGE), other.newBytes(1));

            try (ResidencySet second = other.keepResident(more)) {
                assertEquals(4 * PAGE, second.byteSize());
                assertEquals(9 * PAGE, standIn.wiredBytes());
            }
            first.close();
            assertEquals(9 * PAGE, other.keepResident(more).byteSize());
        }
        assertEquals(0, standIn.wiredBytes());
    }

    @Test
    void aBufferThatIsClosedIsFreedOnlyAfterItHasLeftItsSet() {
        try (Device device = Metal.open("apple")) {
            DeviceBuffer buffer = device.newBytes(PAGE);
            try (ResidencySet _ = device.keepResident(buffer)) {
                buffer.close();
                assertEquals(PAGE, standIn.liveBufferBytes());
            }
            assertEquals(0, standIn.liveBufferBytes());
        }
    }

    @Test
    @Timeout(300)
    void theRequestIsRenewedWhileTheProgramIsIdle() throws InterruptedException {
        try (Device device = Metal.open("apple");
                ResidencySet _ = device.keepResident(device.newBytes(1))) {
            long before = standIn.messageCount("requestResidency");
            while (standIn.messageCount("requestResidency") == before) {
                Thread.sleep(10);
            }
            assertEquals(1, standIn.wiredBytes());
        }
    }

    @Test
    void aSetThatMetalRefusesHoldsNothing() {
        try (Device device = Metal.open("apple")) {
            DeviceBuffer buffer = device.newBytes(9 * PAGE);
            standIn.inject(Fault.NIL_RESIDENCY_SET);

            assertEquals(0, device.keepResident(buffer).byteSize());
            assertEquals(9 * PAGE, device.keepResident(buffer).byteSize());
        }
    }
}

package io.github.metaljava.integration.stress;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.HostAccess;
import io.github.metaljava.Library;
import io.github.metaljava.OutOfDeviceMemoryException;
import io.github.metaljava.Storage;
import io.github.metaljava.ValidationException;
import io.github.metaljava.standin.Fault;
import io.github.metaljava.standin.Gpu;
import io.github.metaljava.standin.Profile;
import io.github.metaljava.standin.StandIn;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(StandInWatch.class)
@Timeout(300)
@Tag("slow")
class AllocationTest {
    private static final long MIB = 1 << 20;
    private static final long TWO_GIB = 1L << 31;

    @ParameterizedTest
    @EnumSource
    void hostAndKernelReachBytesBeyondTwoGibibytes(Target target) {
        try (Device device = target.open()) {
            long size = TWO_GIB + MIB;
            Assumptions.assumeTrue(device.limits().maxBufferBytes() >= size, "This machine has too little memory");
            Library library = Kernels.compile(device);
            ComputePipeline add = library.pipeline("add");
            DeviceBuffer.OfByte bytes = device.newBytes(size);
            DeviceBuffer.OfInt beyond = bytes.asInts().slice(TWO_GIB / 4 + 4, 2);

            bytes.set(size - 1, (byte) 41);
            library.pipeline("increment_at").run(Grid.threads(1), bytes, size - 1);
            beyond.copyFrom(new int[] {1, 2});
            add.run(Grid.threads(2), beyond, 10);
            Kernels.record(device.newQueue(), add, beyond, 100).commit();

            assertEquals(42, bytes.get(size - 1));
            assertArrayEquals(new int[] {111, 112}, beyond.toArray());
            try (HostAccess access = bytes.access()) {
                assertEquals(112, access.segment().get(ValueLayout.JAVA_INT, TWO_GIB + 20));
                assertEquals(0, access.segment().get(ValueLayout.JAVA_INT, 20));
            }
            assertEquals(
                    "array-too-large",
                    assertThrows(ValidationException.class, bytes::toArray)
                            .rule()
                            .id());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPrivateBufferLargerThanOneStagingPieceKeepsItsData(Target target) {
        int[] values = IntStream.range(0, (int) (64 * MIB / 4) + 5).toArray();
        try (Device device = target.open()) {
            assertArrayEquals(
                    values, device.allocator(Storage.PRIVATE).intsOf(values).toArray());
        }
    }

    /** It takes dozens of collections, each of which is slow in a JVM that holds the whole test plan. */
    @Test
    void allocatingNearTheWorkingSetFreesForgottenBuffersFirst() throws Exception {
        long peak = Long.parseLong(ChildJvm.run(List.of("-XX:TieredStopAtLevel=1"), Forgetful.class)
                .strip());

        System.out.printf("2048 MiB forgotten with a working set of 256 MiB: at most %d MiB alive%n", peak / MIB);
        assertTrue(peak <= 256 * MIB, peak + " bytes were alive");
    }

    /** Prints the most bytes that were alive at once. */
    static final class Forgetful {
        public static void main(String[] arguments) {
            StandIn standIn = StandIn.install();
            standIn.use(Profile.appleSilicon().withGpus(Gpu.appleSilicon().withWorkingSetBytes(256 * MIB)));
            long peak = 0;
            try (Device device = Target.APPLE.open()) {
                for (int i = 0; i < 256; i++) {
                    device.newBytes(8 * MIB);
                    peak = Math.max(peak, standIn.liveBufferBytes());
                }
            }
            Eventually.becomes(Map.of(), standIn::liveObjects);
            assertEquals(List.of(), standIn.takeViolations());
            System.out.println(peak);
        }
    }

    @Test
    void anEndlessBatchIsRefusedBeforeItFillsAHeapThatHasRoomForItsLimit() throws Exception {
        assertEquals(
                "command-buffer-full",
                ChildJvm.run(List.of("-Xmx768m"), Endless.class).strip());
    }

    /** Prints the rule that stops it. Every dispatch has other bytes, so each is logged. */
    static final class Endless {
        public static void main(String[] arguments) {
            try (Device device = Target.CPU.open();
                    Batch batch = device.newBatch()) {
                ComputePipeline sum = device.compile(
                                "kernel void sum(device int* a, device int* b, device int* c) { *a = *b + *c; }")
                        .pipeline("sum");
                DeviceBuffer values = device.newInts(3);
                while (true) {
                    batch.dispatch(sum, Grid.threads(1), values.slice(0, 1), values.slice(1, 1), values.slice(2, 1));
                }
            } catch (ValidationException e) {
                System.out.println(e.rule().id());
            }
        }
    }

    @Test
    void buffersThatAreInUseMayExceedTheWorkingSet() {
        StandIn.install().use(Profile.appleSilicon().withGpus(Gpu.appleSilicon().withWorkingSetBytes(4 * MIB)));
        try (Device device = Target.APPLE.open()) {
            List<DeviceBuffer.OfByte> kept =
                    Stream.generate(() -> device.newBytes(MIB)).limit(8).toList();

            assertEquals(8 * MIB, device.allocatedBytes());
            kept.forEach(buffer -> assertEquals(0, buffer.get(MIB - 1)));
        }
    }

    @Test
    void anAllocationThatFailsOnceIsTriedAgain() {
        try (Device device = Target.APPLE.open()) {
            StandIn.install().inject(Fault.NIL_BUFFER);

            assertArrayEquals(new int[] {1, 2}, device.intsOf(1, 2).toArray());
        }
    }

    @Test
    void anAllocationThatKeepsFailingReportsTheSizesAndLeavesTheDeviceUsable() {
        try (Device device = Target.APPLE.open();
                DeviceBuffer.OfByte _ = device.newBytes(100)) {
            StandIn.install().inject(Fault.NIL_BUFFER, Long.MAX_VALUE);

            OutOfDeviceMemoryException failure =
                    assertThrows(OutOfDeviceMemoryException.class, () -> device.newInts(50));

            assertEquals(200, failure.requestedBytes());
            assertEquals(100, failure.allocatedBytes());
            assertEquals(100, device.allocatedBytes());
            StandIn.install().inject(Fault.NIL_BUFFER, 0);
            assertEquals(0, device.newInts(50).get(49));
        }
    }
}

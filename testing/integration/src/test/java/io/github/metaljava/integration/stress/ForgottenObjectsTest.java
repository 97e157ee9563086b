package io.github.metaljava.integration.stress;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Batch;
import io.github.metaljava.CommandQueue;
import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.Library;
import io.github.metaljava.standin.StandIn;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@ExtendWith(StandInWatch.class)
@Timeout(300)
class ForgottenObjectsTest {
    interface Adding {
        void add(Grid grid, DeviceBuffer.OfInt values, int amount);
    }

    /** The stand-in reports a release outside a pool as a violation. */
    @Test
    void theCleanerFreesEveryKindOfObjectWhileItsDeviceStaysOpen() {
        try (Device device = Target.APPLE.open()) {
            // The device's own queue may be made at its first use, and then stays.
            device.newBatch().commit().await();
            Map<String, Long> own = Map.of("MTLCommandQueue", 1L, "MTLCommandBufferDescriptor", 1L, "MTLDevice", 1L);
            Eventually.becomes(own, StandIn.install()::liveObjects);

            List<Object> objects = oneOfEachKind(device);
            assertTrue(StandIn.install()
                    .liveObjects()
                    .keySet()
                    .containsAll(Set.of("MTLBuffer", "MTLLibrary", "MTLComputePipelineState")));
            objects.clear();

            Eventually.becomesOnceCollected(own, StandIn.install()::liveObjects);
            assertEquals(0, device.allocatedBytes());
        }
    }

    @Test
    void theCleanerFreesAForgottenDevice() {
        List<Object> objects = oneOfEachKind(Target.APPLE.open());
        assertNotEquals(Map.of(), StandIn.install().liveObjects());
        objects.clear();

        Eventually.becomesOnceCollected(Map.of(), StandIn.install()::liveObjects);
    }

    @ParameterizedTest
    @EnumSource
    void aViewKeepsItsForgottenParent(Target target) {
        Device device = target.open();
        DeviceBuffer.OfInt view = device.intsOf(1, 2, 3).slice(1, 2);
        device.newBytes(1000);

        Eventually.becomesOnceCollected(12L, device::allocatedBytes);

        assertArrayEquals(new int[] {2, 3}, view.toArray());
        device.close();
    }

    @Test
    void theLeakReportSaysWhereEachForgottenObjectWasMade() throws Exception {
        String output = ChildJvm.run(List.of("-Dmetal.leaks=true"), Leaker.class);

        assertEquals(
                List.of(),
                Leaker.FORGETTERS.stream()
                        .filter(name -> !output.contains(name))
                        .toList(),
                output);
        assertFalse(output.contains("closeBuffer"), output);
    }

    private static List<Object> oneOfEachKind(Device device) {
        Library library = Kernels.compile(device);
        ComputePipeline add = library.pipeline("add");
        CommandQueue queue = device.newQueue();
        Batch batch = device.newBatch();
        batch.dispatch(add, Grid.threads(1), device.newInts(1), new int[2000]);
        ComputeEncoder encoder = queue.newCommandBuffer().newComputeEncoder();
        encoder.setPipeline(add);
        encoder.setBuffer(0, device.newInts(1));
        return new ArrayList<>(List.of(
                device,
                library,
                add.withExtent("values", "1"),
                library.bind(Adding.class),
                batch,
                encoder,
                Kernels.record(queue, add, device.newInts(1), 1),
                Kernels.record(queue, add, device.newInts(1), 1).commit(),
                device.newInts(4).slice(1, 2),
                device.newInts(1).access()));
    }

    /** Forgets objects, and prints what the library says about them. */
    static final class Leaker {
        static final List<String> FORGETTERS =
                List.of("forgetBuffer", "forgetLibrary", "forgetPipeline", "forgetQueue", "forgetDevice");

        public static void main(String[] arguments) {
            ByteArrayOutputStream report = new ByteArrayOutputStream();
            PrintStream errors = System.err;
            System.setErr(new PrintStream(report, true));
            try (Device device = Target.CPU.open();
                    Library library = Kernels.compile(device)) {
                closeBuffer(device);
                forgetBuffer(device);
                forgetLibrary(device);
                forgetPipeline(library);
                forgetQueue(device);
                forgetDevice();
                Eventually.becomesOnceCollected(true, () -> FORGETTERS.stream().allMatch(report.toString()::contains));
            } finally {
                System.setErr(errors);
                System.out.println(report);
            }
        }

        static void closeBuffer(Device device) {
            device.newInts(1).close();
        }

        static void forgetBuffer(Device device) {
            device.newInts(1);
        }

        static void forgetLibrary(Device device) {
            Kernels.compile(device);
        }

        static void forgetPipeline(Library library) {
            library.pipeline("add");
        }

        static void forgetQueue(Device device) {
            device.newQueue();
        }

        static void forgetDevice() {
            Target.CPU.open();
        }
    }
}

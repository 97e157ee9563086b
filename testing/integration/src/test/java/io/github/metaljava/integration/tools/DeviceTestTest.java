package io.github.metaljava.integration.tools;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.NoDeviceException;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Storage;
import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.ValidationException;
import io.github.metaljava.junit.DeviceTest;
import io.github.metaljava.standin.StandIn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** The JUnit extension, watched from outside while it runs the classes below. */
class DeviceTestTest {
    private static final List<Device> HANDED_OUT = new ArrayList<>();

    @BeforeEach
    void twoDevices() {
        StandIn.whyUnavailable().ifPresent(Assumptions::abort);
        Assumptions.assumeTrue(
                Metal.devices().stream().noneMatch(device -> device.id().startsWith("cuda")));
        StandIn.install().reset();
        HANDED_OUT.clear();
    }

    private static TestExecutionSummary run(String method) {
        SummaryGeneratingListener listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectMethod(Examples.class, method, Device.class))
                                .build(),
                        listener);
        return listener.getSummary();
    }

    private static Throwable failureOf(String method) {
        return run(method).getFailures().getFirst().getException();
    }

    private static List<String> ids() {
        return HANDED_OUT.stream().map(device -> device.info().id()).toList();
    }

    @Test
    void aTestRunsOnEachDeviceWhichIsThenClosed() {
        assertEquals(2, run("tidy").getTestsSucceededCount());

        assertEquals(List.of("apple", "cpu"), ids());
        HANDED_OUT.forEach(device -> assertThrows(ValidationException.class, () -> device.newFloats(1)));
    }

    @Test
    void thePropertyAndTheAnnotationNarrowTheDevices() {
        run("onlyCpu");
        System.setProperty("metal.device", "apple");
        try {
            run("tidy");
            assertEquals(1, run("onlyCpu").getContainersSkippedCount());
            System.setProperty("metal.device", "apple:7");
            assertInstanceOf(NoDeviceException.class, failureOf("tidy").getCause());
        } finally {
            System.clearProperty("metal.device");
        }

        assertEquals(List.of("cpu", "apple"), ids());
    }

    @Test
    void theCpuDeviceChecksEveryThread() {
        TestExecutionSummary summary = run("racy");

        assertEquals(1, summary.getTestsFailedCount());
        assertTrue(summary.getFailures().getFirst().getException().getMessage().contains("has a race on"));
    }

    @Test
    void aMisspeltDeviceFails() {
        assertTrue(failureOf("misspelt").getCause().getMessage().contains("'gpu'"));
    }

    @Test
    void aLeakFailsWithWhereItWasMade() {
        TestExecutionSummary summary = run("leaky");

        assertEquals(2, summary.getTestsFailedCount());
        String message = summary.getFailures().getFirst().getException().getMessage();
        assertTrue(message.contains("3 x DeviceBuffer made at " + Examples.class.getName() + ".leaky("), message);
        assertTrue(message.contains("1 x Texture"), message);
        assertEquals(Map.of(), StandIn.install().liveObjects());
    }

    @Test
    void whatTheCleanerHasFreedIsALeakToo() {
        assertTrue(failureOf("forgetful").getMessage().contains("1 x DeviceBuffer"));
    }

    @Test
    void leaksCanBeAllowedAndNeverHideAFailure() {
        assertEquals(1, run("careless").getTestsSucceededCount());
        Throwable failure = failureOf("failing");
        assertEquals("its own", failure.getMessage());
        assertEquals(0, failure.getSuppressed().length);
    }

    static class Examples {
        private DeviceBuffer.OfFloat fixture;

        @BeforeEach
        void allocate(Device device) {
            HANDED_OUT.add(device);
            fixture = device.allocator(Storage.PRIVATE).floatsOf(1, 2);
        }

        @AfterEach
        void free() {
            fixture.close();
        }

        /** The race lies beyond the sample that the standard checks take. */
        @DeviceTest
        void racy(Device device) {
            try (DeviceBuffer out = device.newInts(1)) {
                device.compile("""
                                kernel void k(device int* out, uint i [[thread_position_in_grid]]) {
                                    if (i / 64 == 500) out[0] += 1;
                                }""").pipeline("k").run(Grid.threads(64_000), out);
            }
        }

        @DeviceTest
        void tidy(Device device) {
            device.compile("kernel void k(device float* x, constant float* y) { x[1] = y[1999] + 5; }")
                    .pipeline("k")
                    .run(Grid.threads(1), fixture.slice(0, 2), new float[2000]);
            assertEquals(5, fixture.get(1));
        }

        @DeviceTest(devices = {"cpu", "cuda"})
        void onlyCpu(Device device) {
            assertEquals("cpu", device.info().id());
        }

        @DeviceTest(devices = "gpu")
        void misspelt(Device device) {
            fail("This must not run");
        }

        @DeviceTest
        void leaky(Device device) {
            for (int i = 0; i < 3; i++) {
                device.newInts(4);
            }
            device.newTexture(TextureDescriptor.of1D(PixelFormat.R8_UINT, 4));
        }

        @DeviceTest(devices = "cpu")
        @Timeout(120)
        void forgetful(Device device) throws InterruptedException {
            long before = device.allocatedBytes();
            device.newInts(4);
            while (device.allocatedBytes() > before) {
                System.gc();
                Thread.sleep(10);
            }
        }

        @DeviceTest(devices = "cpu", failOnLeak = false)
        void careless(Device device) {
            device.newInts(4);
        }

        @DeviceTest(devices = "cpu")
        void failing(Device device) {
            device.newInts(4);
            fail("its own");
        }
    }
}

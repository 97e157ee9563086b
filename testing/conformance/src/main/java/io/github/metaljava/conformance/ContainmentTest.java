package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.Capture;
import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.ValidationException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Isolation, MPSGraph packages and captures, as far as they need nothing that Apple's tools have built. */
@ExtendWith(FreshDevice.class)
final class ContainmentTest {
    private static final CompileOptions ANSWER = CompileOptions.defaults().withMacro("ANSWER", 42);

    @Test
    void anIsolatedCompileGivesAKernelThatRuns(Device device) {
        assertEquals(42, Answers.run(device, device.compile(Answers.KERNEL, ANSWER.withIsolation())));
    }

    @Test
    void anEmptyPackageIsRefusedWithTheCause(Device device, @TempDir Path folder) {
        assertRefused(
                device.info().supports(DeviceFeature.GRAPHS) ? "graph-package-invalid" : "feature-unsupported",
                () -> device.loadGraph(folder, List.of()),
                "MPSGraph package");
    }

    @Test
    @Needs(Capability.CAPTURE)
    void aCaptureWritesATraceUnlessTheProcessWasNotStartedForIt(Device device, @TempDir Path folder) {
        Path trace = folder.resolve("answer.gputrace");
        try (Capture _ = device.capture(trace)) {
            assertRefused("capture-already-running", () -> device.capture(folder.resolve("other.gputrace")));
            assertEquals(42, Answers.run(device, device.compile(Answers.KERNEL, ANSWER)));
        } catch (ValidationException e) {
            assertEquals("capture-not-enabled", e.rule().id(), e::getMessage);
        }
        assertEquals("1".equals(System.getenv("MTL_CAPTURE_ENABLED")), Files.exists(trace));
    }
}

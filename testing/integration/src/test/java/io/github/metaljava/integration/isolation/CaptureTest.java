package io.github.metaljava.integration.isolation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.Capture;
import io.github.metaljava.Device;
import io.github.metaljava.Metal;
import io.github.metaljava.ValidationException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The stand-in's trace holds the number of command buffers that it saw. */
class CaptureTest extends OnStandIn {
    @TempDir
    Path root;

    private static void assertRefused(String rule, Device device, Path trace, String cause) {
        ValidationException e = assertThrows(ValidationException.class, () -> device.capture(trace));
        assertEquals(rule, e.rule().id(), e.getMessage());
        assertMentions(e.getMessage(), cause);
    }

    private static String commandBuffersIn(Path trace) throws IOException {
        return Files.readString(trace.resolve("command-buffers"));
    }

    @Test
    void aCaptureHoldsTheWorkOfItsBlockAndIsCompleteWhenItHasClosed() throws IOException {
        standIn.enableCapture();
        Path first = root.resolve("first run.gputrace");
        Path second = root.resolve("second.gputrace");
        try (Device device = Metal.open("apple")) {
            assertRunsAKernel(device);
            Capture capture = device.capture(first);
            try (capture) {
                assertRunsAKernel(device);
                assertRunsAKernel(device);
            }
            assertEquals("2", commandBuffersIn(first));

            Capture unclosed = device.capture(second);
            capture.close();
            assertRunsAKernel(device);
            assertMentions(unclosed.toString(), "second.gputrace");
        }
        assertEquals("1", commandBuffersIn(second));
    }

    @Test
    void missingFoldersAreMadeButNotBelowAFile() throws IOException {
        standIn.enableCapture();
        Path trace = root.resolve("traces/today/a.gputrace");
        Path file = Files.createFile(root.resolve("file"));
        try (Device device = Metal.open("apple")) {
            assertRefused("capture-output-invalid", device, file.resolve("today/a.gputrace"), file + " is no folder");
            device.capture(trace).close();
        }
        assertEquals("0", commandBuffersIn(trace));
    }

    @Test
    void withoutTheVariableTheErrorNamesIt() {
        try (Device device = Metal.open("apple")) {
            assertRefused("capture-not-enabled", device, root.resolve("a.gputrace"), "MTL_CAPTURE_ENABLED=1");
            assertFalse(Files.exists(root.resolve("a.gputrace")));
        }
    }

    @Test
    void aPathThatCannotBeUsedIsRefusedAndLeftAlone() throws IOException {
        standIn.enableCapture();
        Path old = Files.writeString(root.resolve("old.gputrace"), "precious");
        Path link = Files.createSymbolicLink(root.resolve("link.gputrace"), root.resolve("absent"));
        try (Device device = Metal.open("apple")) {
            assertRefused("capture-output-invalid", device, old, "exists already");
            assertRefused("capture-output-invalid", device, link, "exists already");
            assertRefused(
                    "capture-output-invalid", device, root.resolve("x".repeat(300) + ".gputrace"), "Metal refused");
        }
        assertEquals("precious", Files.readString(old));
    }

    @Test
    void aSecondCaptureIsRefusedOnAnyHandleAndTheFirstGoesOn() throws IOException {
        standIn.enableCapture();
        Path trace = root.resolve("a.gputrace");
        try (Device device = Metal.open("apple");
                Device other = Metal.open("apple");
                Capture _ = device.capture(trace)) {
            assertRefused("capture-already-running", device, trace, "running already");
            assertRefused("capture-already-running", other, root.resolve("b.gputrace"), "running already");
            assertRunsAKernel(device);
        }
        assertEquals("1", commandBuffersIn(trace));
    }

    @Test
    void theCpuDeviceSaysThatItCannotCapture() {
        try (Device device = Metal.open("cpu")) {
            assertRefused("feature-unsupported", device, root.resolve("a.gputrace"), "DeviceFeature.CAPTURE");
        }
    }
}

package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.CompileException;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Metal;
import io.github.metaljava.standin.Profile;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class KernelLoggingTest extends DeviceFixture {
    private static final String SOURCE = """
            #include <metal_stdlib>
            #include <metal_logging>
            using namespace metal;
            constant os_log mine("example", "test");
            kernel void talk(device int* out) {
                out[0] = 42;
                os_log_default.log("the answer is %d", out[0]);
                mine.log_error("and half is %f", out[0] / 2.0f);
                metal::os_log local("example", "test");
                local.log_debug("done");
            }
            """;

    /** Runs the kernel from two compiles, and returns what came on standard error. */
    private static String printed() {
        PrintStream usual = System.err;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setErr(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try (Device device = Metal.open("apple")) {
            for (int i = 0; i < 2; i++) {
                DeviceBuffer.OfInt out = device.newInts(1);
                device.compile(SOURCE).pipeline("talk").run(ONE, out);
                assertEquals(42, out.get(0));
            }
        } finally {
            System.setErr(usual);
        }
        return printed.toString(StandardCharsets.UTF_8);
    }

    @Test
    void messagesReachStandardErrorWithNoSetup() {
        assertMentions(printed(), "the answer is 42", "and half is 21");
        assertEquals(List.of(), warnings);
    }

    @Test
    void theUsersOwnSettingsStay() {
        standIn.setVariable("MTL_LOG_TO_STDERR", "0");
        assertEquals("", printed());
    }

    private static Stream<Arguments> silentMacs() {
        return Stream.of(
                Arguments.of(Profile.appleSilicon().withMacOs(13), "macOS 15"),
                Arguments.of(Profile.appleSilicon().withMacOs(14), "macOS 15"),
                Arguments.of(Profile.paravirtual().withMacOs(15), "virtual machine"),
                Arguments.of(Profile.intelOrAmd().withMacOs(15), "Apple silicon"));
    }

    @ParameterizedTest
    @MethodSource("silentMacs")
    void elsewhereTheKernelRunsAndOneWarningSaysWhyItIsSilent(Profile mac, String reason) {
        standIn.use(mac);
        assertEquals("", printed());
        assertOneWarning("os_log", reason);
    }

    @Test
    void aProcessThatCapturesGoesWithout() {
        standIn.setVariable("MTL_CAPTURE_ENABLED", "1");
        assertEquals("", printed());
        assertOneWarning("os_log", "MTL_CAPTURE_ENABLED");
    }

    @Test
    void anErrorBesideTheLoggingKeepsItsLineOnAnOlderMac() {
        standIn.use(Profile.appleSilicon().withMacOs(14));
        try (Device device = Metal.open("apple")) {
            CompileException e = assertThrows(
                    CompileException.class, () -> device.compile(SOURCE.replace("out[0] = 42", "out[0] = absent")));

            assertEquals(
                    List.of(6),
                    e.diagnostics().stream().map(error -> error.line()).toList());
        }
    }

    @Test
    void aSourceThatBringsItsOwnOsLogKeepsIt() {
        standIn.use(Profile.appleSilicon().withMacOs(14));
        try (Device device = Metal.open("apple")) {
            DeviceBuffer.OfInt out = device.newInts(1);
            device.compile("struct os_log { int value; }; kernel void k(device int* out) { *out = os_log{5}.value; }")
                    .pipeline("k")
                    .run(ONE, out);

            assertEquals(5, out.get(0));
        }
    }
}

package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Refusals.assertMentions;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.CompileDiagnostic;
import io.github.metaljava.CompileException;
import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What a compile says. */
@ExtendWith(FreshDevice.class)
final class DiagnosticsTest {
    private static List<String> places(CompileException failure) {
        return failure.diagnostics().stream()
                .filter(CompileDiagnostic::isError)
                .map(error -> error.file() + ":" + error.line())
                .toList();
    }

    private static CompileException failureOf(Device device, String parameters, String body) {
        return assertThrows(
                CompileException.class,
                () -> device.compile("kernel void broken(" + parameters + ") {\n" + body + "\n}\n"));
    }

    @Test
    void anErrorHasItsLineAndColumnWhateverMacrosWereGiven(Device device) {
        CompileOptions options = CompileOptions.defaults().withMacro("ONE", 1).withMacro("TWO", 2);
        CompileException failure = assertThrows(CompileException.class, () -> device.compile(Answers.KERNEL, options));
        assertEquals(List.of("program_source:2"), places(failure));
        CompileDiagnostic error = failure.diagnostics().getFirst();
        assertEquals("    result[0] = ".length() + 1, error.column());
        assertTrue(error.message().contains("ANSWER"), error::message);
        assertFalse(failure.isCompilerFailure());
    }

    @Test
    void errorsInAndAfterAHeaderPointAtTheUsersFilesAndLines(Device device, @TempDir Path folder) throws IOException {
        Path header = Answers.write(folder, "own.h", "#pragma once\r\n\r\nconstant int A = first_mistake;\r\n");
        Answers.write(folder, "skipped.h", "\n\n\n\n\n");
        Path file = Answers.write(folder, "own.metal", """
                #include <metal_stdlib>
                #include "own.h"
                #ifdef NEVER
                #include "skipped.h"
                #endif
                constant int B = second_mistake;
                """);
        CompileException failure = assertThrows(CompileException.class, () -> device.compile(file));
        assertEquals(List.of(header + ":3", file + ":6"), places(failure));
        assertMentions(failure, "first_mistake", "second_mistake");
    }

    @Test
    void anArraySizedAtRunTimeGetsAHint(Device device) {
        CompileException failure = failureOf(
                device,
                "device int* data [[buffer(0)]], constant int& n [[buffer(1)]]",
                "int scratch[n]; scratch[data[0]] = 1; data[1] = scratch[data[2]];");
        assertMentions(failure, "Hint:", "buffer", "function constant");
    }

    @Test
    void aDoubleGetsAHint(Device device) {
        assertMentions(failureOf(device, "device double* data [[buffer(0)]]", "data[0] *= 2;"), "Hint:", "Use float");
    }

    @Test
    void sizeofOnABufferPointerGetsAHint(Device device) {
        CompileException failure = failureOf(
                device,
                "device int* data [[buffer(0)]]",
                "int copy[sizeof(data) / sizeof(int) + data[0]]; copy[data[1]] = 1; data[2] = copy[data[3]];");
        assertMentions(failure, "sizeof(data)", "length");
    }

    @Test
    void aCleanSourceHasNoWarnings(Device device) {
        assertEquals(
                List.of(),
                device.compile("kernel void k(device int* p) { *p = 1; }").warnings());
    }

    @Test
    void aKeywordAsANameGetsAHint(Device device) {
        assertMentions(failureOf(device, "", "int thread = 0;"), "Hint: 'thread' is a keyword");
        assertFalse(failureOf(device, "", "thread int* p = absent; // int thread = 0;")
                .getMessage()
                .contains("Hint:"));
    }

    @Test
    void aFunctionThatMslLacksGetsAHint(Device device) {
        assertMentions(failureOf(device, "device float* p", "*p = erf(*p);"), "Hint: MSL has no erf", "approximation");
        assertMentions(failureOf(device, "", "printf(1);"), "Hint: MSL has no printf", "os_log");
    }

    @Test
    void anAmbiguousCallGetsAHint(Device device) {
        String source = """
                #include <metal_stdlib>
                kernel void k(device float* p) { *p = metal::clamp(*p, -1, 1); }""";
        assertMentions(assertThrows(CompileException.class, () -> device.compile(source)), "Hint:", "one type");
    }

    /** It can crash the process's compiler service (tinygrad/tinygrad, pull request 11983), which later tests need. */
    @Test
    void tooMuchStaticThreadgroupMemoryIsACompileException(Device device) {
        int count = device.limits().maxThreadgroupMemoryBytes() / 4 + 4;
        String source = """
                #include <metal_stdlib>
                kernel void greedy(device int* data [[buffer(0)]], uint i [[thread_position_in_grid]]) {
                    threadgroup int scratch[%s];
                    scratch[data[i]] = i;
                    metal::threadgroup_barrier(metal::mem_flags::mem_threadgroup);
                    data[i] = scratch[i];
                }
                """.formatted(count);
        CompileOptions isolated = CompileOptions.defaults().withIsolation();
        assertThrows(
                CompileException.class, () -> device.compile(source, isolated).pipeline("greedy"));
    }

    @Test
    void theDeviceStillCompilesAfterAFailure(Device device) {
        assertThrows(CompileException.class, () -> device.compile(Answers.KERNEL));
        assertEquals(42, Answers.run(device, device.compileResource(Kernels.resource("with-header.metal"))));
    }
}

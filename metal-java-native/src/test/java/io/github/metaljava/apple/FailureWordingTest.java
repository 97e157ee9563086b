package io.github.metaljava.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.apple.objc.NsError;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailureWordingTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SOURCE   | MTLLibraryErrorDomain | 3 | program_source:3:5: error: use of undeclared identifier y
            SOURCE   | MTLLibraryErrorDomain | 3 | a.metal:1:2: error: internal error XPC_ERROR
            SOURCE   | AGXMetalG14G          | 2 | Threadgroup memory size (36864) exceeds the maximum threadgroup memory allowed (32768)
            COMPILER | MTLLibraryErrorDomain | 3 | Compiler encountered an internal error
            COMPILER | CompilerError         | 2 | Compiler failed with XPC_ERROR_CONNECTION_INTERRUPTED
            COMPILER | MTLLibraryErrorDomain | 3 | Unable to reach MTLCompilerService
            COMPILER | MTLLibraryErrorDomain | 2 | Something else
            COMPILER | CompilerError         | 2 | Compilation failed
            SOURCE   | MTLLibraryErrorDomain | 3 | Compilation failed: Undefined symbol(s) for architecture air64
            """)
    void theCulpritOfAFailedCompileIsToldFromMetalsError(Culprit culprit, String domain, long code, String words) {
        CompileFailure failure = CompileFailures.of("the library", new NsError(domain, code, words));
        assertEquals(culprit, failure.culprit());
        assertEquals(words, failure.getMessage());
    }

    @Test
    void aFunctionThatTheGpuLacksGetsAHint() {
        String words = "SC compilation failure\nThere is a call to an undefined label";
        CompileFailure failure = CompileFailures.of("the pipeline", new NsError("CompilerError", 1, words));
        assertEquals(Culprit.SOURCE, failure.culprit());
        assertTrue(failure.getMessage().startsWith(words + "\nHint: "), failure::getMessage);
    }

    /** ml-explore/mlx-lm, issue 697. */
    @Test
    void aVersionOfMslThatTheCompilerLacksIsNotBlamedOnTheSource() {
        String words = "error: invalid value 'metal4.0' in '-std=metal4.0'";
        CompileFailure failure = CompileFailures.of("the library", new NsError("MTLLibraryErrorDomain", 3, words));
        assertEquals(Culprit.COMPILER, failure.culprit());
        assertTrue(
                failure.getMessage().matches("(?s)\\Q" + words + "\\E\nHint: .*withLanguageVersion.*"),
                failure::getMessage);

        String quoted = "program_source:1:2: error: " + words;
        failure = CompileFailures.of("the library", new NsError("MTLLibraryErrorDomain", 3, quoted));
        assertEquals(Culprit.SOURCE, failure.culprit());
        assertEquals(quoted, failure.getMessage());
    }

    @Test
    void aFailureWithNoErrorIsTheCompilers() {
        CompileFailure failure = CompileFailures.of("the library", null);
        assertEquals(Culprit.COMPILER, failure.culprit());
        assertEquals("Metal could not make the library, and gave no reason.", failure.getMessage());
    }

    @Test
    void aCodeOfAnotherDomainIsNotTakenForACommandBufferError() {
        assertEquals(
                "The GPU could not finish the work. Metal says: No such file (NSPOSIXErrorDomain, code 2).",
                GpuFaults.explain(new NsError("NSPOSIXErrorDomain", 2, "No such file")));
    }

    @Test
    void aFaultWithNoErrorIsStillReported() {
        assertEquals("The GPU could not finish the work. Metal gave no reason.", GpuFaults.explain(null));
    }
}

package io.github.metaljava.integration.isolation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.CompileException;
import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.Metal;
import io.github.metaljava.WaitInterruptedException;
import io.github.metaljava.standin.Defect;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Compilers that hang or fail with no helper in between. */
class TimeLimitTest extends OnStandIn {
    private static final CompileOptions HASTY = CompileOptions.defaults().withTimeLimit(Duration.ofMillis(300));

    @Test
    void aHangIsAbandonedAndWhatComesOfItIsFreedAfterTheDeviceHasClosed() throws InterruptedException {
        standIn.addDefect(Defect.LIBRARY_HANG, TRIGGER);
        try (Device device = Metal.open("apple")) {
            CompileException e = assertThrows(CompileException.class, () -> device.compile(CURSED, HASTY));

            assertTrue(e.isCompilerFailure());
            assertMentions(e.getMessage(), "time limit of 0.3 s", "abandoned");
            assertRunsAKernel(device);
        }
        assertFreedOnceTheCallReturns("MTLDevice");
    }

    @Test
    void anInterruptAbandonsAPipelineWhoseLibraryThenOutlivesItsClosing() throws InterruptedException {
        standIn.addDefect(Defect.PIPELINE_HANG, TRIGGER);
        try (Device device = Metal.open("apple")) {
            Library library = device.compile(CURSED, HASTY.withTimeLimit(ChronoUnit.FOREVER.getDuration()));
            FutureTask<?> build = new FutureTask<>(() -> library.pipeline("scale", Map.of("factor", 2)));
            Thread caller = Thread.ofPlatform().start(build);
            eventually(() -> standIn.hangingCalls() == 1);

            caller.interrupt();

            assertInstanceOf(
                    WaitInterruptedException.class,
                    assertThrows(ExecutionException.class, build::get).getCause());
        }
        assertFreedOnceTheCallReturns("MTLLibrary");
    }

    private void assertFreedOnceTheCallReturns(String inUse) throws InterruptedException {
        eventually(() -> standIn.hangingCalls() == 1);
        assertTrue(standIn.liveObjects().containsKey(inUse));
        standIn.removeDefects();
        eventually(() -> standIn.liveObjects().isEmpty());
    }

    @Test
    void aCrashOfTheCompilerServiceIsToldFromAMistakeAndSaysWhatToDoNext() {
        standIn.addDefect(Defect.PIPELINE_INTERNAL_ERROR, TRIGGER);
        try (Device device = Metal.open("apple")) {
            Library library = device.compile(CURSED);

            CompileException e =
                    assertThrows(CompileException.class, () -> library.pipeline("scale", Map.of("factor", 2)));

            assertTrue(e.isCompilerFailure());
            assertMentions(e.getMessage(), "internal error", "-Dmetal.reproducers=FOLDER", "metal-java reduce FILE");
            assertFalse(assertThrows(CompileException.class, () -> device.compile("internal error;"))
                    .isCompilerFailure());
        }
    }

    @Test
    void theTimeLimitEndsClang() throws InterruptedException {
        // Each macro doubles the work of the one before it, and expands to nothing.
        StringBuilder endless = new StringBuilder("#define M0()\n");
        for (int i = 1; i <= 60; i++) {
            endless.append("#define M%d() M%d() M%2$d()\n".formatted(i, i - 1));
        }
        try (Device device = Metal.open("cpu")) {
            assertRunsAKernel(device);

            CompileException e = assertThrows(CompileException.class, () -> device.compile(endless + "M60()", HASTY));

            assertTrue(e.isCompilerFailure());
            assertMentions(e.getMessage(), "time limit of 0.3 s");
            eventually(() -> helpers().isEmpty());
        }
    }

    @Test
    void aCrashOfClangIsACompilerFailureAndNeedsNoHelper() {
        try (Device device = Metal.open("cpu")) {
            CompileException e =
                    assertThrows(CompileException.class, () -> device.compile("#pragma clang __debug crash", ISOLATED));

            assertTrue(e.isCompilerFailure(), e.getMessage());
            assertMentions(e.getMessage(), "clang failed", "(SIG");
            assertEquals(
                    e.getMessage(),
                    assertThrows(CompileException.class, () -> device.compile("#pragma clang __debug crash"))
                            .getMessage());
            assertScales(device, device.compile(SOUND, ISOLATED), 2);
            assertEquals(List.of(), helpers());
        }
    }
}

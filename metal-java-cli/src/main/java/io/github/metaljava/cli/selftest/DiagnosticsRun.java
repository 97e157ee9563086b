package io.github.metaljava.cli.selftest;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFaultException;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Grid;
import io.github.metaljava.Library;
import io.github.metaljava.Metal;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tests, in a child, what Metal does only if it was asked to before the process made its first device. */
final class DiagnosticsRun {
    /** Each stray access is a read within the page of its buffer, so it is harmless if nothing catches it. */
    private static final String STRAYS = """
            kernel void stay(device int* data) { data[1] = data[0]; }
            kernel void stray(device int* data) { data[1] = data[data[0]]; }
            """;

    private static final String TALKS = """
            #include <metal_stdlib>
            #include <metal_logging>
            kernel void talk(device int* data) {
                data[0] += 1;
                metal::os_log_default.log("a kernel says %d", data[0]);
            }
            """;

    private static final int PAST_THE_END = 256;
    private static final Duration LOG_TIMEOUT = Duration.ofSeconds(10);

    private interface Check {
        void run() throws IOException, InterruptedException;
    }

    private final Journal journal;
    private final Set<String> skipped;

    DiagnosticsRun(Journal journal, Set<String> skipped) {
        this.journal = journal;
        this.skipped = skipped;
    }

    void shaderValidation(String id) {
        System.setProperty("metal.checks", "thorough");
        try (Device device = Metal.open(id)) {
            check("aStrayAccessIsAnExceptionAndTheNextSubmissionSucceeds", () -> {
                ComputePipeline stray = device.compile(STRAYS).pipeline("stray");
                expectStray(() -> stray.run(Grid.threads(1), device.intsOf(PAST_THE_END, 0)));
                DeviceBuffer.OfInt data = device.intsOf(2, 0, 7);
                stray.run(Grid.threads(1), data);
                expect(data.get(1) == 7, "The next submission gave " + data.get(1) + ", not 7.");
            });
            check("theKernelAtFaultIsToldFromTheOthers", () -> {
                Library library = device.compile(STRAYS);
                try (Batch batch = device.newBatch()) {
                    for (String kernel : List.of("stay", "stray", "stay")) {
                        batch.dispatch(library.pipeline(kernel), Grid.threads(1), device.intsOf(PAST_THE_END, 0));
                    }
                    expectStray(batch.commit()::await);
                }
            });
        }
    }

    private static void expectStray(Runnable work) {
        try {
            work.run();
        } catch (DeviceFaultException e) {
            System.out.println(e.getMessage());
            expect(e.kernel().equals(Optional.of("stray")), "The exception blames " + e.kernel() + ".");
            return;
        }
        expect(false, "Shader validation reported nothing.");
    }

    /** This process's standard error is a file of the journal's. */
    void logging(String id) {
        check("aKernelThatLogsRunsAndPrintsOrWarns", () -> {
            try (Device device = Metal.open(id)) {
                DeviceBuffer.OfInt data = device.intsOf(41);
                device.compile(TALKS).pipeline("talk").run(Grid.threads(1), data);
                expect(data.get(0) == 42, "The kernel gave " + data.get(0) + ", not 42.");
                // Metal's log needs a residency set.
                awaitOutput(
                        device.info().supports(DeviceFeature.RESIDENCY_SETS)
                                ? "a kernel says 42"
                                : "os_log prints nothing");
            }
        });
    }

    private void awaitOutput(String text) throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (!Files.readString(journal.output(), StandardCharsets.ISO_8859_1).contains(text)) {
            expect(System.nanoTime() - start < LOG_TIMEOUT.toNanos(), "Standard error lacks '" + text + "'.");
            Thread.sleep(50);
        }
    }

    private static void expect(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }

    private void check(String name, Check check) {
        if (skipped.contains(name)) {
            return;
        }
        journal.planned(name, name);
        journal.started(name, name);
        try {
            check.run();
            journal.ended(name, name, Outcome.PASSED, "");
        } catch (AssertionError | RuntimeException | IOException | InterruptedException e) {
            journal.ended(name, name, Outcome.FAILED, StackTraces.describe(e));
        }
    }
}

package io.github.metaljava.standin;

import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.Outcome;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** A thread that plays the GPU: it takes committed command buffers and runs their commands on the CPU device. */
final class Worker implements Runnable {
    /** More than one, so that a long kernel on one queue does not stop the others. */
    private static final int COUNT = 4;

    private static final Executor A_MOMENT_LATER =
            CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run);

    private final NativeLibrary library;
    private final BackendQueue queue;
    private final Handles handles;
    private final Findings<Violation> violations;
    private final Findings<String> kernelFaults;

    private Worker(
            NativeLibrary library,
            BackendQueue queue,
            Handles handles,
            Findings<Violation> violations,
            Findings<String> kernelFaults) {
        this.library = library;
        this.queue = queue;
        this.handles = handles;
        this.violations = violations;
        this.kernelFaults = kernelFaults;
    }

    /** The threads are daemons, so the JVM can exit while work is held. */
    static void startAll(
            NativeLibrary library,
            BackendDevice cpu,
            Handles handles,
            Findings<Violation> violations,
            Findings<String> kernelFaults)
            throws BackendFailure {
        Thread.Builder threads = Thread.ofPlatform().name("stand-in GPU ", 0).daemon();
        for (int i = 0; i < COUNT; i++) {
            threads.start(new Worker(library, cpu.newQueue(), handles, violations, kernelFaults));
        }
    }

    @Override
    public void run() {
        MemorySegment work = Arena.global().allocate(ValueLayout.JAVA_LONG, 5);
        while (true) {
            long commandBuffer = library.get("standin_take_work", work.address());
            boolean failed = false;
            try {
                runAll(commandBuffer, span(work, 0), span(work, 2), work.getAtIndex(ValueLayout.JAVA_LONG, 4) != 0);
            } catch (BackendFailure | RuntimeException | Error e) {
                violations.add(() -> Violation.ofOwnFailure(e));
                failed = true;
            }
            if (library.get("standin_finish_work", commandBuffer, Words.flag(failed)) != 0) {
                A_MOMENT_LATER.execute(() -> library.run("standin_let_go"));
            }
        }
    }

    private static MemorySegment span(MemorySegment work, int word) {
        return Words.at(
                work.getAtIndex(ValueLayout.JAVA_LONG, word), work.getAtIndex(ValueLayout.JAVA_LONG, word + 1L));
    }

    /** Each command is a submission of its own, so that one which faults does not stop those after it. */
    private void runAll(long commandBuffer, MemorySegment commands, MemorySegment inlineBytes, boolean skipsDispatches)
            throws BackendFailure {
        for (RecordedWork.Step step : new RecordedWork(commands, inlineBytes, handles).read()) {
            if (skipsDispatches && step.site().isPresent()) {
                continue;
            }
            BackendSubmission submission = queue.submit(step.commands());
            Outcome outcome = KernelMessages.divert(submission::finish, message -> {
                if (library.get(
                                "standin_kernel_prints",
                                commandBuffer,
                                step.site().orElseThrow())
                        != 0) {
                    System.err.println(message);
                }
            });
            step.site().ifPresent(site -> library.run("standin_kernel_ran", commandBuffer, site));
            if (outcome instanceof Outcome.Failed fault) {
                report(commandBuffer, step.site(), fault);
            }
        }
    }

    private void report(long commandBuffer, OptionalLong site, Outcome.Failed fault) {
        if (CpuAccess.isOfUndeclaredBuffer(fault)) {
            violations.add(() -> new Violation("indirect-resource-not-declared", fault.reason(), List.of()));
        } else if (site.isEmpty() || library.get("standin_kernel_faulted", commandBuffer, site.getAsLong()) == 0) {
            kernelFaults.add(fault::reason);
        }
    }
}

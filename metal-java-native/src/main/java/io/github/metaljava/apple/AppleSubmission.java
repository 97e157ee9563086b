package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferStatusCompleted;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferStatusError;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_GPUEndTime;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_GPUStartTime;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_commit;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_error;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_status;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_waitUntilCompleted;

import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.Outcome;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.Optional;

/** A committed {@code MTLCommandBuffer}. */
final class AppleSubmission implements BackendSubmission {
    /**
     * Waking a blocked thread takes longer than a small kernel does (JuliaGPU/Metal.jl, 783). But the caller may be spinning
     * too, and the thread that reports the end needs a third core.
     */
    private static final long SPIN_NANOS = Runtime.getRuntime().availableProcessors() > 2 ? 200_000 : 0;

    private final Owned commandBuffer;
    private final CommandStream commands;

    /** Takes the commands that were encoded, of which there are none if MPSGraph did the encoding. */
    AppleSubmission(Owned commandBuffer, CommandStream commands) {
        this.commands = commands;
        this.commandBuffer = commandBuffer;
    }

    /** Commits a command buffer that has all of the commands. */
    static AppleSubmission commit(MemorySegment commandBuffer, CommandStream commands) {
        MTLCommandBuffer_commit(commandBuffer);
        return new AppleSubmission(Objects.requireNonNull(Owned.retain(commandBuffer)), commands);
    }

    @Override
    public Outcome finish() {
        return AutoreleasePool.call(() -> {
            try (commandBuffer) {
                await(commandBuffer.id());
                return outcome(commandBuffer.id());
            }
        });
    }

    private static void await(MemorySegment id) {
        long start = System.nanoTime();
        while (!hasEnded(MTLCommandBuffer_status(id)) && System.nanoTime() - start < SPIN_NANOS) {
            Thread.onSpinWait();
        }
        // Also after a spin that saw the end: only this promises that Metal is done with the error and the times.
        MTLCommandBuffer_waitUntilCompleted(id);
    }

    private static boolean hasEnded(long status) {
        return status == MTLCommandBufferStatusCompleted() || status == MTLCommandBufferStatusError();
    }

    /** The wait returns normally after a failure too. */
    private Outcome outcome(MemorySegment id) {
        Optional<Outcome.Failed> found =
                commands.size() == 0 ? Optional.empty() : ShaderValidation.findings(id, commands);
        if (found.isPresent()) {
            return found.get();
        }
        if (MTLCommandBuffer_status(id) != MTLCommandBufferStatusCompleted()) {
            return GpuFaults.of(MTLCommandBuffer_error(id), commands);
        }
        double start = MTLCommandBuffer_GPUStartTime(id);
        double end = MTLCommandBuffer_GPUEndTime(id);
        // A time is 0 if the GPU never reported it.
        return new Outcome.Completed(start > 0 && end > start ? Math.round((end - start) * 1e9) : 0);
    }
}

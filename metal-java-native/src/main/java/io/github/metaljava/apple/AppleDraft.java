package io.github.metaljava.apple;

import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.command.CommandChunk;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import org.jspecify.annotations.Nullable;

/** An {@code MTLCommandBuffer} that is encoded over several calls, on any threads, and so outlives their pools. */
final class AppleDraft implements BackendQueue.Draft {
    private final Owned commandBuffer;
    private final AppleEncoder encoder;
    private final Runnable afterRelease;

    /** Keeps the encoder that the last chunk left open. */
    private @Nullable Owned open;

    /** Takes over the command buffer, and has the encoder to itself until the release. */
    AppleDraft(Owned commandBuffer, AppleEncoder encoder, Runnable afterRelease) {
        this.commandBuffer = commandBuffer;
        this.encoder = encoder;
        this.afterRelease = afterRelease;
        // It is too early to know whether there will be several encoders.
        encoder.start(commandBuffer.id(), true);
    }

    @Override
    public void encode(CommandChunk chunk) throws BackendFailure {
        AutoreleasePool.<@Nullable Void, BackendFailure>call(() -> {
            try {
                encoder.encode(chunk);
                return null;
            } finally {
                swapRetainedEncoder();
            }
        });
    }

    /** Retains the encoder that is open now, if any, and releases the one from before. */
    private void swapRetainedEncoder() {
        try (Owned _ = open) {
            open = Owned.retain(encoder.encoder());
        }
    }

    @Override
    public BackendSubmission submit(CommandStream commands) {
        return AutoreleasePool.call(() -> AppleSubmission.commit(commandBuffer.id(), commands));
    }

    @Override
    public void release() {
        AutoreleasePool.run(() -> {
            encoder.stop();
            swapRetainedEncoder();
            commandBuffer.close();
        });
        afterRelease.run();
    }
}

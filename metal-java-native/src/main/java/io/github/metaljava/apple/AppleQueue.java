package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferDescriptor_setErrorOptions_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBufferErrorOptionEncoderExecutionStatus;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandQueue_commandBufferWithDescriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandQueue_setLabel_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newCommandQueue;

import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.command.CommandChunk;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An {@code MTLCommandQueue}. */
final class AppleQueue implements BackendQueue {
    private final AppleEncoder encoder;

    /** The encoder for a draft, while none has it. Metal has room for one draft beside the core's submissions. */
    private volatile @Nullable AppleEncoder spare;

    private final boolean isValidated = MetalEnvironment.isOn("MTL_DEBUG_LAYER");
    private final Owned queue;
    /** Makes the error of a command buffer tell which encoder failed. */
    private final Owned descriptor;

    private AppleQueue(Owned device, boolean overlapsDispatches, Owned queue, Owned descriptor) {
        this.encoder = new AppleEncoder(device, overlapsDispatches);
        this.spare = new AppleEncoder(device, overlapsDispatches);
        this.queue = queue;
        this.descriptor = descriptor;
    }

    static AppleQueue create(Owned device, boolean overlapsDispatches) throws BackendFailure {
        try (Owned queue = Owned.adopt(MTLDevice_newCommandQueue(device.id()));
                Owned descriptor = Owned.newInstance("MTLCommandBufferDescriptor")) {
            if (queue == null || descriptor == null) {
                throw new BackendFailure("Metal could not make a command queue. Close the queues that are not in use.");
            }
            MTLCommandBufferDescriptor_setErrorOptions_(
                    descriptor.id(), MTLCommandBufferErrorOptionEncoderExecutionStatus());
            return new AppleQueue(device, overlapsDispatches, queue.share(), descriptor.share());
        }
    }

    @Override
    public BackendSubmission submit(CommandStream commands) throws BackendFailure {
        return submit(commands, null);
    }

    @Override
    public Repeatable prepare(CommandStream commands) {
        return new Repeatable() {
            private @Nullable PreparedCommands prepared;

            @Override
            public BackendSubmission submit() throws BackendFailure {
                prepared = prepared != null ? prepared : new PreparedCommands(commands);
                return AppleQueue.this.submit(commands, prepared);
            }
        };
    }

    /** A command buffer that is not committed dies with the pool, which gives its slot back to the queue. */
    private BackendSubmission submit(CommandStream commands, @Nullable PreparedCommands prepared)
            throws BackendFailure {
        return AutoreleasePool.call(() -> {
            MemorySegment commandBuffer = newCommandBuffer();
            encoder.start(commandBuffer, commands.encoders() > 1);
            try {
                if (prepared != null) {
                    encoder.encode(prepared);
                } else {
                    for (CommandChunk chunk = commands.first; chunk != null; chunk = chunk.next()) {
                        encoder.encode(chunk);
                    }
                }
            } finally {
                encoder.stop();
            }
            return AppleSubmission.commit(commandBuffer, commands);
        });
    }

    /** Metal's validation aborts while it encodes, and a reproducer can be saved only at the commit. */
    @Override
    public boolean hasDrafts() {
        return !isValidated;
    }

    @Override
    public @Nullable Draft newDraft() throws BackendFailure {
        AppleEncoder taken = spare;
        if (taken == null) {
            return null;
        }
        Owned commandBuffer = Objects.requireNonNull(AutoreleasePool.call(() -> Owned.retain(newCommandBuffer())));
        spare = null;
        return new AppleDraft(commandBuffer, taken, () -> spare = taken);
    }

    private MemorySegment newCommandBuffer() throws BackendFailure {
        MemorySegment commandBuffer = MTLCommandQueue_commandBufferWithDescriptor_(queue.id(), descriptor.id());
        if (Foundation.isNil(commandBuffer)) {
            throw new BackendFailure("Metal could not make a command buffer, so nothing was submitted.");
        }
        return commandBuffer;
    }

    @Override
    public void setLabel(String label) {
        AutoreleasePool.run(() -> MTLCommandQueue_setLabel_(queue.id(), Foundation.toNsString(label)));
    }

    @Override
    public void release() {
        queue.close();
        descriptor.close();
    }
}

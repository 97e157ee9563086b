package io.github.metaljava;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.context.Labels;
import io.github.metaljava.internal.record.EncoderState;
import java.util.List;

/**
 * Records commands into a command buffer, for the thread that made it.
 *
 * <p>A call that Metal's validation layer would abort on throws a {@link ValidationException}, has no effect, and leaves
 * the encoder usable.
 */
public abstract class CommandEncoder implements AutoCloseable {
    final EncoderState encoder;

    CommandEncoder(EncoderState encoder) {
        this.encoder = encoder;
    }

    /**
     * Names the encoder in captures.
     *
     * @param label any text
     * @metal MTLCommandEncoder setLabel:
     * @rule encode-after-end command-buffer-shared-by-threads use-after-close command-buffer-full
     */
    public final void setLabel(String label) {
        encoder.record(new Command.Label(Labels.forBackend(label)), List.of());
    }

    /**
     * Updates a fence when this encoder's commands have ended.
     *
     * @param fence a fence of the same device handle
     * @metal MTLComputeCommandEncoder updateFence:
     * @metal MTLBlitCommandEncoder updateFence:
     * @rule wrong-device encode-after-end command-buffer-shared-by-threads use-after-close command-buffer-full
     */
    public final void updateFence(Fence fence) {
        encoder.updateFence(fence.handle);
    }

    /**
     * Holds back this encoder's commands until the earlier encoders that update a fence have ended.
     *
     * @param fence a fence of the same device handle, which this encoder has not updated
     * @metal MTLComputeCommandEncoder waitForFence:
     * @metal MTLBlitCommandEncoder waitForFence:
     * @rule {@link #updateFence} fence-wait-after-update
     */
    public final void waitForFence(Fence fence) {
        encoder.waitForFence(fence.handle);
    }

    /**
     * Ends the encoding, so that the command buffer can be committed or take another encoder.
     *
     * @metal MTLCommandEncoder endEncoding
     */
    @Override
    public final void close() {
        encoder.end();
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName();
    }
}

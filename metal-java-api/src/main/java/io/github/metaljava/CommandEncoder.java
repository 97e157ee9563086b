package io.github.metaljava;

import java.util.HashSet;
import java.util.Set;

/**
 * Records commands into a command buffer, for the thread that made it.
 *
 * <p>A call that Metal's validation layer would abort on throws a {@link ValidationException}, has no effect, and leaves
 * the encoder usable.
 */
public abstract class CommandEncoder implements AutoCloseable {
    final Pass pass;
    private final Set<Fence> updated = new HashSet<>();

    CommandEncoder(Pass pass) {
        this.pass = pass;
    }

    /**
     * Names the encoder in captures.
     *
     * @param label any text
     * @metal MTLCommandEncoder setLabel:
     * @rule encode-after-end command-buffer-shared-by-threads use-after-close command-buffer-full
     */
    public final void setLabel(String label) {
        String text = Labels.forBackend(label);
        pass.record(_ -> pass.sink().setLabel(text));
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
        fence.checkUsableOn(pass.context);
        pass.keep(fence);
        pass.record(_ -> pass.sink().updateFence(fence.backend));
        updated.add(fence);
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
        pass.checkUsable();
        fence.checkUsableOn(pass.context);
        if (updated.contains(fence)) {
            pass.context.validator.refuse(
                    Rule.FENCE_WAIT_AFTER_UPDATE,
                    "This encoder has updated %s, and would wait for itself. Wait first, or in the next encoder."
                            .formatted(fence));
        }
        pass.keep(fence);
        pass.record(_ -> pass.sink().waitForFence(fence.backend));
    }

    /**
     * Ends the encoding, so that the command buffer can be committed or take another encoder.
     *
     * @metal MTLCommandEncoder endEncoding
     */
    @Override
    public final void close() {
        pass.end();
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName();
    }
}

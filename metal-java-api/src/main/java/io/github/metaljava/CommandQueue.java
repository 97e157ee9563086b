package io.github.metaljava;

/**
 * Runs command buffers in the order of their commits. After it is closed, those that exist can still be committed, and
 * committed work goes on.
 *
 * @see Device#newQueue
 */
public final class CommandQueue extends DeviceObject {
    private final WorkQueue queue;

    CommandQueue(Device device, WorkQueue queue) {
        super(device, queue.backend, queue.owner);
        this.queue = queue;
    }

    /**
     * {@return an empty command buffer} Any number may be open: one takes no place in the queue until its commit.
     *
     * @rule use-after-close
     */
    public CommandBuffer newCommandBuffer() {
        return new CommandBuffer(device, new Recording(queue, this, null));
    }
}

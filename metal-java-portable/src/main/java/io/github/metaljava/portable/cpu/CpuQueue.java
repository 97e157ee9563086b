package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.portable.matrix.Multiplier;

/** The core finishes a queue's submissions in order, so each can simply run on the thread that finishes it. */
final class CpuQueue implements BackendQueue {
    private final WorkerPool workers;
    private final Multiplier multiplier;

    CpuQueue(WorkerPool workers, Multiplier multiplier) {
        this.workers = workers;
        this.multiplier = multiplier;
    }

    @Override
    public BackendSubmission submit(CommandStream commands) {
        return () -> Execution.run(commands, workers, multiplier);
    }

    @Override
    public void release() {
        // The threads and their memory belong to the device.
    }
}

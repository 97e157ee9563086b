package io.github.metaljava.standin;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TextureShape;
import java.util.List;

/** A placement heap of the CPU device whose memory is not zero when a resource first gets it. */
final class DirtyHeap implements BackendObject {
    private static final byte DIRT = (byte) 0xA5;

    private final BackendDevice cpu;
    private final BackendHeap heap;
    private final StorageMode storage;

    /** Memory is dirtied only as far as resources have reached, so that a large heap costs little. */
    private long dirtied;

    DirtyHeap(BackendDevice cpu, long byteSize, StorageMode storage) throws BackendFailure {
        this.cpu = cpu;
        this.heap = cpu.newHeap(byteSize, storage, true);
        this.storage = storage;
    }

    StorageMode storage() {
        return storage;
    }

    BackendBuffer newBuffer(long byteSize, long offset) throws BackendFailure {
        dirtyUpTo(offset, cpu.footprint(byteSize, storage));
        return heap.newBuffer(byteSize, offset);
    }

    BackendTexture newTexture(TextureShape shape, long offset) throws BackendFailure {
        dirtyUpTo(offset, cpu.footprint(shape));
        return heap.newTexture(shape, offset);
    }

    private synchronized void dirtyUpTo(long offset, Footprint footprint) throws BackendFailure {
        long end = offset + footprint.byteSize();
        if (end <= dirtied) {
            return;
        }
        BackendBuffer start = heap.newBuffer(end, 0);
        BackendQueue queue = cpu.newQueue();
        try {
            List<Command> fill = RecordedWork.filling(start, dirtied, end - dirtied, DIRT);
            if (queue.submit(fill).finish() instanceof Outcome.Failed failed) {
                throw new IllegalStateException(failed.reason());
            }
            dirtied = end;
        } finally {
            queue.release();
            start.release();
        }
    }

    @Override
    public void release() {
        heap.release();
    }
}

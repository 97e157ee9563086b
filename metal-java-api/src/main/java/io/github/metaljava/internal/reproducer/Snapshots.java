package io.github.metaljava.internal.reproducer;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.model.Allocation;
import io.github.metaljava.internal.model.TexelBox;
import io.github.metaljava.internal.model.TextureMemory;
import io.github.metaljava.internal.schedule.WorkQueue;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.StorageMode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads device memory straight through the backend, which works even if the user has closed everything since the commit.
 * Only a queue's own thread may do that, while the backend has nothing else from that queue.
 */
record Snapshots(WorkQueue queue, Arena arena) {
    MemorySegment allocate(long byteSize) {
        return arena.allocate(byteSize);
    }

    /** Fills the target from an offset in a buffer, which is a multiple of 4. */
    void read(Allocation buffer, long offset, MemorySegment target) throws BackendFailure {
        if (buffer.coherent) {
            target.copyFrom(buffer.contents.asSlice(offset, target.byteSize()));
            return;
        }
        for (long done = 0; done < target.byteSize(); done += Allocation.LARGEST_STAGING) {
            long from = offset + done;
            long length = Math.min(Allocation.LARGEST_STAGING, target.byteSize() - done);
            long words = Allocation.paddedSize(length, buffer.storage);
            stage(
                    words,
                    target.asSlice(done, length),
                    staging -> new Command.Copy(
                            new Command.Range(buffer.backend, from, words), new Command.Range(staging, 0, words)));
        }
    }

    MemorySegment read(TextureMemory texture) throws BackendFailure {
        TexelBox whole = texture.whole();
        MemorySegment target = allocate(whole.span());
        Map<Long, TexelBox> pieces = new TreeMap<>();
        whole.split(Allocation.LARGEST_STAGING, (piece, offset) -> pieces.put(offset, piece));
        for (Map.Entry<Long, TexelBox> entry : pieces.entrySet()) {
            TexelBox piece = entry.getValue();
            stage(
                    piece.span(),
                    target.asSlice(entry.getKey(), piece.span()),
                    staging -> piece.copy(false, texture.backend, staging, 0));
        }
        return target;
    }

    private void stage(long byteSize, MemorySegment target, Function<BackendBuffer, Command> blit)
            throws BackendFailure {
        BackendBuffer staging = queue.context.backend.newBuffer(byteSize, StorageMode.SHARED);
        try {
            List<Command> commands = new ArrayList<>(List.of(Command.BEGIN_BLIT, blit.apply(staging)));
            if (staging.isAlwaysManaged()) {
                commands.add(new Command.Synchronize(staging));
            }
            commands.add(Command.END_ENCODING);
            if (queue.backend.submit(commands).finish() instanceof Outcome.Failed failed) {
                throw new BackendFailure(failed.reason());
            }
            target.copyFrom(staging.contents().asSlice(0, target.byteSize()));
        } finally {
            staging.release();
        }
    }
}

package io.github.metaljava.internal.schedule;

import io.github.metaljava.internal.command.CommandChunk;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import org.jspecify.annotations.Nullable;

/**
 * Has a queue's thread encode a long batch while it is still being recorded, so that little is left at the commit. Nothing
 * runs before then. The draft can be dropped at any time, and a commit then encodes from the start.
 */
final class EarlyEncoding {
    private final WorkQueue queue;
    private final CommandStream commands;

    /** Whether the queue's thread has a step to take. */
    private volatile boolean scheduled;

    /** This is set outside the lock, so that the queue's thread does not take the lock again first. */
    private volatile boolean stopped;

    /** The first chunk that the draft lacks. */
    private CommandChunk next;

    private BackendQueue.@Nullable Draft draft;

    EarlyEncoding(WorkQueue queue, CommandStream commands) {
        this.queue = queue;
        this.commands = commands;
        this.next = commands.first;
        commands.whenChunkIsFull(this::wake);
    }

    private void wake() {
        if (!scheduled && !stopped && commands.size() >= WorkQueue.LONG_LIST) {
            scheduled = true;
            queue.waiter.execute(this::step);
        }
    }

    /** Encodes one chunk, and then lets the thread's other tasks have their turn. */
    private void step() {
        if (encodeChunk()) {
            queue.waiter.execute(this::step);
        } else {
            // A chunk that fills just now waits for the next, or for the commit.
            scheduled = false;
        }
    }

    /** Returns whether it has encoded one, and another is full. */
    private synchronized boolean encodeChunk() {
        CommandChunk after = next.next();
        if (after == null || stopped || isCapturing()) {
            return false;
        }
        try {
            draft = draft != null ? draft : queue.backend.newDraft();
            if (draft == null) {
                return false;
            }
            draft.encode(next);
        } catch (BackendFailure | RuntimeException | Error _) {
            // If the cause lasts, the commit meets it again and reports it.
            drop();
            return false;
        }
        next = after;
        return after.next() != null;
    }

    /** Submits the commands, which are complete. */
    BackendSubmission submit() throws BackendFailure {
        stopped = true;
        synchronized (this) {
            if (draft != null && !isCapturing()) {
                try {
                    for (CommandChunk chunk = next; chunk != null; chunk = chunk.next()) {
                        draft.encode(chunk);
                    }
                    return draft.submit(commands);
                } finally {
                    drop();
                }
            }
        }
        drop();
        return queue.backend.submit(commands);
    }

    /** A capture has only the command buffers that are both made and committed while it runs. */
    private static boolean isCapturing() {
        return DeviceContext.CAPTURES.get() > 0;
    }

    /** Drops the draft. When this returns, the queue's thread has stopped using the commands' objects. */
    void drop() {
        stopped = true;
        synchronized (this) {
            if (draft != null) {
                draft.release();
                draft = null;
            }
        }
    }
}

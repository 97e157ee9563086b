package io.github.metaljava;

import io.github.metaljava.internal.commands.FlatCommandList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The life of one encoder of any kind: its thread, its end, and its way into the recording. */
final class Pass {
    enum Kind {
        COMPUTE,
        CONCURRENT_COMPUTE,
        BLIT
    }

    final DeviceContext context;
    final Recording recording;
    final Kind kind;
    private final Object handle;
    private final Thread thread = Thread.currentThread();
    private volatile boolean ended;

    /** The work and the list that this encoder records into, from when it first needs them. Neither changes while it is open. */
    private @Nullable Work work;

    private @Nullable FlatCommandList commands;

    /** Takes the batch or command buffer, to name in messages and to keep reachable. */
    Pass(Recording recording, Object handle, Kind kind) {
        this.context = recording.queue.context;
        this.recording = recording;
        this.handle = handle;
        this.kind = kind;
    }

    void checkUsable() {
        if (ended) {
            throw Rule.ENCODE_AFTER_END.broken(
                    "This encoder is closed. Make another from the command buffer, and bind everything again.");
        }
        checkThread();
        recording.checkOpen(handle, Rule.ENCODE_AFTER_END);
    }

    void checkThread() {
        if (Thread.currentThread() != thread) {
            throw Rule.COMMAND_BUFFER_SHARED_BY_THREADS.broken(
                    "%s is recording into this %s, so %s cannot. Give each thread its own; they can share the queue."
                            .formatted(thread, handle, Thread.currentThread()));
        }
    }

    /** Changes the current work, under the recording's lock. */
    void record(Consumer<Work> change) {
        synchronized (recording) {
            checkUsable();
            change.accept(recording.work());
        }
    }

    /** Keeps a buffer from now on, as Metal does when one is bound. The caller has checked the state. */
    Use keep(BufferView view) {
        Use known = known(view);
        return known != null ? known : keepFirst(view);
    }

    /** Returns the use of a buffer, if it is plain without a search that the work keeps it already. */
    @Nullable
    Use known(BufferView view) {
        return work == null ? null : work.known(view.allocation);
    }

    private Use keepFirst(BufferView view) {
        synchronized (recording) {
            checkUsable();
            return work().use(view);
        }
    }

    /** The caller holds the lock, and has checked the state. */
    Work work() {
        if (work == null) {
            work = recording.work();
        }
        return work;
    }

    /** The same for a pipeline, a sampler or a fence. */
    void keep(DeviceObject object) {
        synchronized (recording) {
            checkUsable();
            recording.work().keep(object.owner, object);
        }
    }

    /** Returns where the commands go. The caller holds the lock, and has checked the state. */
    FlatCommandList sink() {
        if (commands == null) {
            commands = recording.sink(kind);
        }
        return Recording.checkRoom(commands);
    }

    boolean isEnded() {
        return ended;
    }

    void end() {
        synchronized (recording) {
            if (!ended) {
                ended = true;
                recording.endEncoder();
            }
        }
    }
}

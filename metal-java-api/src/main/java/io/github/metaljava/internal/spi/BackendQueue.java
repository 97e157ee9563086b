package io.github.metaljava.internal.spi;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.CommandChunk;
import io.github.metaljava.internal.command.CommandStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs command lists in the order of their submission. */
public interface BackendQueue extends BackendObject {
    /** The most unfinished submissions that the core lets a queue have. A draft may be the 64th, and Metal blocks at a 65th. */
    int MAX_UNFINISHED = 63;

    /**
     * Takes a list without waiting for earlier work. Calls on one queue never overlap. The list, and all that it refers
     * to, stays valid until the submission is finished.
     *
     * @throws BackendFailure if nothing was submitted
     */
    BackendSubmission submit(CommandStream commands) throws BackendFailure;

    default BackendSubmission submit(List<Command> commands) throws BackendFailure {
        return submit(CommandStream.of(commands));
    }

    /**
     * A submission that is encoded while its commands are still being recorded. Calls on it never overlap, but may overlap
     * those on its queue. It must be released, and until it is submitted it has no effect and no place in the queue's order.
     */
    interface Draft extends BackendObject {
        /** Takes the next chunk, which has no fence. After a failure, the draft can only be released. */
        void encode(CommandChunk chunk) throws BackendFailure;

        /** Does what {@link BackendQueue#submit} does, once all of the commands' chunks have been encoded. */
        BackendSubmission submit(CommandStream commands);
    }

    /** Returns whether this backend encodes, and may begin to before a commit. */
    default boolean hasDrafts() {
        return false;
    }

    /** Returns null while there is no room for another. One thread at a time calls this. */
    default @Nullable Draft newDraft() throws BackendFailure {
        return null;
    }

    /** A list that can be submitted any number of times. It is released after the last submission has finished. */
    interface Repeatable extends BackendObject {
        /** Does what {@link BackendQueue#submit} does. */
        BackendSubmission submit() throws BackendFailure;

        @Override
        default void release() {}
    }

    /** Takes a list that stays valid until the result is released, so that a backend may keep its own form of it. */
    default Repeatable prepare(CommandStream commands) {
        return () -> submit(commands);
    }
}

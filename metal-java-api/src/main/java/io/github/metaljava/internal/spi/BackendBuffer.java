package io.github.metaljava.internal.spi;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Device memory. */
public interface BackendBuffer extends BackendObject {
    /**
     * Returns the host's copy of the whole buffer, with the global scope. The core never asks a private buffer, and never
     * touches the memory after the release.
     */
    MemorySegment contents();

    /**
     * Returns a range of the contents that ends with an arena. This is a restricted operation, and it is here so that only
     * backends need native access.
     *
     * @param afterClose run when the arena has closed
     */
    MemorySegment lend(long offset, long length, Arena arena, Runnable afterClose);

    /** Returns whether the host has a copy of its own even in shared storage, which then behaves as managed. */
    default boolean isAlwaysManaged() {
        return false;
    }

    /** Returns whether {@link BackendDevice#newBuffer} has cleared the memory. If not, the core fills it. */
    default boolean startsZeroed() {
        return true;
    }

    /** Hints that all of a mapped file's pages will be needed soon. */
    default void readAhead() {}

    /** Tells a managed buffer that the host has written a range, which is not empty. */
    void didModify(long offset, long length);

    /** Returns what a kernel takes as a pointer to the first byte. Adding an offset gives a pointer to a later one. */
    long deviceAddress();
}

package io.github.metaljava.internal.spi;

import io.github.metaljava.internal.command.Command;

/** Something that holds native resources. */
public interface BackendObject extends Command.Ref {
    /** Frees the resources. It throws nothing. */
    void release();

    /** Names the object in captures and in Metal's own messages, where there are such things. */
    default void setLabel(String label) {}

    /** Returns the Objective-C object behind a device, buffer, texture or heap, or 0 if there is none. */
    default long nativeHandle() {
        return 0;
    }
}

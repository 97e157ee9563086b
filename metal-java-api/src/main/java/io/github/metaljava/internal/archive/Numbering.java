package io.github.metaljava.internal.archive;

import io.github.metaljava.internal.command.Command;

/** Maps the objects that commands refer to onto their indices in a reproducer. */
public interface Numbering {
    /** What a command refers to when it has been read from a file. */
    record Numbered(int number) implements Command.Ref {}

    /** The numbering of commands that have been read from a file. */
    Numbering SAVED = ref -> ((Numbered) ref).number();

    /** Returns the index of a buffer or a texture in its step, or of a pipeline in the reproducer. */
    int numberOf(Command.Ref ref);

    /** Returns where a buffer starts in what is saved of it, which is negative if its start is left out. */
    default long startOf(Command.Ref buffer) {
        return 0;
    }
}

package io.github.metaljava.internal.command;

import java.util.List;

/**
 * Takes the dispatches of a {@link CommandStream} piece by piece, as Metal's encoder does. Each is its pipeline, all of its
 * arguments, and then its launch.
 */
public interface DispatchVisitor {
    void pipeline(Command.Ref pipeline);

    /** Takes the pointers of the buffer or value that comes next, if it has any. */
    void pointers(int index, List<Argument.Pointer> pointers);

    void buffer(int index, Command.Ref buffer, long offset, long length);

    /** Takes so many bytes, in little-endian words from a position on. Zeros fill the last word. */
    void value(int index, int[] words, int from, int length);

    /** Takes threadgroup memory, a texture or a sampler. */
    void argument(Argument argument);

    /** Takes whether {@code x}, {@code y} and {@code z} count groups, and not threads. */
    void launch(boolean countsGroups, long x, long y, long z, int groupX, int groupY, int groupZ);

    void launchIndirect(Command.Range counts, int groupX, int groupY, int groupZ);
}

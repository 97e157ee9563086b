package io.github.metaljava.internal.command;

import java.util.List;

/** What a dispatch binds at one index of one of Metal's argument tables. */
public sealed interface Argument {
    int index();

    /** A buffer that an argument buffer holds the address of, at an offset in its bytes. */
    record Pointer(long at, Command.Range target, boolean written) {}

    /** A range of a buffer. A slice ends before its buffer does. */
    record Buffer(int index, Command.Range bytes, List<Pointer> pointers) implements Argument {}

    /** From 1 to 4,096 read-only bytes, which nothing changes. A reproducer may hold more. */
    @SuppressWarnings("ArrayRecordComponent") // Arguments are never compared as a whole.
    record Value(int index, byte[] bytes, List<Pointer> pointers) implements Argument {}

    /** The length of a threadgroup parameter; 0 means none. */
    record ThreadgroupMemory(int index, int length) implements Argument {}

    record Texture(int index, Command.Ref texture) implements Argument {}

    record Sampler(int index, Command.Ref sampler, SamplerState state) implements Argument {}
}

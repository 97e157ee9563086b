package io.github.metaljava.internal.reproducer;

import io.github.metaljava.internal.spi.SamplerState;
import java.util.SortedMap;

/** What is bound at one index of one of a dispatch's tables. */
public sealed interface Argument {
    int index();

    record Buffer(int index, Range bytes) implements Argument {}

    /**
     * Read-only bytes.
     *
     * @param pointers by their offset in the bytes, which hold zeros there
     */
    record Value(int index, String hex, SortedMap<Long, Range> pointers) implements Argument {}

    record ThreadgroupMemory(int index, int length) implements Argument {}

    record Texture(int index, int texture) implements Argument {}

    record Sampler(int index, SamplerState state) implements Argument {}
}

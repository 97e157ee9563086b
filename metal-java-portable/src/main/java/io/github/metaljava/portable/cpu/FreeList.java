package io.github.metaljava.portable.cpu;

import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/** The unused stretches of a heap. No two of them touch. */
public final class FreeList {
    private final NavigableMap<Long, Long> endsByStart = new TreeMap<>();

    public FreeList(long byteSize) {
        endsByStart.put(0L, byteSize);
    }

    /** Takes the lowest place that fits, and returns its offset. */
    public synchronized OptionalLong take(long byteSize, long alignment) {
        for (Map.Entry<Long, Long> stretch : endsByStart.entrySet()) {
            long start = stretch.getKey();
            long end = stretch.getValue();
            long offset = alignUp(start, alignment);
            if (byteSize <= end - offset) {
                endsByStart.remove(start);
                add(start, offset);
                add(offset + byteSize, end);
                return OptionalLong.of(offset);
            }
        }
        return OptionalLong.empty();
    }

    public synchronized void giveBack(long offset, long byteSize) {
        Map.Entry<Long, Long> before = endsByStart.lowerEntry(offset);
        Long endOfNext = endsByStart.remove(offset + byteSize);
        add(
                before != null && before.getValue() == offset ? before.getKey() : offset,
                endOfNext != null ? endOfNext : offset + byteSize);
    }

    public synchronized long largest(long alignment) {
        return endsByStart.entrySet().stream()
                .mapToLong(stretch -> stretch.getValue() - alignUp(stretch.getKey(), alignment))
                .reduce(0, Math::max);
    }

    private void add(long start, long end) {
        if (start < end) {
            endsByStart.put(start, end);
        }
    }

    private static long alignUp(long offset, long alignment) {
        return alignment <= 1 ? offset : Math.ceilDiv(offset, alignment) * alignment;
    }
}

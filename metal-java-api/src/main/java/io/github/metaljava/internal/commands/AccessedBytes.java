package io.github.metaljava.internal.commands;

/** The bytes of some memory that have been read, and those that have been written. */
public final class AccessedBytes {
    private final ByteRanges read = new ByteRanges();
    private final ByteRanges written = new ByteRanges();

    public void add(long start, long end, boolean write) {
        (write ? written : read).add(start, end);
    }

    /** Returns where the first access starts. With none, that is after {@link #end()}. */
    public long start() {
        return Math.min(read.start(), written.start());
    }

    public long end() {
        return Math.max(read.end(), written.end());
    }

    public boolean hasWrites() {
        return written.overlaps(0, Long.MAX_VALUE);
    }

    /** Returns whether the order of another access against these would matter. */
    public boolean conflictsWith(long start, long end, boolean write) {
        return written.overlaps(start, end) || (write && read.overlaps(start, end));
    }
}

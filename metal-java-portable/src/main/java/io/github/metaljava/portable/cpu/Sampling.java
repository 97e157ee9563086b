package io.github.metaljava.portable.cpu;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Chooses the threadgroups that the standard checks sanitize: the first and the last ones of a pipeline's first
 * dispatches, and of the first dispatch of each new shape. Most bugs show there, and a steady loop pays nothing.
 */
final class Sampling {
    private static final int FIRST_DISPATCHES = 4;
    private static final int MAX_SHAPES = 32;
    private static final int THREADS_AT_EACH_END = 8192;

    /** A kernel whose threads run for long is not held up for longer than this, and two more groups. */
    private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Set<List<Long>> shapes = new HashSet<>();
    private int dispatches;
    private volatile long nanos;

    /** Returns how many groups to sanitize at each end of a dispatch. */
    synchronized long groupsAtEachEnd(long[] threads, int[] group) {
        if (shapes.size() == MAX_SHAPES || !hasTime()) {
            return 0;
        }
        boolean isNew = shapes.add(
                List.of(threads[0], threads[1], threads[2], (long) group[0], (long) group[1], (long) group[2]));
        dispatches = Math.min(dispatches + 1, FIRST_DISPATCHES + 1);
        return isNew || dispatches <= FIRST_DISPATCHES ? THREADS_AT_EACH_END / (group[0] * group[1] * group[2]) : 0;
    }

    boolean hasTime() {
        return nanos < MAX_NANOS;
    }

    synchronized void spend(long moreNanos) {
        nanos += moreNanos;
    }
}

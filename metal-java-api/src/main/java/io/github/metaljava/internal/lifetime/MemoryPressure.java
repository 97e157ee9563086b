package io.github.metaljava.internal.lifetime;

/**
 * Collects garbage on behalf of one physical device. The collector cannot see device memory, so a program that forgets
 * to close its buffers would otherwise make the machine page long before the Java heap fills.
 *
 * <p>A collection stops the whole program. So the first comes only near a limit, and others come earlier only for as
 * long as each finds forgotten memory.
 */
public final class MemoryPressure {
    /** The least that a buffer costs on Apple silicon. */
    private static final long PAGE = 16_384;
    /** Half of the 499,000 resources that Metal allows a process. */
    private static final long MANY_RESOURCES = 250_000;

    private final Runnable collector;
    private final Gauge bytes;
    private final Gauge resources = new Gauge(MANY_RESOURCES / 4, MANY_RESOURCES, MANY_RESOURCES / 8);

    public MemoryPressure(long workingSetBytes, Runnable collector) {
        this.collector = collector;
        this.bytes = new Gauge(Math.min(workingSetBytes / 8, 1L << 30), workingSetBytes / 4 * 3, workingSetBytes / 32);
    }

    /** Accounts for an allocation that is about to be made, after a collection if one is due. */
    public void charge(long byteSize) {
        if (chargeAndTest(byteSize)) {
            collect();
        }
    }

    private synchronized boolean chargeAndTest(long byteSize) {
        boolean manyBytes = bytes.add(cost(byteSize));
        return resources.add(1) || manyBytes;
    }

    /** Accounts for memory that was freed, or never allocated after all. */
    public synchronized void refund(long byteSize) {
        bytes.subtract(cost(byteSize));
        resources.subtract(1);
    }

    /** Frees what was forgotten, now. */
    public void collect() {
        long before = resourceCount();
        collector.run();
        moveThresholds(before);
    }

    private synchronized long resourceCount() {
        return resources.level;
    }

    private synchronized void moveThresholds(long resourcesBefore) {
        boolean found = resources.level < resourcesBefore;
        bytes.moveThreshold(found);
        resources.moveThreshold(found);
    }

    private static long cost(long byteSize) {
        return Math.ceilDiv(byteSize, PAGE) * PAGE;
    }

    /** One quantity, and the level at which a collection is due. */
    private static final class Gauge {
        private final long low;
        private final long near;
        private final long step;
        private long level;
        private long threshold;

        Gauge(long low, long near, long step) {
            this.low = low;
            this.near = near;
            this.step = step;
            this.threshold = near;
        }

        /** Returns whether a collection is due. */
        boolean add(long amount) {
            boolean due = level > 0 && level + amount > threshold;
            level += amount;
            if (due) {
                // One thread collects; the others go on until the next threshold.
                threshold = level + step;
            }
            return due;
        }

        /** The threshold stays up for a program that lives near the limit, or each of its temporaries would collect. */
        void subtract(long amount) {
            level -= amount;
            if (level < near / 2) {
                threshold = Math.min(threshold, near);
            }
        }

        void moveThreshold(boolean foundForgotten) {
            threshold = Math.max(level + step, foundForgotten ? Math.clamp(2 * level, low, near) : near);
        }
    }
}

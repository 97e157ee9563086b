package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.portable.codegen.Abi;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Stops the dispatches of a device that pass the time limit, or that go on after the device has been closed. Its thread
 * looks in on them now and then, so that a dispatch has no timer to set, and ends when none has run for a while.
 */
final class Watchdog {
    static final String PROPERTY = "metal.cpu.timeLimit";

    private static final String DEFAULT_SECONDS = "300";

    /** Closing a device does not cancel its work, so a dispatch that is merely under way gets this long to end. */
    private static final int GRACE_SECONDS = 2;

    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int IDLE_TICKS = 40;
    private static final long STOP = Abi.offset(Abi.DISPATCH, "stop");

    private final List<Watch> watches = new ArrayList<>();
    private boolean patrolling;
    private int idleTicks;
    private OptionalLong closedAt = OptionalLong.empty();

    /** One dispatch. */
    static final class Watch {
        private final MemorySegment dispatch;
        private final String limit = System.getProperty(PROPERTY, DEFAULT_SECONDS);
        private final double limitSeconds = seconds(limit);
        private final long start = System.nanoTime();
        private volatile String reason = "";

        Watch(MemorySegment dispatch) throws BackendFailure {
            this.dispatch = dispatch;
            dispatch.set(ValueLayout.JAVA_INT, STOP, 0);
        }

        private static double seconds(String text) throws BackendFailure {
            String problem = "-D" + PROPERTY + " is '%s'. Give a number of seconds, or 0 for no limit.";
            try {
                double seconds = Double.parseDouble(text);
                if (seconds >= 0) {
                    return seconds;
                }
                throw new BackendFailure(problem.formatted(text));
            } catch (NumberFormatException e) {
                throw new BackendFailure(problem.formatted(text), e);
            }
        }

        /** Returns the end of a sentence that says why the dispatch was stopped. */
        String reason() {
            return reason;
        }
    }

    synchronized void begin(Watch watch) {
        if (!patrolling) {
            Thread.ofPlatform()
                    .name("metal-java-cpu-watchdog")
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .start(this::patrol);
            patrolling = true;
        }
        watches.add(watch);
        idleTicks = 0;
    }

    /** After this the memory of the dispatch is left alone. */
    synchronized void end(Watch watch) {
        watches.remove(watch);
    }

    synchronized void deviceClosed() {
        if (closedAt.isEmpty()) {
            closedAt = OptionalLong.of(System.nanoTime());
        }
    }

    private void patrol() {
        do {
            // An interrupt would otherwise turn every later pause into none.
            boolean _ = Thread.interrupted();
            LockSupport.parkNanos(TICK_NANOS);
        } while (look());
    }

    private synchronized boolean look() {
        long now = System.nanoTime();
        for (Watch watch : watches) {
            if (watch.reason.isEmpty()) {
                watch.reason = verdict(watch, now);
            }
            if (!watch.reason.isEmpty()) {
                // Each step reaches loops one level deeper.
                watch.dispatch.set(ValueLayout.JAVA_INT, STOP, watch.dispatch.get(ValueLayout.JAVA_INT, STOP) + 1);
            }
        }
        idleTicks = watches.isEmpty() ? idleTicks + 1 : 0;
        patrolling = idleTicks < (closedAt.isPresent() ? 1 : IDLE_TICKS);
        return patrolling;
    }

    private String verdict(Watch watch, long now) {
        if (watch.limitSeconds > 0 && now - watch.start > watch.limitSeconds * 1e9) {
            return "at the time limit of " + watch.limit.strip() + " s. If it only needs longer, raise -D" + PROPERTY
                    + ".";
        }
        long sinceClose = Math.min(now - watch.start, now - closedAt.orElse(now));
        return sinceClose > TimeUnit.SECONDS.toNanos(GRACE_SECONDS)
                ? "because it was still running " + GRACE_SECONDS + " s after its device was closed."
                : "";
    }
}

package io.github.metaljava.apple.objc;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for something that nobody announces. */
public final class Polling {
    private static final long CALLERS_NANOS = 20_000_000;
    private static final long FIRST_PAUSE_NANOS = 20_000;
    private static final long LONGEST_PAUSE_NANOS = 250_000_000;

    private Polling() {}

    /** Runs the action once the condition holds: before returning if that is within 20 ms, or else on another thread. */
    static void when(BooleanSupplier condition, Runnable action) {
        if (await(condition, CALLERS_NANOS)) {
            action.run();
            return;
        }
        Thread.ofVirtual()
                .name("metal-java-apple-release")
                .inheritInheritableThreadLocals(false)
                .start(() -> {
                    if (await(condition, Long.MAX_VALUE)) {
                        action.run();
                    }
                });
    }

    /** Returns whether the condition came to hold in time. An interrupt stays pending. */
    public static boolean await(BooleanSupplier condition, long limitNanos) {
        long start = System.nanoTime();
        long pause = FIRST_PAUSE_NANOS;
        while (!condition.getAsBoolean()) {
            long left = limitNanos - (System.nanoTime() - start);
            if (left <= 0) {
                return false;
            }
            LockSupport.parkNanos(Math.min(pause, left));
            pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
        }
        return true;
    }
}

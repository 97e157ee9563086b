package io.github.metaljava;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The platform thread of one queue, which exists only while the queue is busy.
 *
 * <p>Waking a parked thread takes longer than a small kernel does. So a caller that waits spins for a moment before it
 * parks, and so does this thread for as long as work arrives in quick succession.
 */
final class QueueThread {
    private static final long IDLE_SECONDS = 2;

    /** Short, since the work may need the core that its caller spins on. */
    private static final long CALLER_SPIN_NANOS = 50_000;

    /** Long enough for a caller that did park to wake up and commit again. */
    private static final long OWN_SPIN_NANOS = 300_000;

    private static final boolean HAS_SECOND_CORE = Runtime.getRuntime().availableProcessors() > 1;

    private static final class Tasks extends LinkedBlockingQueue<Runnable> {
        private static final long serialVersionUID = 1;

        /** Whether spinning would have caught the latest task. Only the queue's thread uses it. */
        private boolean inQuickSuccession;

        @Override
        public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
            long start = System.nanoTime();
            if (inQuickSuccession) {
                spin(() -> !isEmpty(), OWN_SPIN_NANOS);
            }
            Runnable task = super.poll(timeout, unit);
            inQuickSuccession = System.nanoTime() - start < OWN_SPIN_NANOS;
            return task;
        }
    }

    private final ThreadPoolExecutor executor = new ThreadPoolExecutor(
            1, 1, IDLE_SECONDS, TimeUnit.SECONDS, new Tasks(), Daemons.named("metal-java queue"));

    QueueThread() {
        executor.allowCoreThreadTimeOut(true);
    }

    /** Runs a task after those before it. */
    void execute(Runnable task) {
        executor.execute(task);
    }

    /** Gives a queue's thread a moment, of at most the given time, to end something that the caller would otherwise park for. */
    static void awaitBriefly(BooleanSupplier ended, long nanos) {

        spin(ended, Math.min(nanos, CALLER_SPIN_NANOS));
    }

    void shutdown() {
        executor.shutdown();
    }

    private static void spin(BooleanSupplier done, long nanos) {
        long start = System.nanoTime();
        while (HAS_SECOND_CORE && !done.getAsBoolean() && System.nanoTime() - start < nanos) {
            Thread.onSpinWait();
        }
    }
}

package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.spi.BackendFailure;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A device's helper threads, which start on demand and end when they are idle, and their {@link Worker}s. */
final class WorkerPool {
    private static final int IDLE_SECONDS = 5;

    private final int cores;
    private final ThreadPoolExecutor threads;
    private final Watchdog watchdog = new Watchdog();
    private final Deque<Worker> idleWorkers = new ConcurrentLinkedDeque<>();

    WorkerPool(int cores) {
        this.cores = cores;
        // The thread that runs a command list works too.
        int spare = Math.max(1, cores - 1);
        this.threads = new ThreadPoolExecutor(
                spare,
                spare,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform()
                        .name("metal-java-cpu-", 1)
                        .daemon()
                        .inheritInheritableThreadLocals(false)
                        .factory());
        threads.allowCoreThreadTimeOut(true);
    }

    Watchdog watchdog() {
        return watchdog;
    }

    int cores() {
        return cores;
    }

    /** Offers a task to up to this many spare threads. They may be busy, and get to it only when it is too late. */
    void offer(Runnable task, long wanted) {
        for (long i = 0; i < Math.min(wanted, cores - 1); i++) {
            threads.execute(task);
        }
    }

    Worker borrow() throws BackendFailure {
        Worker idle = idleWorkers.pollFirst();
        return idle != null ? idle : new Worker();
    }

    void giveBack(Worker worker) {
        worker.rest();
        idleWorkers.addFirst(worker);
    }

    void dismiss() {
        threads.shutdown();
        idleWorkers.forEach(Worker::release);
        idleWorkers.clear();
    }
}

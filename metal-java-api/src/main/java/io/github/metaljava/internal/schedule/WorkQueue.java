package io.github.metaljava.internal.schedule;

import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.spi.BackendQueue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** A backend's queue, with the thread that waits for its submissions. That thread runs none of the user's code. */
public final class WorkQueue {

    /** From about this many commands on, encoding them takes longer than waking a thread does. */
    static final int LONG_LIST = 64;

    /** Long enough for a caller to get from its commit to a wait that comes right after. */
    private static final long HANDOVER_NANOS = 10_000;

    public final DeviceContext context;
    public final Scheduler scheduler;
    public final BackendQueue backend;
    public final Owner owner;
    final QueueThread waiter = new QueueThread();

    /** Whether this carries the blits of host accesses, which do their own waiting and checking. */
    public final boolean isTransfer;

    /** Committed work that has not started. The scheduler's lock guards the fields from here to {@link #demanded}. */
    final Deque<Work> pending = new ArrayDeque<>();

    /** What has started and has not ended, oldest first. */
    final Deque<Work> running = new ArrayDeque<>();

    /** The signals of the work that started last. */
    List<Timeline.Point> lastSignals = List.of();

    /** When the host last saw one of those signals, or 0. */
    volatile long hostTurn;

    /** For each kind of demand, the commit time of the last work that it was made for. */
    private final Map<Work.Demand, Long> demanded = new EnumMap<>(Work.Demand.class);

    /** Started work that the backend does not have yet. */
    private final Queue<Work> unsubmitted = new ArrayBlockingQueue<>(BackendQueue.MAX_UNFINISHED);

    /** The work that this queue's thread is to finish, and the task that finishes the next. */
    private final Queue<Work> submitted = new ArrayBlockingQueue<>(BackendQueue.MAX_UNFINISHED);

    private final Runnable finishNext = this::finishNext;

    /** How many pieces of work this queue's thread has yet to submit and finish by itself. */
    private final AtomicInteger deferred = new AtomicInteger();

    /** Whether started work has been left to this queue's thread, and nobody has begun to submit it. */
    private volatile boolean handedOver;

    private final Spinner handover = new Spinner(HANDOVER_NANOS);

    /** The caller must hold a use of the device. */
    public WorkQueue(DeviceContext context, Scheduler scheduler, BackendQueue backend, boolean isTransfer) {
        this.context = context;
        this.scheduler = scheduler;
        this.backend = backend;
        this.isTransfer = isTransfer;
        this.owner = context.registry.root().newChild(() -> {
            waiter.shutdown();
            backend.release();
        });
    }

    /** Notes that the host waits for work, and returns whether that is news. Awaited work also counts as polled. */
    boolean demand(Work work, Work.Demand demand) {
        boolean isNew = !isDemanded(work, demand);
        demanded.merge(Work.Demand.POLLED, work.committedAt(), Math::max);
        demanded.merge(demand, work.committedAt(), Math::max);
        return isNew;
    }

    /** Returns whether the host waits for some work of this queue, or for work that was committed after it. */
    boolean isDemanded(Work work, Work.Demand demand) {
        return work.committedAt() <= demanded.getOrDefault(demand, 0L);
    }

    void startNext() {
        Work work = pending.remove();
        lastSignals = work.list().signals;
        work.start();
        running.add(work);
        unsubmitted.add(work);

        hostTurn = 0;
    }

    /**
     * Returns whether this queue's thread should submit the started work, so that the caller can go on to record more.
     * Behind other work it should not: the thread waits for that, and the device would then wait for the encoding. Nor
     * during a capture, which the caller may end at once.
     */
    boolean isBetterOnOwnThread() {
        return running.size() == 1
                && running.element().list().commands().size() >= LONG_LIST
                && DeviceContext.CAPTURES.get() == 0;
    }

    /** Leaves the started work to this queue's thread, which first gives the caller a moment to take it back. */
    void handOver() {
        handedOver = true;
        waiter.execute(() -> {
            handover.await(() -> !handedOver, HANDOVER_NANOS);
            takeOver();
        });
    }

    /** Submits work that was handed over. A thread that would only wait for it does that sooner, from its own cache. */
    void takeOver() {
        if (handedOver) {
            submitStarted();
        }
    }

    /** Hands the started work to the backend. Work that cannot run still ends on the queue's thread, in its turn. */
    synchronized void submitStarted() {
        handedOver = false;
        while (!unsubmitted.isEmpty()) {
            Work work = unsubmitted.remove();
            if (work.isObserved() || deferred.get() > 0) {
                defer(work);
            } else {
                work.submit();
                submitted.add(work);
                waiter.execute(finishNext);
            }
        }
    }

    /** An observer needs the backend's queue to itself, so the queue's thread submits observed work, and all behind it. */
    private void defer(Work work) {
        deferred.incrementAndGet();
        waiter.execute(() -> {
            work.submit();
            finish(work);
            deferred.decrementAndGet();
        });
    }

    private void finishNext() {
        finish(submitted.remove());
    }

    private void finish(Work work) {
        try {
            work.finish();
        } finally {
            // This test keeps the queue's thread from blocking while another thread encodes.
            if (!unsubmitted.isEmpty()) {
                submitStarted();
            }
        }
    }
}

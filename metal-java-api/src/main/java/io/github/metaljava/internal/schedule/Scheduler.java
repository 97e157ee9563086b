package io.github.metaljava.internal.schedule;

import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.context.Clock;
import io.github.metaljava.internal.spi.BackendQueue;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the committed work of a device's queues starts, which means that it goes to the backend.
 *
 * <p>Work is pending here until its events have come and the conflicting work of other queues has ended. So nothing
 * ever waits on the GPU, where macOS fails a wait of some 5 seconds (ml-explore/mlx, 3830), and where the wait for a
 * failed signal would never end.
 */
public final class Scheduler {
    public final UnseenFaults unseenFaults = new UnseenFaults();

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    /** The queues that have pending work. */
    private final Set<WorkQueue> backlog = new LinkedHashSet<>();

    /** The pending and running work of all queues. */
    private int unfinished;

    /** What each queue in the backlog waits for. It is built on demand, and dropped at every change. */
    private @Nullable WaitGraph graph;

    /**
     * Takes work, after waiting for room in its queue.
     *
     * @param seal returns the sealed lists, or throws. It runs under the lock, once there is room
     * @return the last piece of work
     */
    public Work commit(Commit commit, Supplier<List<CommandList>> seal) {
        WorkQueue queue = commit.queue;
        Work last = null;
        boolean handsOver;
        lock.lock();
        try {
            while (isFull(queue)) {
                changed.await();
            }
            List<CommandList> lists = seal.get();
            for (int i = 0; i < lists.size(); i++) {
                last = new Work(commit, lists.get(i), last, i == lists.size() - 1);
                last.claim();
                queue.pending.add(last);
            }
            unfinished += lists.size();
            startAll(queue);
            if (!queue.pending.isEmpty()) {
                backlog.add(queue);
            }
            advance(queue);
            handsOver = commit.kind == Commit.Kind.ONCE && queue.isBetterOnOwnThread();
        } catch (InterruptedException e) {
            throw Bridge.ROOT.interrupted(
                    "Interrupted while the queue was full. Nothing was committed; commit() can be called again.", e);
        } finally {
            lock.unlock();
        }
        if (handsOver) {
            queue.handOver();
        } else {
            queue.submitStarted();
        }
        return Objects.requireNonNull(last);
    }

    /** Work that waits for an event takes no room, since the caller may be the one who is to signal it. */
    private boolean isFull(WorkQueue queue) {
        return queue.running.size() >= BackendQueue.MAX_UNFINISHED
                || (queue.pending.size() >= BackendQueue.MAX_UNFINISHED
                        && queue.pending.element().conflict != null
                        && !graph().isStalled(queue));
    }

    public boolean hasPending(WorkQueue queue) {
        return locked(() -> !queue.pending.isEmpty());
    }

    public void signal(Timeline timeline, long value) {
        update(() -> timeline.reach(value));
    }

    public boolean hasFailed(Timeline timeline, long value) {
        return locked(() -> timeline.failure(value) != null);
    }

    public void close(Timeline timeline) {
        update(timeline::close);
    }

    /** Notes that a list will not be committed, or not again. With a fault, its signals count as failed. */
    public void withdraw(CommandList list, @Nullable Fault fault) {
        if (list.hasSignals()) {
            update(() -> list.signals.forEach(signal -> signal.timeline().drop(signal.value(), fault)));
        }
    }

    /** Marks the results of ended work as valid or invalid, delivers its signals, and wakes the threads that wait for it. */
    void retire(Work work, @Nullable Fault fault) {
        lock.lock();
        try {
            unfinished--;
            work.queue.running.remove(work);
            work.retire(fault);
            advance(work.queue);
        } finally {
            work.markEnded();
            lock.unlock();
        }
    }

    /** Notes that the host waits for work. That work may then overtake conflicting work that still needs the host's signal. */
    public void demand(Work work, Work.Demand demand) {
        if (!work.hasStarted()) {
            update(() -> work.queue.demand(work, demand));
        }
    }

    /** Waits until work has started, and returns true, or until only a new signal could start it. */
    public boolean awaitStart(Work work) {
        lock.lock();
        try {
            while (!work.hasStarted() && !graph().isStalled(work.queue)) {
                changed.await();
            }
            return work.hasStarted();
        } catch (InterruptedException e) {
            throw Bridge.ROOT.interrupted("Interrupted while waiting for the device. The work goes on.", e);
        } finally {
            lock.unlock();
        }
    }

    /** Returns an event's value to the host, which may be polling for the next. */
    public long poll(Timeline timeline) {
        return locked(() -> {
            demandSignal(timeline, timeline.value + 1);
            observe(timeline, timeline.value);
            return timeline.value;
        });
    }

    /** Waits for a value. It throws what {@code closed} supplies if the event is closed and nothing is left to signal it. */
    public boolean await(Timeline timeline, long value, long timeoutNanos, Supplier<RuntimeException> closed)
            throws InterruptedException {
        lock.lock();
        try {
            for (long left = timeoutNanos; !timeline.hasReached(value); left = changed.awaitNanos(left)) {
                demandSignal(timeline, value);
                Fault fault = timeline.lost(value);
                if (fault != null) {
                    throw fault.report();
                }
                if (timeline.isOver(value)) {
                    throw closed.get();
                }
                if (left <= 0) {
                    return false;
                }
            }
            observe(timeline, value);
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void demandSignal(Timeline timeline, long value) {
        Work signaller = timeline.pendingSignaller(value);
        if (signaller != null && signaller.queue.demand(signaller, Work.Demand.POLLED)) {
            advance(null);
        }
    }

    /** Once the host has seen a queue's last signal, it may read bytes that the queue's pending work will overwrite. */
    private void observe(Timeline timeline, long value) {
        for (WorkQueue queue : backlog) {
            if (queue.lastSignals.stream().anyMatch(last -> last.timeline() == timeline && last.value() <= value)) {
                queue.hostTurn = Clock.tick();
            }
        }
    }

    private <T> T locked(Supplier<T> query) {
        lock.lock();
        try {
            return query.get();
        } finally {
            lock.unlock();
        }
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            advance(null);
        } finally {
            lock.unlock();
        }
    }

    /**
     * Starts all work that is ready. Encoding is slow, so the work reaches the backend only after the lock is released.
     *
     * @param own the queue whose started work the caller will submit. The others do that on their own threads
     */
    private void advance(@Nullable WorkQueue own) {
        graph = null;
        for (boolean again = !backlog.isEmpty(); again; again = !backlog.isEmpty() && graph().resolveStall()) {
            for (WorkQueue queue : backlog) {
                if (startAll(queue) && queue != own) {
                    queue.waiter.execute(queue::submitStarted);
                }
            }
            backlog.removeIf(queue -> queue.pending.isEmpty());
            graph = null;
        }
        changed.signalAll();
    }

    private boolean startAll(WorkQueue queue) {
        boolean any = false;
        while (!queue.pending.isEmpty() && isReady(queue.pending.element())) {
            queue.startNext();
            any = true;
        }
        return any;
    }

    /** Returns whether the first pending work of a queue can start, if only to fail. Otherwise it notes what holds it back. */
    private boolean isReady(Work work) {
        WorkQueue queue = work.queue;
        work.checkEvents();
        // A transfer is part of a host access, which has done its own waiting.
        boolean alone = queue.isTransfer || unfinished == queue.pending.size() + queue.running.size();
        if (alone || work.awaited != null) {
            work.conflict = null;
        } else {
            work.checkConflicts();
        }
        return work.awaited == null && work.conflict == null && queue.running.size() < BackendQueue.MAX_UNFINISHED;
    }

    private WaitGraph graph() {
        if (graph == null) {
            graph = new WaitGraph(backlog);
        }
        return graph;
    }
}

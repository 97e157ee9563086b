package io.github.metaljava;

import io.github.metaljava.internal.spi.BackendQueue;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the committed work of a device's queues goes to the backend.
 *
 * <p>Work that waits for an event stays here until the host has signalled it, or the backend has the signalling work
 * and nothing before it. So nothing that a backend holds can wait for ever.
 */
final class Scheduler {
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();

    /** The queues that have pending work. */
    private final Set<WorkQueue> backlog = new LinkedHashSet<>();

    /**
     * Takes work, after waiting for what Metal would otherwise block on in native code.
     *
     * @param seal ends the recording, or throws
     */
    List<Work> commit(WorkQueue queue, Supplier<List<Work>> seal) {
        lock.lock();
        try {
            while (queue.running.size() >= BackendQueue.MAX_UNFINISHED) {
                changed.await();
            }
            List<Work> works = seal.get();
            for (Work work : works) {
                for (Timeline.Point signal : work.signals) {
                    signal.timeline().promises.merge(work, signal.value(), Math::max);
                    signal.timeline().recordedSignals.decrementAndGet();
                }
            }
            queue.pending.addAll(works);
            backlog.add(queue);
            advance();
            return works;
        } catch (InterruptedException e) {
            throw WaitInterruptedException.of(
                    "Interrupted while the queue was full. Nothing was committed; commit() can be called again.", e);
        } finally {
            lock.unlock();
        }
    }

    void signal(Timeline timeline, long value) {
        update(() -> {
            timeline.value = Math.max(timeline.value, value);
            timeline.backend.signal(value);
        });
    }

    void close(Timeline timeline) {
        update(() -> timeline.closed = true);
    }

    /** Forgets the signals of work that will never be committed. */
    void discard(Work work) {
        if (!work.signals.isEmpty()) {
            update(() -> work.signals.forEach(
                    signal -> signal.timeline().recordedSignals.decrementAndGet()));
        }
    }

    /** Notes that work has left the backend, with a fault or without, and gives its signals their effect. */
    void retire(Work work, @Nullable Fault fault) {
        update(() -> {
            work.queue.running.remove(work);
            for (Timeline.Point signal : work.signals) {
                Timeline timeline = signal.timeline();
                timeline.promises.remove(work);
                if (fault == null) {
                    timeline.value = Math.max(timeline.value, signal.value());
                } else {
                    timeline.failedValue = Math.max(timeline.failedValue, signal.value());
                    timeline.failure = fault;
                    timeline.failures++;
                    // Metal never signals for failed work, and other work may be waiting on the GPU already.
                    timeline.backend.signal(signal.value());
                }
            }
        });
    }

    /** Returns the fault that cut a wait on the device short, if one has come since the work was submitted. */
    @Nullable
    Fault interference(Work.Dependency dependency) {
        lock.lock();
        try {
            Timeline timeline = dependency.point().timeline();
            return timeline.failures != dependency.failuresBefore()
                            && timeline.failedValue >= dependency.point().value()
                    ? timeline.failure
                    : null;
        } finally {
            lock.unlock();
        }
    }

    boolean await(Event event, long value, long timeoutNanos) throws InterruptedException {
        Timeline timeline = event.timeline;
        lock.lock();
        try {
            for (long left = timeoutNanos; timeline.value < value; left = changed.awaitNanos(left)) {
                Fault fault = timeline.lost(value);
                if (fault != null) {
                    throw fault.report();
                }
                if (!timeline.mayGetNewSignals() && timeline.promised(value, _ -> true) == null) {
                    throw event.device.context.closed(event);
                }
                if (left <= 0) {
                    return false;
                }
            }
            return true;
        } finally {
            lock.unlock();
        }
    }

    /** Leaves out the work that is held behind an event which nothing has been committed to signal. */
    List<Work> withoutHeld(List<Work> works) {
        if (works.stream().allMatch(Work::isSubmitted)) {
            return works;
        }
        lock.lock();
        try {
            Set<Work> free = ableToRun(_ -> false);
            return works.stream()
                    .filter(work -> work.isSubmitted() || free.contains(work))
                    .toList();
        } finally {
            lock.unlock();
        }
    }

    private void update(Runnable change) {
        lock.lock();
        try {
            change.run();
            advance();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    /** Submits all that can go. One queue's signal may free another queue, so this goes round until nothing moves. */
    private void advance() {
        boolean moved = true;
        while (moved && !backlog.isEmpty()) {
            moved = false;
            for (WorkQueue queue : backlog) {
                while (queue.running.size() < BackendQueue.MAX_UNFINISHED
                        && !queue.pending.isEmpty()
                        && settleWaits(queue.pending.element())) {
                    queue.running.add(queue.pending.element());
                    queue.submit(queue.pending.remove());
                    moved = true;
                }
            }
            backlog.removeIf(queue -> queue.pending.isEmpty());
        }
    }

    /** Returns whether work can leave its queue: to run, or to fail with an earlier piece or a lost signal. */
    private boolean settleWaits(Work work) {
        if (work.isDoomed()) {
            return true;
        }
        List<Work.Dependency> dependencies = new ArrayList<>(0);
        boolean blocked = false;
        for (Timeline.Point wait : work.waits) {
            Timeline timeline = wait.timeline();
            if (timeline.value >= wait.value()) {
                continue;
            }
            Fault lost = lost(wait);
            Work signaller = timeline.promised(wait.value(), other -> signalsSoon(other, work));
            if (lost != null) {
                work.doom(Fault.ofWait(wait, lost));
                return true;
            } else if (signaller != null && wait.value() > timeline.failedValue) {
                dependencies.add(new Work.Dependency(wait, signaller, timeline.failures));
            } else if (!timeline.mayGetNewSignals() && !canArrive(wait, ableToRun(Timeline::mayGetNewSignals))) {
                work.doom(Fault.ofClosedEvent(wait));
                return true;
            } else {
                blocked = true;
            }
        }
        if (!blocked) {
            work.dependencies = dependencies;
        }
        return !blocked;
    }

    /** macOS fails work that has waited some 5 seconds on the GPU (ml-explore/mlx, 3830), so no backlog is waited for there. */
    private static boolean signalsSoon(Work signaller, Work waiter) {
        return signaller.willRun()
                && (signaller.queue == waiter.queue
                        || (signaller.queue.running.peek() == signaller && signaller.dependencies.isEmpty()));
    }

    /** Returns why a value will not come: its signal failed, and any other is itself held behind the same event. */
    private @Nullable Fault lost(Timeline.Point wait) {
        Timeline timeline = wait.timeline();
        boolean stuck = wait.value() <= timeline.failedValue
                && !canArrive(wait, ableToRun(other -> other != timeline && other.mayGetNewSignals()));
        return stuck ? timeline.failure : timeline.lost(wait.value());
    }

    /**
     * Returns the pending work that will leave its queue, given what is committed.
     *
     * @param assumed the events to take as signalled
     */
    private Set<Work> ableToRun(Predicate<Timeline> assumed) {
        Set<Work> able = new HashSet<>();
        for (int known = -1; known < able.size(); ) {
            known = able.size();
            for (WorkQueue queue : backlog) {
                queue.pending.stream()
                        .takeWhile(work -> able.contains(work)
                                || work.waits.stream()
                                        .allMatch(wait -> assumed.test(wait.timeline()) || canArrive(wait, able)))
                        .forEachOrdered(able::add);
            }
        }
        return able;
    }

    private static boolean canArrive(Timeline.Point wait, Set<Work> able) {
        Timeline timeline = wait.timeline();
        return timeline.value >= wait.value()
                || timeline.lost(wait.value()) != null
                || timeline.promised(wait.value(), work -> work.isSubmitted() || able.contains(work)) != null;
    }
}

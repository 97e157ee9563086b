package io.github.metaljava.internal.schedule;

import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.context.Clock;
import io.github.metaljava.internal.context.Labels;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.telemetry.Telemetry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a {@link CommandList}, from its commit to its end. */
public final class Work {
    /** Is called around each piece of a command buffer, on the queue's thread, while nothing else of that queue runs. */
    public interface Observer {
        void before(Work work);

        /** Hands the commands to the backend. */
        default BackendSubmission submit(Work work) throws BackendFailure {
            return work.list().submit();
        }

        /** Takes the piece's fault, if it has one. {@code own} is the same fault, or null if other work caused it. */
        void after(Work work, @Nullable Fault fault, @Nullable Fault own);

        /** Returns what a wait for work that ended well is to throw, if anything. */
        @Nullable
        RuntimeException failure();
    }

    /** How the host waits for pending work. */
    public enum Demand {
        /** The host polls the work, waits with a timeout, or accesses the work's memory. */
        POLLED,

        /** The host blocks until the work has ended, and so cannot signal an event meanwhile. */
        AWAITED
    }

    public final WorkQueue queue;
    private final Commit commit;

    /** It is dropped at the end, since a {@code Submission} may be kept for long. */
    private @Nullable CommandList list;

    private @Nullable Use uses;
    private @Nullable BackendSubmission submission;

    /** What holds this back while it is first in its queue: an event, or else other work. The scheduler sets both. */
    Timeline.@Nullable Point awaited;

    @Nullable
    Work conflict;

    /** Whether a refusal must leave no trace: a call of {@code run} is waiting to throw it, and nothing has run yet. */
    private volatile boolean isSynchronous;

    private volatile boolean ended;

    /** Wakes those who wait. It completes just after {@link #ended} is set, outside the scheduler's lock. */
    final CompletableFuture<Boolean> afterEnd = new CompletableFuture<>();

    /** The queues whose pending work this does not wait for. */
    private List<WorkQueue> overtaken = List.of();

    private @Nullable Thread committer;
    private final long committedAt;

    /** When this took its place among the accesses to its memory: at the commit, or else when its events had come. */
    long orderedAt;

    private volatile boolean started;

    private @Nullable Work previous;
    private final boolean isLast;
    private boolean leftNoTrace;
    private final @Nullable Object telemetry;
    private volatile @Nullable Fault fault;
    private long deviceNanos;

    /** Takes the piece of the same commit that comes before, whose fault this one shares. */
    Work(Commit commit, CommandList list, @Nullable Work previous, boolean isLast) {
        this.queue = commit.queue;
        this.commit = commit;
        this.list = list;
        this.uses = commit.kind == Commit.Kind.PREPARED ? Use.copyOf(list.firstUse()) : list.firstUse();

        this.previous = previous;
        this.isLast = isLast;
        this.isSynchronous = commit.kind == Commit.Kind.SYNCHRONOUS;
        this.telemetry = Telemetry.beginSubmission();
        this.committer = Thread.currentThread();
        this.committedAt = Clock.tick();
    }

    /** Returns the commands of work that has not ended. */
    public CommandList list() {
        return Objects.requireNonNull(list);
    }

    /** Takes the work's place among the accesses to its memory and the signals of its events. */
    void claim() {
        List<Timeline.Point> signals = list().signals;
        for (int i = 0; i < signals.size(); i++) {
            signals.get(i).timeline().commit(signals.get(i).value(), this);
        }
        for (Use use = uses; use != null; use = use.next) {
            use.commit(this);
            use.resource.hazards.commit(use);
        }
    }

    /** Gives that place up, and drops the references to other work and to resources, under the scheduler's lock. */
    void retire(@Nullable Fault failure) {
        for (Use use = uses; use != null; use = use.next) {
            use.resource.hazards.retire(use, failure);
        }
        List<Timeline.Point> signals = list().signals;
        for (int i = 0; i < signals.size(); i++) {
            signals.get(i).timeline().retire(signals.get(i).value(), this, failure);
        }
        uses = null;
        list = null;
        submission = null;
        previous = null;
        committer = null;
    }

    long committedAt() {
        return committedAt;
    }

    /** Notes the first event that this waits for, and fails it if one will never come. */
    void checkEvents() {
        awaited = null;
        List<Timeline.Point> waits = list().waits;
        for (int i = waits.size() - 1; i >= 0; i--) {
            Timeline.Point wait = waits.get(i);
            Timeline timeline = wait.timeline();
            if (!isDoomed() && !timeline.hasReached(wait.value())) {
                awaited = wait;
                if (timeline.lost(wait.value()) != null || timeline.isOver(wait.value())) {
                    failWith(wait.fault());
                }
            }
        }
    }

    /** Notes the first work of another queue that has to end before this starts. */
    void checkConflicts() {
        if (conflict == null || conflict.list == null) {
            conflict = null;
            for (Use use = uses; use != null && conflict == null; use = use.next) {
                conflict = use.resource.hazards.firstConflict(use);
            }
        }
    }

    void overtakeConflict() {
        overtaken = new ArrayList<>(overtaken);
        overtaken.add(Objects.requireNonNull(conflict).queue);
        conflict = null;
    }

    boolean overtakes(Work other) {
        return overtaken.contains(other.queue);
    }

    /** Returns whether this reads bytes that earlier work of the conflicting queue has yet to write. */
    boolean readsPendingResults() {
        WorkQueue other = Objects.requireNonNull(conflict).queue;
        for (Use use = uses; use != null; use = use.next) {
            ByteRanges read = use.read();
            Predicate<Use> producer = earlier -> !earlier.work().hasStarted()
                    && !earlier.work().followsHostTurn()
                    && earlier.written().overlaps(read);
            if (use.resource.hazards.first(work -> work.queue == other && work.committedAt < committedAt, producer)
                    != null) {
                return queue.context.validator.enforces(RuleId.READ_BEFORE_SIGNAL);
            }
        }
        return false;
    }

    /** Returns whether the host has seen the queue's last signal since this commit, and so wants the bytes as of that signal. */
    public boolean followsHostTurn() {
        return committedAt < queue.hostTurn;
    }

    void start() {
        orderedAt = list().hasWaits() ? Clock.tick() : committedAt;
        List<Timeline.Point> signals = list().signals;
        for (int i = 0; i < signals.size(); i++) {
            signals.get(i).timeline().start(signals.get(i).value(), this);
        }
        if (!isDoomed()) {
            fault = consumedFault(true);
        }
        started = true;
    }

    public boolean hasStarted() {
        return started;
    }

    boolean retries(Fault failure) {
        return failure.wasKnownTo(Objects.requireNonNull(committer), committedAt);
    }

    synchronized boolean invalidatesResults(Fault failure) {
        leftNoTrace |= isSynchronous && failure.isRefusal();
        return !leftNoTrace;
    }

    /** Lets an interrupted thread stop waiting, unless the work is ending with a refusal that only this wait can report. */
    private synchronized boolean stopWaiting() {
        if (!leftNoTrace && committer == Thread.currentThread()) {
            isSynchronous = false;
        }
        return !leftNoTrace;
    }

    private @Nullable Fault consumedFault(boolean early) {
        List<Fault> faults = new ArrayList<>(0);
        if (!queue.isTransfer) {
            for (Use use = uses; use != null; use = use.next) {
                if (use.resource.hazards.hasInvalidBytes()) {
                    faults.addAll(use.resource.hazards.consumedBy(use, early));
                }
            }
        }
        return faults.isEmpty()
                ? null
                : Fault.following(
                        ("%s uses bytes that are invalid until they are written again, since the work that was to write them"
                                        + " failed.")
                                .formatted(subject(null)),
                        faults);
    }

    /** Returns whether this is the last piece of its command buffer. */
    public boolean isLast() {
        return isLast;
    }

    boolean isPrepared() {
        return commit.kind == Commit.Kind.PREPARED;
    }

    boolean isObserved() {
        return commit.observer != null;
    }

    /** Hands the work to the backend, unless it is not to run. An observer hears of it once all before it has ended. */
    void submit() {
        Observer observer = commit.observer;
        try {
            // An observer reads the memory too, so it needs the same check.
            Fault obstacle = commit.lastCheck(list());
            if (obstacle == null && observer != null) {
                observer.before(this);
            } else if (obstacle != null && !isDoomed()) {
                failWith(obstacle);
            }
            if (!isDoomed()) {
                submission = observer != null ? observer.submit(this) : list().submit();
            }
        } catch (BackendFailure | RuntimeException | Error e) {
            failWith(faultOf(e));
        }
    }

    /** Fails the work without running it. */
    void failWith(Fault reason) {
        fault = reason;
        awaited = null;
    }

    public boolean isDoomed() {
        if (fault == null && previous != null) {
            fault = previous.fault;
        }
        return fault != null;
    }

    /** Waits for the backend, on the queue's thread, and then ends the work. */
    void finish() {
        Fault own = null;
        try {
            own = submission == null ? null : outcomeOf(submission);
            if (!isDoomed()) {
                // The device may have run this on what failed work left behind, and that is then the first cause.
                Fault consumed = consumedFault(false);
                fault = consumed != null ? consumed : own;
            }
        } catch (RuntimeException | Error e) {
            // Whatever went wrong, those who wait must hear of it.
            fault = faultOf(e);
        }
        try {
            if (commit.observer != null) {
                commit.observer.after(this, fault, own == fault ? own : null);
            }
        } finally {
            end(fault);
        }
    }

    private @Nullable Fault outcomeOf(BackendSubmission submitted) {
        isSynchronous = false;
        Outcome outcome = submitted.finish();
        if (outcome instanceof Outcome.Completed(long nanos)) {
            deviceNanos = nanos;
            outcome = list().checkPostconditions().orElse(outcome);
        }
        return outcome instanceof Outcome.Failed failed ? describe(failed.reason(), failed.kernel(), null) : null;
    }

    private Fault faultOf(Throwable cause) {
        return describe(cause instanceof BackendFailure ? "" + cause.getMessage() : cause.toString(), null, cause);
    }

    private Fault describe(String reason, @Nullable String kernel, @Nullable Throwable cause) {
        Set<String> names = list().kernelNames();
        String culprit = kernel == null && names.size() == 1 ? names.iterator().next() : kernel;
        return Fault.of("%s failed on %s. %s".formatted(subject(kernel), queue.context.name(), reason), culprit, cause);
    }

    /** Names this work at the start of a sentence. A backend that knows the culprit names it in its own reason. */
    private String subject(@Nullable String culprit) {
        Set<String> names = list().kernelNames();
        String what = culprit != null || names.isEmpty()
                ? "Work"
                : names.size() == 1 ? "Kernel '" + names.iterator().next() + "'" : "Work with the kernels " + names;
        return list().label() == null ? what : what + " in" + Labels.show(list().label());
    }

    /** Releases the resources before it wakes anyone, so that a closed buffer has been freed when a wait returns. */
    private void end(@Nullable Fault failure) {
        try {
            for (Use use = uses; use != null; use = use.next) {
                if (use.writes()) {
                    use.resource.deviceHasWritten();
                }
            }
            if (telemetry != null) {
                Telemetry.endSubmission(
                        telemetry,
                        queue.context.info.id(),
                        list().label(),
                        list().kernelNames(),
                        deviceNanos,
                        failure != null);
            }
            deviceNanos += previous == null ? 0 : previous.deviceNanos;
            if (failure != null && (previous == null || previous.fault != failure)) {
                queue.scheduler.unseenFaults.add(failure);
            }
            if (!isPrepared()) {
                list().release();
            }
            if (isLast) {
                commit.held.release();
            }
        } finally {
            try {
                queue.scheduler.retire(this, failure);
            } finally {
                afterEnd.complete(true);
            }
        }
    }

    void markEnded() {
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }

    /** Waits for the end, for at most the given time, and returns whether it came. */
    public boolean awaitEnd(long nanos) {
        // A thread that is interrupted already must hear of it, however soon the work ends.
        if (nanos > 0 && !hasEnded() && !Thread.currentThread().isInterrupted()) {
            // A wait with a timeout must not get caught up in the encoding.
            if (nanos == Long.MAX_VALUE) {
                queue.takeOver();
            }
            queue.waiter.awaitBriefly(this::hasEnded, nanos);
        }
        try {
            if (!hasEnded() && Thread.interrupted()) {
                throw new InterruptedException();
            }
            return hasEnded() || (nanos > 0 && afterEnd.get(nanos, TimeUnit.NANOSECONDS));
        } catch (TimeoutException _) {
            return hasEnded();
        } catch (ExecutionException e) {
            throw new AssertionError("The future only ever completes normally", e);
        } catch (InterruptedException e) {
            if (stopWaiting()) {
                throw Bridge.ROOT.interrupted("Interrupted while waiting for the device. The work goes on.", e);
            }
            awaitEndUninterruptibly();
            Thread.currentThread().interrupt();
            return true;
        }
    }

    void awaitEndUninterruptibly() {
        afterEnd.join();
    }

    /** Returns what work that has ended throws, without counting that as reported. */
    @Nullable
    RuntimeException exception() {
        Fault failure = fault;
        return failure != null ? failure.toException() : commit.observer != null ? commit.observer.failure() : null;
    }

    void acknowledgeFault() {
        Fault failure = fault;
        if (failure != null && hasEnded()) {
            failure.acknowledge();
        }
    }

    /** Returns the device's time for this and the pieces before it, once it has ended. */
    public long deviceNanos() {
        return deviceNanos;
    }
}

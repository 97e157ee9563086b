package io.github.metaljava.integration.sequences;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.DeviceFaultException;
import io.github.metaljava.Submission;
import io.github.metaljava.integration.sequences.Command.EventStep;
import io.github.metaljava.integration.sequences.Model.Commands;
import io.github.metaljava.integration.sequences.Model.Counter;
import io.github.metaljava.integration.sequences.Model.Part;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Committed work: what has ended, what is held behind an event, and what has failed. The model runs each command as soon
 * as nothing holds it back, so the test waits only for work that can end. Where two queues would run at once, or the
 * host cannot know how far held work has come, what they write becomes undefined.
 */
final class Schedule {
    enum Outcome {
        SUCCEEDS,
        OPEN,
        FAILS;

        Verdict judge(Verdict verdict) {
            return verdict.mayRefuseIf(this == OPEN, Verdict.FAULT).refuseIf(this == FAILS, Verdict.FAULT);
        }
    }

    /** One commit. */
    static final class Job {
        final Submission real;
        Outcome outcome = Outcome.SUCCEEDS;
        private final Part queue;
        private final List<Command> commands;
        private final List<Span> contested = new ArrayList<>();
        private int next;
        private boolean ended;

        Job(Part queue, List<Command> commands, Submission real) {
            this.queue = queue;
            this.commands = commands;
            this.real = real;
        }

        boolean isHeld() {
            return !ended;
        }

        private Stream<EventStep> stepsAhead() {
            return steps(commands.subList(next, commands.size()));
        }

        private void worsen(Outcome other) {
            outcome = other.compareTo(outcome) > 0 ? other : outcome;
        }
    }

    private final Pool<Commands> commandBuffers;
    private final Tally tally;
    private final List<Job> held = new ArrayList<>();
    private final List<Submission> unawaited = new ArrayList<>();
    private Part busyQueue;

    Schedule(Pool<Commands> commandBuffers, Tally tally) {
        this.commandBuffers = commandBuffers;
        this.tally = tally;
    }

    static Stream<EventStep> steps(List<Command> commands) {
        return commands.stream().filter(EventStep.class::isInstance).map(EventStep.class::cast);
    }

    /** Nothing waits for work unless another queue is used next, so host access has to. */
    void turnTo(Part queue) {
        if (queue != busyQueue) {
            awaitEnded();
            busyQueue = queue;
        }
    }

    void add(Job job) {
        held.add(job);
        advance();
        if (job.isHeld()) {
            Tally.count(tally.work, "held");
        }
    }

    void awaitEnded() {
        unawaited.forEach(Submission::await);
        unawaited.clear();
    }

    boolean holds(Part queue) {
        return held.stream().anyMatch(job -> job.queue == queue);
    }

    boolean isAnyPartway() {
        return held.stream().anyMatch(job -> job.next > 0);
    }

    /** Returns the waits that committed work has yet to pass. */
    List<EventStep> blockingWaits() {
        return held.stream().flatMap(Job::stepsAhead).filter(EventStep::blocks).toList();
    }

    /** Returns how a wait ends, once its event has reached the value. */
    Outcome outcomeOf(EventStep wait) {
        Counter event = wait.event();
        if (wait.value() <= 0 || wait.value() > event.doubtful) {
            return Outcome.SUCCEEDS;
        }
        return wait.value() > event.sound && !isCommittedToSignal(wait) ? Outcome.FAILS : Outcome.OPEN;
    }

    /** Runs what can run. It follows whatever may have signalled or closed an event, or discarded a signal. */
    void advance() {
        if (held.isEmpty()) {
            return;
        }
        Set<Job> moved = new LinkedHashSet<>();
        boolean races = runReadyJobs(moved);
        resolveOutcomes(moved);
        // It is left open when a failure reaches held work, so all of that is brought to an end.
        if (Stream.concat(moved.stream(), held.stream()).anyMatch(job -> job.outcome != Outcome.SUCCEEDS)
                || blockingWaits().stream()
                        .anyMatch(wait -> wait.event().isClosed() && !isRecordedToSignal(wait.event()))) {
            races |= !held.isEmpty();
            releaseAll(moved);
        }
        if (moved.stream().anyMatch(job -> job.queue != busyQueue)) {
            busyQueue = null;
        }
        for (Job job : moved) {
            account(job, races);
        }
        if (!held.isEmpty()) {
            awaitEnded();
        }
    }

    /** Returns whether two queues could run at once. */
    private boolean runReadyJobs(Set<Job> moved) {
        boolean races = false;
        for (List<Job> ready = ready(); !ready.isEmpty(); ready = ready()) {
            races |= ready.size() > 1;
            moved.add(ready.getFirst());
            step(ready.getFirst());
        }
        return races;
    }

    private List<Job> ready() {
        Set<Part> queues = new HashSet<>();
        List<Job> ready = new ArrayList<>();
        for (Job job : held) {
            boolean waits = job.next < job.commands.size()
                    && job.commands.get(job.next) instanceof EventStep step
                    && step.blocks()
                    && (!step.event().isClosed() || isCommittedToSignal(step) || isRecordedToSignal(step.event()));
            if (queues.add(job.queue) && !waits) {
                ready.add(job);
            }
        }
        return ready;
    }

    private void step(Job job) {
        if (job.next < job.commands.size()) {
            Command command = job.commands.get(job.next++);
            command.run();
            if (command instanceof EventStep step && step.signals()) {
                step.event().raise(step.value(), job.outcome == Outcome.FAILS);
            } else if (command instanceof EventStep step && step.blocks()) {
                job.worsen(Outcome.FAILS);
            } else if (command instanceof Dispatch dispatch) {
                Tally.count(tally.computed, dispatch.program().kernel());
            }
        }
        if (job.next == job.commands.size()) {
            job.ended = true;
            held.remove(job);
        }
    }

    /** Passes failures on, from work that signals to work that waits. */
    private void resolveOutcomes(Set<Job> moved) {
        List<Job> jobs = Stream.concat(moved.stream(), held.stream()).toList();
        for (int round = 0; round <= jobs.size(); round++) {
            for (Job job : jobs) {
                steps(job.commands).filter(step -> !step.signals()).forEach(wait -> job.worsen(outcomeOf(wait)));
                if (job.outcome != Outcome.SUCCEEDS) {
                    steps(job.commands)
                            .filter(EventStep::signals)
                            .forEach(signal -> signal.event().doubt(signal.value()));
                }
            }
        }
    }

    private void releaseAll(Set<Job> moved) {
        // Whether a failure or the host's signal comes first is a race.
        Map<Counter, Long> highest = new LinkedHashMap<>();
        held.stream()
                .flatMap(Job::stepsAhead)
                .forEach(step -> highest.merge(
                        step.event(), Math.max(step.value(), step.event().reached()), Math::max));
        highest.forEach((event, value) -> {
            if (!event.isClosed()) {
                event.real.signal(value);
                event.signalFromHost(value);
            }
        });
        if (!held.isEmpty()) {
            commandBuffers.all().stream().filter(Commands::signals).forEach(Part::close);
        }
        runReadyJobs(moved);
        // What is left waits in a circle for closed events, so nothing can signal them.
        while (!held.isEmpty()) {
            Job job = held.getFirst();
            held.forEach(other -> other.worsen(Outcome.OPEN));
            job.next++;
            moved.add(job);
            runReadyJobs(moved);
            Tally.count(tally.work, "deadlocked");
        }
        resolveOutcomes(moved);
        // A failure takes time to reach work that the model has moved past already, so the signal may overtake it there
        // too.
        if (highest.keySet().stream().anyMatch(event -> !event.isClosed())) {
            moved.stream().filter(job -> job.outcome == Outcome.FAILS).forEach(job -> job.outcome = Outcome.OPEN);
        }
    }

    private void account(Job job, boolean races) {
        List<Span> written = job.commands.subList(0, job.next).stream()
                .flatMap(command -> command.writes().stream())
                .toList();
        if (races || job.outcome != Outcome.SUCCEEDS) {
            written.forEach(Span::forget);
        }
        if (job.isHeld()) {
            job.contested.addAll(written);
            written.forEach(span -> span.memory().contested.add(span));
        } else if (job.outcome != Outcome.SUCCEEDS) {
            awaitFailure(job);
        } else if (job.real != null) {
            unawaited.add(job.real);
            steps(job.commands)
                    .filter(EventStep::signals)
                    .forEach(signal -> signal.event().confirm(signal.value()));
        }
        if (!job.isHeld() && !job.contested.isEmpty()) {
            awaitEnded();
            job.contested.forEach(span -> span.memory().contested.remove(span));
            job.contested.forEach(Span::forget);
        }
    }

    /** A fault that no one has seen would be thrown by some later host access. */
    private void awaitFailure(Job job) {
        try {
            job.real.await();
            assertEquals(Outcome.OPEN, job.outcome, "Work that waited for a signal that never came ended well");
        } catch (DeviceFaultException _) {
            Tally.count(tally.work, "failed");
        }
    }

    private boolean isCommittedToSignal(EventStep wait) {
        return held.stream().flatMap(Job::stepsAhead).anyMatch(step -> step.satisfies(wait));
    }

    private boolean isRecordedToSignal(Counter event) {
        return commandBuffers.all().stream()
                .filter(commands -> !commands.isSpent())
                .flatMap(commands -> steps(commands.recorded))
                .anyMatch(step -> step.signals() && step.event() == event);
    }
}

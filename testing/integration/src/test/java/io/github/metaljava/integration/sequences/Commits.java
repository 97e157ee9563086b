package io.github.metaljava.integration.sequences;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.metaljava.Storage;
import io.github.metaljava.Submission;
import io.github.metaljava.integration.sequences.Access.Mode;
import io.github.metaljava.integration.sequences.Model.DirectAccess;
import io.github.metaljava.integration.sequences.Model.Part;
import io.github.metaljava.integration.sequences.Schedule.Job;
import io.github.metaljava.integration.sequences.Schedule.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;

/** Commits and {@code run}, and the faults that are injected into them. */
final class Commits {
    /** {@code MTLCommandBufferErrorTimeout}, as when the GPU's watchdog kills the work. */
    private static final int TIMEOUT = 2;

    private Commits() {}

    static void commit(World world, Model.Work work, Verdict verdict, Supplier<Submission> commit) {
        verdict.refuseIf(work.committed, "commit-twice");
        submit(world, work, work.recorded, verdict, commit, work, work.queue, work.recorded);
    }

    static void run(
            World world,
            Model.Handle handle,
            List<Command> commands,
            Verdict verdict,
            Runnable run,
            Object... details) {
        Supplier<Submission> call = () -> {
            run.run();
            return null;
        };
        submit(world, handle, commands, verdict, call, details);
    }

    /** If a dispatch has no defined result, the stand-in checks all the dispatches and products but runs none. */
    private static void submit(
            World world,
            Part owner,
            List<Command> commands,
            Verdict verdict,
            Supplier<Submission> call,
            Object... details) {
        if (verdict.isIllegal()) {
            world.call(verdict, call, details);
            return;
        }
        Schedule schedule = world.schedule;
        Model.Work work = owner instanceof Model.Work recorded ? recorded : null;
        Part queue = work != null ? work.queue : owner;
        List<Access> accesses = Access.of(commands);
        boolean hasEvents = Schedule.steps(commands).findAny().isPresent();
        boolean startsAtOnce = !schedule.holds(queue) && !schedule.conflictsWithHeld(accesses, queue);
        boolean runs = commands.stream().allMatch(Command::isDefined);
        // The switches of the stand-in act on whatever reaches Metal meanwhile, and held work would reach it later.
        if (!runs && (hasEvents || !startsAtOnce)) {
            if (work != null) {
                work.discard();
            }
            return;
        }
        judgeMemory(world, verdict, accesses, hasEvents || !startsAtOnce);
        Inputs inputs = Inputs.of(accesses);
        boolean fails = !verdict.isIllegal()
                && startsAtOnce
                && !schedule.isAnyPartway()
                && inputs.outcome == Outcome.SUCCEEDS
                // Committing the last signal of a closed event releases held work, which could take the failure.
                && Schedule.steps(commands)
                        .allMatch(step -> step.signals() && !step.event().isClosed())
                && world.dice.oneIn(hasEvents ? 5 : 25);
        if (work == null) {
            judgeRun(world, verdict, accesses, inputs, fails);
        }
        if (!runs || fails || hasEvents) {
            schedule.awaitEnded();
        }
        if (!runs) {
            world.standIn.skipKernels();
        }
        if (fails) {
            world.standIn.failNextCommandBuffer(TIMEOUT);
        }
        Optional<Optional<Submission>> submitted = world.call(verdict, () -> Optional.ofNullable(call.get()), details);
        if (!runs || fails) {
            submitted.flatMap(Function.identity()).ifPresent(submission -> awaitMetal(world, submission));
        }
        world.standIn.runKernels();
        if (submitted.isEmpty()) {
            world.standIn.failNextCommandBuffer(0);
            afterRefusal(world, accesses, inputs);
            return;
        }
        List<Command> running = commands.stream()
                .map(command ->
                        runs || command instanceof Command.Copy ? command : new Command.Skipped(command.accesses()))
                .toList();
        world.tally.skippedDispatches +=
                running.stream().filter(Command.Skipped.class::isInstance).count();
        Job job = new Job(queue, running, submitted.get().orElse(null), fails);
        if (work != null) {
            work.committed = !(work instanceof Model.Prepared);
            world.lastJob = job;
        }
        schedule.add(job);
    }

    /** A commit may return before Metal has the work, which the stand-in's switches are meant for. */
    private static void awaitMetal(World world, Submission submission) {
        Future<?> end = submission.toFuture();
        while (world.standIn.unfinishedCommandBuffers() == 0 && !end.isDone()) {
            assertFalse(Thread.interrupted(), "The work never reached Metal");
            Thread.yield();
        }
    }

    /** Work that starts later is judged only then, so the model first ends the direct accesses that it could meet. */
    static void judgeMemory(World world, Verdict verdict, List<Access> accesses, boolean mayWait) {
        for (Access access : accesses) {
            // An empty copy records nothing, but a kernel may be bound to an empty view.
            boolean shrunk = access.span().memory().shrunk;
            verdict.mayRefuseIf(shrunk, HostAccesses.SHRUNK)
                    .refuseIf(shrunk && access.span().size() > 0);
        }
        for (DirectAccess direct : world.directAccesses.all()) {
            if (direct.storage == Storage.MANAGED && mayWait) {
                direct.close();
            } else if (direct.storage == Storage.MANAGED
                    && !direct.isClosed()
                    && accesses.stream().anyMatch(direct.access()::conflictsWith)) {
                world.schedule.awaitEnded();
                verdict.refuseIf(true, "managed-access-open");
            }
        }
    }

    private static void judgeRun(World world, Verdict verdict, List<Access> accesses, Inputs inputs, boolean fails) {
        for (Access access : accesses) {
            verdict.refuseIf(
                    world.inOpenBatches().stream().anyMatch(other -> other.writesTo(access.span())),
                    HostAccesses.BEFORE_COMMIT);
            if (access.mode() == Mode.READ) {
                world.schedule.judgeRead(verdict, access.span());
            }
        }
        inputs.judge(verdict).refuseIf(fails, Verdict.FAULT);
    }

    /** A run that the device's fault ends has taken place all the same, unlike one that is refused. */
    private static void afterRefusal(World world, List<Access> accesses, Inputs inputs) {
        if (world.lastReason.equals(Verdict.FAULT)) {
            Tally.count(world.tally.work, inputs.failures.isEmpty() ? "failed" : "inherited a fault");
            inputs.heard();
            Failure failure = new Failure(List.of(Verdict.FAULT), Outcome.SUCCEEDS);
            for (Access access : accesses) {
                if (access.writes()) {
                    access.span().forget();
                    access.span().invalidate(failure);
                }
            }
        } else if (Failure.ANY_REASON.contains(world.lastReason)) {
            inputs.failures.forEach(Failure::perhapsHeard);
        }
    }
}

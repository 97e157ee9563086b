package io.github.metaljava.integration.sequences;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Grid;
import io.github.metaljava.KernelProfile;
import io.github.metaljava.Sampler;
import io.github.metaljava.Submission;
import io.github.metaljava.ThreadgroupMemory;
import io.github.metaljava.integration.sequences.Model.Handle;
import io.github.metaljava.integration.sequences.Model.Image;
import io.github.metaljava.integration.sequences.Model.Pipeline;
import io.github.metaljava.integration.sequences.Model.Plain;
import io.github.metaljava.integration.sequences.Model.Steps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** {@code run}, batches and submissions. */
final class BatchOperations {
    static final List<Operation> OPERATIONS = List.of(
            Operation.of("run", 130, world -> dispatch(world, null)),
            Operation.of("newBatch", 20, BatchOperations::newBatch),
            Operation.of("dispatch in batch", 70, world -> dispatch(world, world.batches.pick())),
            Operation.of("commit batch", 25, BatchOperations::commit),
            Operation.of("queue.newBatch", 12, BatchOperations::newBatchOfQueue),
            Operation.of("prepare", 14, BatchOperations::prepare),
            Operation.of("commit prepared", 35, BatchOperations::commitPrepared),
            Operation.of("profile", 20, BatchOperations::profile),
            Operation.of("await", 15, BatchOperations::await));

    private BatchOperations() {}

    private static void newBatch(World world) {
        Handle handle = world.handles.pick();
        world.call(Verdict.on(handle), handle.real::newBatch, handle)
                .ifPresent(real -> world.batches.add(new Steps(handle, real)));
    }

    private static void newBatchOfQueue(World world) {
        Model.Queue queue = world.queues.pick();
        world.call(Verdict.on(queue), queue.real::newBatch, queue)
                .ifPresent(real -> world.batches.add(new Steps(queue, real)));
    }

    private static void prepare(World world) {
        Steps batch = world.batches.pick(other -> !other.recorded.isEmpty());
        world.call(Verdict.on(batch).refuseIf(batch.committed, "commit-twice"), batch.real::prepare, batch)
                .ifPresent(real -> {
                    batch.committed = true;
                    world.prepared.add(new Model.Prepared(batch, real));
                });
    }

    private static void commitPrepared(World world) {
        Model.Prepared prepared = world.prepared.pick();
        Commits.commit(world, prepared, Verdict.on(prepared), prepared.real::commit);
    }

    /** A profile waits, so it is tried only on work that will start at once and end well. */
    private static void profile(World world) {
        Model.Prepared prepared = world.prepared.pick();
        List<Access> accesses = Access.of(prepared.recorded);
        if (world.schedule.holdsAny()
                || Schedule.steps(prepared.recorded).findAny().isPresent()
                || !prepared.recorded.stream().allMatch(Command::isDefined)
                || Inputs.of(accesses).meetsFailure) {
            return;
        }
        Verdict verdict = Verdict.on(prepared);
        if (!verdict.isIllegal()) {
            Commits.judgeMemory(world, verdict, accesses, false);
        }
        world.call(verdict, prepared.real::profile, prepared, prepared.recorded).ifPresent(profile -> {
            assertEquals(
                    prepared.recorded.stream()
                            .filter(Dispatch.class::isInstance)
                            .count(),
                    profile.entries().stream()
                            .filter(entry -> !entry.kernel().startsWith("("))
                            .mapToLong(KernelProfile.Entry::count)
                            .sum());
            world.schedule.add(new Schedule.Job(prepared.queue, prepared.recorded, null, false));
        });
    }

    private static void commit(World world) {
        Steps batch = world.batches.pick();
        Commits.commit(world, batch, Verdict.on(batch), batch.real::commit);
    }

    private static void dispatch(World world, Steps batch) {
        Dice dice = world.dice;
        Pipeline pipeline = batch == null ? world.pipelines.pick() : world.pipelines.pickOf(batch.handle);
        Kernel kernel = pipeline.program.kernel();
        List<Argument> arguments = kernel.parameters.stream()
                .map(parameter -> Argument.random(world, pipeline.handle, parameter))
                .toList();
        int room = world.gpu.maxThreadgroupMemoryBytes() - kernel.staticThreadgroupBytes();
        long tileBytes = dice.oneIn(4) ? dice.among(room, room + 1, room - 1, 1) : dice.around(200);
        Image image = kernel.texture == null
                ? null
                : dice.orNull(TextureOperations.fitting(world, pipeline.handle, kernel.texture));
        Plain<Sampler> sampler = kernel.hasSampler() ? dice.orNull(world.samplers.pickOf(pipeline.handle)) : null;
        Dispatch dispatch = Dispatch.over(world, pipeline.handle, pipeline.program, arguments, tileBytes)
                .with(image, sampler);
        int surplus = dice.oneIn(30) ? dice.among(-1, 1) : 0;
        boolean noGrid = dice.oneIn(80);
        Verdict verdict = Verdict.on(pipeline)
                .refuseIf(noGrid, Verdict.NULL)
                .mayRefuseIf(
                        (kernel.texture != null && image == null) || (kernel.hasSampler() && sampler == null),
                        Verdict.NULL)
                .refuseIf(surplus != 0, "argument-count-mismatch")
                .refuseIf(kernel.hasTile() && tileBytes < 0, "negative-size");
        Runnable call = () -> {
            List<Object> values = new ArrayList<>();
            arguments.forEach(argument -> values.add(argument.java()));
            if (kernel.hasTile()) {
                values.add(ThreadgroupMemory.bytes(tileBytes));
            }
            if (kernel.texture != null) {
                values.add(image == null ? null : image.real);
            }
            if (kernel.hasSampler()) {
                values.add(sampler == null ? null : sampler.real);
            }
            Object[] passed = Arrays.copyOf(values.toArray(), values.size() + surplus);
            Arrays.fill(passed, Math.min(values.size(), passed.length), passed.length, 1);
            Grid grid = noGrid ? null : dispatch.shape().toGrid();
            if (batch == null) {
                pipeline.real.run(grid, passed);
            } else {
                batch.real.dispatch(pipeline.real, grid, passed);
            }
        };
        play(world, pipeline, batch, dispatch, verdict, call);
    }

    /** Judges and makes a dispatch of a pipeline or an interface: in the batch, or at once if there is none. */
    static void play(World world, Model.Part owner, Steps batch, Dispatch dispatch, Verdict verdict, Runnable call) {
        dispatch.shape().judgeForm(verdict);
        // An empty grid is skipped, whether or not the rest is checked first.
        Verdict rest = dispatch.shape().isEmpty() ? new Verdict() : verdict;
        Handle handle = batch == null ? owner.handle : batch.handle;
        dispatch.judge(rest, handle, world.gpu);
        dispatch.parts().forEach(part -> rest.passing(part, handle));
        verdict.mayRefuseFor(rest);
        if (batch != null) {
            verdict.passing(batch, owner.handle).refuseIf(batch.committed, "encode-after-end", "commit-twice");
        }
        List<Command> launched = dispatch.shape().isEmpty() ? List.of() : List.of(dispatch);
        if (batch == null) {
            Commits.run(world, handle, launched, verdict, call, owner, dispatch);
        } else if (world.acceptsConfined(verdict, call, batch, owner, dispatch)) {
            batch.recorded.addAll(launched);
            // Only a long batch is encoded while it is still open.
            for (int i = world.dice.oneIn(40) ? 200 : 0; i > 0; i--) {
                call.run();
                batch.recorded.addAll(launched);
            }
        }
    }

    /** Committed work runs to its end whatever has been closed, so a wait is always legal. */
    private static void await(World world) {
        Schedule.Job job = world.lastJob;
        if (job == null) {
            return;
        }
        Submission submission = job.real;
        if (job.isHeld()) {
            world.call(new Verdict(), () -> submission.await(Duration.ofNanos(1)), "held")
                    .ifPresent(ended -> assertFalse(ended));
            return;
        }
        Duration longest = Duration.ofSeconds(Long.MAX_VALUE);
        Duration timeout = world.dice.among(Duration.ZERO, Duration.ofSeconds(Long.MIN_VALUE), longest, null);
        Verdict verdict = job.outcome.judge(new Verdict().refuseIf(timeout == null, Verdict.NULL));
        if (verdict.isIllegal() || verdict.isUndecided()) {
            // A short wait may end before the work does, and then has no fault to throw.
            Schedule.endOf(submission);
        }
        Optional<Boolean> result = world.call(verdict, () -> submission.await(timeout), timeout);
        if (result.isEmpty() && timeout != null && job.unseen != null) {
            job.unseen.heard();
        }
        result.ifPresent(ended -> {
            assertTrue(ended || !timeout.equals(longest));
            submission.toFuture().join();
            assertTrue(submission.await(Duration.ZERO));
            assertFalse(submission.deviceTime().isNegative());
        });
    }
}

package io.github.metaljava.internal.record;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.schedule.Fault;
import io.github.metaljava.internal.schedule.Work;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.Outcome;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Times the commands of one commit by giving each a submission of its own, which is the one way that every backend has.
 * Each then ends before the next begins, so barriers and fences are left out.
 */
public final class Profiler implements Work.Observer {
    /** A kernel, or the kind of another command in parentheses, with the most specific label that it has. */
    public record Key(String kernel, @Nullable String label) {}

    /** How often something ran, and for how long in all. */
    public record Total(long count, long nanos) {
        public Total plus(Total other) {
            return new Total(count + other.count, nanos + other.nanos);
        }
    }

    /** In the order of their first commands. It may be read once the work has ended. */
    public final Map<Key, Total> totals = new LinkedHashMap<>();

    private final Work.@Nullable Observer other;

    /** Takes another observer of the same commit. */
    public Profiler(Work.@Nullable Observer other) {
        this.other = other;
    }

    @Override
    public BackendSubmission submit(Work work) {
        return () -> {
            try {
                return run(work.list(), work.queue.backend);
            } catch (BackendFailure e) {
                return new Outcome.Failed(String.valueOf(e.getMessage()), null);
            }
        };
    }

    private Outcome run(CommandList list, BackendQueue queue) throws BackendFailure {
        Map<Command.Ref, CommandList.Pipeline> pipelines = list.pipelines();
        String label = list.label();
        long sum = 0;
        for (Command command : list.commands()) {
            if (command instanceof Command.Label(String text)) {
                label = text;
            } else if (command instanceof Command.EndEncoding) {
                label = list.label();
            }
            Key key = keyOf(command, pipelines, label);
            if (key != null) {
                Outcome outcome = queue.submit(alone(command)).finish();
                if (!(outcome instanceof Outcome.Completed(long nanos))) {
                    return outcome;
                }
                totals.merge(key, new Total(1, nanos), Total::plus);
                sum += nanos;
            }
        }
        return new Outcome.Completed(sum);
    }

    /** Returns null for a command that does no work. */
    private static @Nullable Key keyOf(
            Command command, Map<Command.Ref, CommandList.Pipeline> pipelines, @Nullable String label) {
        return switch (command) {
            case Command.Dispatch dispatch -> {
                CommandList.Pipeline pipeline = Objects.requireNonNull(pipelines.get(dispatch.pipeline()));
                String own = pipeline.label();
                yield new Key(pipeline.spec().kernel(), own != null ? own : label);
            }
            case Command.Multiply _ -> new Key("(multiply)", label);
            case Command.Fill _ -> new Key("(fill)", label);
            case Command.Copy _, Command.CopyTexels _, Command.Synchronize _ -> new Key("(copy)", label);
            case Command.BeginCompute _,
                    Command.BeginBlit _,
                    Command.EndEncoding _,
                    Command.Label _,
                    Command.Barrier _,
                    Command.UpdateFence _,
                    Command.WaitForFence _ -> null;
        };
    }

    private static List<Command> alone(Command command) {
        return command instanceof Command.Multiply
                ? List.of(command)
                : List.of(
                        command instanceof Command.Dispatch ? Command.BEGIN_COMPUTE : Command.BEGIN_BLIT,
                        command,
                        Command.END_ENCODING);
    }

    @Override
    public void before(Work work) {
        if (other != null) {
            other.before(work);
        }
    }

    @Override
    public void after(Work work, @Nullable Fault fault, @Nullable Fault own) {
        if (other != null) {
            other.after(work, fault, own);
        }
    }

    @Override
    public @Nullable RuntimeException failure() {
        return other == null ? null : other.failure();
    }
}

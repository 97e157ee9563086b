package io.github.metaljava.internal.schedule;

import io.github.metaljava.internal.archive.PipelineSpec;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.context.Labels;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What becomes one of the backend's command buffers: commands, the memory that they access, and all else that they keep
 * alive. It waits for events only at its start and signals them only at its end, so a command buffer with events in its
 * middle is several of these in a row.
 *
 * <p>It changes under its recording's lock until it is sealed. After that, any number of {@link Work}s may run it.
 */
public final class CommandList implements MemoryAccess.Sink {
    /** Up to this many resources and other objects, a search is faster than a map. */
    private static final int FEW = 8;

    /** Something that must hold of memory once the commands have run. */
    public interface Postcondition {
        /** Returns the commands that let the host see that memory. */
        List<Command> preparation();

        Optional<Outcome> failure();
    }

    /** What messages, profiles and reproducers say of a pipeline. */
    public interface Pipeline {
        Command.Ref backend();

        PipelineSpec spec();

        @Nullable
        String label();
    }

    /** Something other than memory that is kept alive. A pipeline that has been dispatched also has its number in the commands. */
    private record Held(
            Owner owner,
            @Nullable Pipeline pipeline,
            int number,
            @Nullable Held next) {}

    private final WorkQueue queue;
    private final @Nullable Thread batchThread;
    private final CommandStream commands = new CommandStream();
    private @Nullable Use uses;
    private @Nullable Held held;
    private int kept;

    /** The links of those two chains by their owners, once there are more than a few. */
    private @Nullable IdentityHashMap<Owner, Object> index;

    private @Nullable Set<Postcondition> postconditions;
    List<Timeline.Point> waits = List.of();
    List<Timeline.Point> signals = List.of();

    private @Nullable String label;
    private BackendQueue.@Nullable Repeatable repeatable;

    /** Only a batch has this, since it has no fences, whose encoding depends on what was submitted before. */
    private final @Nullable EarlyEncoding early;

    /** Takes the thread of a batch that stays open between calls, whose host accesses must heed it, or else null. */
    public CommandList(WorkQueue queue, @Nullable Thread batchThread) {
        this.queue = queue;
        this.batchThread = batchThread;
        this.early = batchThread != null && queue.backend.hasDrafts() ? new EarlyEncoding(queue, commands) : null;
    }

    public void add(Command command) {
        if (command instanceof Command.Multiply) {
            // What MPS makes of a command buffer that is dropped is not documented.
            dropEarlyEncoding();
        }
        commands.add(command);
    }

    /** Keeps a resource alive for the command that is added next. A closed one is refused, and that command's accesses with it. */
    @Override
    public Use access(Resource resource, Object handle, long offset, long length, Access access) {
        Use use = use(resource, handle);
        // The use may need an entry in its log.
        commands.countObjects(1);
        use.note(offset, length, access, commands.size());
        return use;
    }

    /** Keeps a resource alive until the release. */
    public Use use(Resource resource, Object handle) {
        return find(resource.owner) instanceof Use use ? use : begin(resource, handle);
    }

    private Use begin(Resource resource, Object handle) {
        if (!resource.owner.tryRetain(handle)) {
            uses().forEach(use -> use.forget(commands.size()));
            throw queue.context.closed(handle);
        }
        Use use = new Use(resource, commands.register(resource.backend()), uses);
        uses = use;
        remember(resource.owner, use);
        if (batchThread != null) {
            resource.hazards.enterBatch(use, batchThread);
        }
        return use;
    }

    /** Keeps anything else alive until then. */
    public void retain(Owner owner, Object handle) {
        if (find(owner) == null) {
            hold(queue.context.retain(owner, handle), null, -1);
        }
    }

    /** Keeps a pipeline that is about to be dispatched, and returns its number in the commands. */
    public int retainPipeline(Owner owner, Object handle, Pipeline pipeline) {
        Held known = (Held) find(owner);
        if (known == null) {
            queue.context.retain(owner, handle);
        } else if (known.pipeline == null) {
            // It may have been closed since it was bound.
            owner.retainAgain();
        } else {
            return known.number;
        }
        return hold(owner, pipeline, commands.register(pipeline.backend()));
    }

    private int hold(Owner owner, @Nullable Pipeline pipeline, int number) {
        held = new Held(owner, pipeline, number, held);
        remember(owner, held);
        return number;
    }

    private @Nullable Object find(Owner owner) {
        if (index != null) {
            return index.get(owner);
        }
        for (Use use = uses; use != null; use = use.next) {
            if (use.resource.owner == owner) {
                return use;
            }
        }
        for (Held each = held; each != null; each = each.next) {
            if (each.owner == owner) {
                return each;
            }
        }
        return null;
    }

    private void remember(Owner owner, Object link) {
        if (index != null) {
            index.put(owner, link);
        } else if (++kept > FEW) {
            IdentityHashMap<Owner, Object> all = new IdentityHashMap<>(8 * FEW);
            uses().forEach(use -> all.put(use.resource.owner, use));
            held().forEach(each -> all.putIfAbsent(each.owner, each));
            index = all;
        }
    }

    private Stream<Held> held() {
        return Stream.iterate(held, Objects::nonNull, Held::next);
    }

    public void require(Postcondition postcondition) {
        if (postconditions == null) {
            postconditions = new LinkedHashSet<>();
        }
        postconditions.add(postcondition);
    }

    public void waitFor(Timeline.Point point) {
        waits = waits.isEmpty() ? new ArrayList<>(1) : waits;
        waits.add(point);
    }

    /** Adds a signal, which the event counts on until the last commit or {@link Scheduler#withdraw}. */
    public void signal(Timeline.Point point) {
        signals = signals.isEmpty() ? new ArrayList<>(1) : signals;
        signals.add(point);
        point.timeline().recordedSignals.incrementAndGet();
    }

    public boolean hasWaits() {
        return !waits.isEmpty();
    }

    public boolean hasSignals() {
        return !signals.isEmpty();
    }

    /** Ends the recording. */
    public void seal(@Nullable String text) {
        label = text;
        if (text != null) {
            commands.add(new Command.Label(Labels.forBackend(text)));
        }
        if (postconditions != null) {
            postconditions.forEach(each -> each.preparation().forEach(commands::add));
        }
    }

    /** Readies a sealed list for any number of commits. */
    public void prepare() {
        dropEarlyEncoding();
        leaveBatch(null);
        // Each commit shares the ranges, which are better worked out here than under the scheduler's lock.
        uses().forEach(Use::ranges);
        repeatable = queue.backend.prepare(commands);
    }

    BackendSubmission submit() throws BackendFailure {
        if (repeatable != null) {
            return repeatable.submit();
        }
        return early != null ? early.submit() : queue.backend.submit(commands);
    }

    private void dropEarlyEncoding() {
        if (early != null) {
            early.drop();
        }
    }

    /** Stops counting as an open batch. With a fault, what the commands were to write becomes invalid. */
    public void leaveBatch(@Nullable Fault fault) {
        uses().forEach(use -> use.resource.hazards.leaveBatch(use, fault));
    }

    public @Nullable String label() {
        return label;
    }

    public CommandStream commands() {
        return commands;
    }

    /** Returns the start of the chain of uses, which has the newest first. */
    public @Nullable Use firstUse() {
        return uses;
    }

    public Stream<Use> uses() {
        return Stream.iterate(uses, Objects::nonNull, use -> use.next);
    }

    /** Returns the pipelines that are dispatched, by the backend's object. */
    public Map<Command.Ref, Pipeline> pipelines() {
        Map<Command.Ref, Pipeline> pipelines = new HashMap<>();
        for (Held each = held; each != null; each = each.next) {
            if (each.pipeline != null) {
                pipelines.put(each.pipeline.backend(), each.pipeline);
            }
        }
        return pipelines;
    }

    Set<String> kernelNames() {
        Set<String> names = new TreeSet<>();
        pipelines().values().forEach(pipeline -> names.add(pipeline.spec().kernel()));
        return names;
    }

    Optional<Outcome> checkPostconditions() {
        return postconditions == null
                ? Optional.empty()
                : postconditions.stream()
                        .flatMap(each -> each.failure().stream())
                        .findFirst();
    }

    /** Lets go of all that was kept alive. */
    public void release() {
        dropEarlyEncoding();
        if (repeatable != null) {
            repeatable.release();
        }
        for (Use use = uses; use != null; use = use.next) {
            use.resource.owner.release();
        }
        for (Held each = held; each != null; each = each.next) {
            each.owner.release();
        }
    }
}

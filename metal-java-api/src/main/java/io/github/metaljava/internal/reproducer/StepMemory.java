package io.github.metaljava.internal.reproducer;

import io.github.metaljava.internal.archive.Blob;
import io.github.metaljava.internal.archive.Numbering;
import io.github.metaljava.internal.archive.PipelineSpec;
import io.github.metaljava.internal.archive.Step;
import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.model.Allocation;
import io.github.metaljava.internal.model.TextureMemory;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.schedule.Hazards;
import io.github.metaljava.internal.schedule.Use;
import io.github.metaljava.internal.spi.BackendFailure;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The memory that one piece of work touches, numbered for a reproducer. A buffer is cut down to the span that is used,
 * and buffers that overlap in a heap become one.
 */
final class StepMemory implements Numbering {
    /** A span starts at a multiple of this, so that every offset keeps its alignment. */
    private static final long ALIGNMENT = 256;

    /** Bytes of some buffers, counted as their hazards count them. */
    private static final class Span {
        final List<Use> uses = new ArrayList<>();
        final long start;
        long end;

        Span(long start) {
            this.start = start;
        }

        List<Allocation> buffers() {
            return uses.stream().map(use -> (Allocation) use.resource).toList();
        }
    }

    private record Place(Allocation buffer, int span) {}

    private final Snapshots snapshots;
    private final List<Span> spans = new ArrayList<>();
    private final List<Use> textures = new ArrayList<>();
    private final IdentityHashMap<Command.Ref, Place> places = new IdentityHashMap<>();
    private final IdentityHashMap<Command.Ref, Integer> numbers = new IdentityHashMap<>();
    private final List<Command> commands;

    /** The contents before and after the work. The key is a buffer's span, or a texture's use. */
    private final Map<Object, Blob> inputs = new HashMap<>();

    private final Map<Object, Blob> outputs = new HashMap<>();

    /** Takes the numbers of the reproducer's pipelines, and adds to them. */
    StepMemory(CommandList list, Map<PipelineSpec, Integer> pipelines, Snapshots snapshots) {
        this.snapshots = snapshots;
        Map<Hazards, Span> latest = new HashMap<>();
        List<Use> inOrder = list.uses().toList().reversed();
        Map<Use, Integer> ranks = new HashMap<>();
        inOrder.forEach(use -> ranks.put(use, ranks.size()));
        for (Use use : inOrder.stream()
                .filter(each -> each.start() < each.end())
                .sorted(Comparator.comparingLong(StepMemory::alignedStart))
                .toList()) {
            if (use.resource instanceof TextureMemory) {
                textures.add(use);
                continue;
            }
            Span span = latest.get(use.resource.hazards);
            if (span == null || span.end <= alignedStart(use)) {
                span = new Span(alignedStart(use));
                latest.put(use.resource.hazards, span);
                spans.add(span);
            }
            span.uses.add(use);
            span.end = Math.max(span.end, use.end());
        }
        spans.sort(Comparator.comparingInt(span -> Objects.requireNonNull(ranks.get(span.uses.getFirst()))));
        textures.sort(Comparator.comparingInt(use -> Objects.requireNonNull(ranks.get(use))));
        textures.forEach(use -> numbers.put(((TextureMemory) use.resource).backend, numbers.size()));
        for (int i = 0; i < spans.size(); i++) {
            for (Allocation buffer : spans.get(i).buffers()) {
                places.put(buffer.backend, new Place(buffer, i));
            }
        }
        commands = list.commands().stream().map(this::withValuesInline).toList();
        Map<Command.Ref, CommandList.Pipeline> dispatched = list.pipelines();
        for (Command command : commands) {
            if (command instanceof Command.Dispatch dispatch) {
                PipelineSpec spec = Objects.requireNonNull(dispatched.get(dispatch.pipeline()))
                        .spec();
                numbers.put(dispatch.pipeline(), pipelines.computeIfAbsent(spec, _ -> pipelines.size()));
            }
        }
    }

    private static long alignedStart(Use use) {
        return use.start() - (use.start() - use.resource.base) % ALIGNMENT;
    }

    /** An argument buffer that could not go inline is saved as a value all the same, since it holds addresses. */
    private Command withValuesInline(Command command) {
        return command instanceof Command.Dispatch dispatch
                ? new Command.Dispatch(
                        dispatch.pipeline(),
                        dispatch.launch(),
                        dispatch.group(),
                        dispatch.arguments().stream().map(this::inline).toList())
                : command;
    }

    private Argument inline(Argument argument) {
        if (argument instanceof Argument.Buffer(int index, var range, var pointers) && !pointers.isEmpty()) {
            MemorySegment contents = Objects.requireNonNull(places.get(range.buffer())).buffer.contents;
            return new Argument.Value(
                    index, contents.asSlice(range.offset(), range.length()).toArray(ValueLayout.JAVA_BYTE), pointers);
        }
        return argument;
    }

    @Override
    public int numberOf(Command.Ref ref) {
        Place place = places.get(ref);
        return place != null ? place.span : Objects.requireNonNull(numbers.get(ref));
    }

    @Override
    public long startOf(Command.Ref buffer) {
        Place place = Objects.requireNonNull(places.get(buffer));
        return place.buffer.base - spans.get(place.span).start;
    }

    void readInputs() throws BackendFailure {
        read(_ -> true, inputs);
    }

    void readOutputs() throws BackendFailure {
        read(Use::writes, outputs);
    }

    private void read(Predicate<Use> wanted, Map<Object, Blob> results) throws BackendFailure {
        for (Span span : spans) {
            if (span.uses.stream().anyMatch(wanted)) {
                MemorySegment copy = snapshots.allocate(span.end - span.start);
                for (Use use : span.uses) {
                    long start = alignedStart(use);
                    snapshots.read(
                            (Allocation) use.resource,
                            start - use.resource.base,
                            copy.asSlice(start - span.start, use.end() - start));
                }
                results.put(span, Blob.of(copy));
            }
        }
        for (Use use : textures) {
            if (wanted.test(use)) {
                results.put(use, Blob.of(snapshots.read((TextureMemory) use.resource)));
            }
        }
    }

    /** Returns the step, with the data that has been read so far. */
    Step step() {
        return new Step(
                spans.stream().map(this::buffer).toList(),
                textures.stream()
                        .map(use -> new Step.Texture(((TextureMemory) use.resource).shape, data(use)))
                        .toList(),
                commands,
                this);
    }

    private Step.Buffer buffer(Span span) {
        List<Allocation> buffers = span.buffers();
        Allocation first = buffers.getFirst();
        return new Step.Buffer(
                span.end - span.start, first.storage, buffers.size() == 1 ? first.scalar : null, data(span));
    }

    private Step.Data data(Object memory) {
        return new Step.Data(inputs.get(memory), outputs.get(memory));
    }
}

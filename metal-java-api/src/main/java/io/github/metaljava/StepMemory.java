package io.github.metaljava;

import io.github.metaljava.internal.reproducer.Blob;
import io.github.metaljava.internal.reproducer.Command;
import io.github.metaljava.internal.reproducer.Range;
import io.github.metaljava.internal.reproducer.Step;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendTexture;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The memory that one piece of work touches, numbered for a reproducer. A buffer is cut down to the span that is used,
 * and buffers that overlap in a heap become one.
 */
final class StepMemory {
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
    private final IdentityHashMap<BackendBuffer, Place> places = new IdentityHashMap<>();
    private final IdentityHashMap<BackendTexture, Integer> textureNumbers = new IdentityHashMap<>();

    /** By span, and by the use of a texture. */
    private final Map<Object, Blob> inputs = new HashMap<>();

    private final Map<Object, Blob> outputs = new HashMap<>();

    StepMemory(Collection<Use> uses, Snapshots snapshots) {
        this.snapshots = snapshots;
        Map<Hazards, Span> latest = new HashMap<>();
        for (Use use : uses.stream()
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
        spans.sort(Comparator.comparingInt(span -> span.uses.getFirst().number));
        textures.sort(Comparator.comparingInt(use -> use.number));
        textures.forEach(use -> textureNumbers.put(((TextureMemory) use.resource).backend, textureNumbers.size()));
        for (int i = 0; i < spans.size(); i++) {
            for (Allocation buffer : spans.get(i).buffers()) {
                places.put(buffer.backend, new Place(buffer, i));
            }
        }
    }

    private static long alignedStart(Use use) {
        return use.start() - (use.start() - use.resource.base) % ALIGNMENT;
    }

    /** Returns the buffer behind a backend's, unless the work does not touch it. */
    Optional<Allocation> find(BackendBuffer buffer) {
        return Optional.ofNullable(places.get(buffer)).map(Place::buffer);
    }

    Range range(BackendBuffer buffer, long offset, long length) {
        Place place = Objects.requireNonNull(places.get(buffer));
        return new Range(place.span, place.buffer.base + offset - spans.get(place.span).start, length);
    }

    /** Returns all that is kept of a buffer from an offset on, unless that is nothing. */
    Optional<Range> rest(BackendBuffer buffer, long offset) {
        Range start = range(buffer, offset, 0);
        Span span = spans.get(start.buffer());
        long length = span.end - span.start - start.offset();
        return start.offset() < 0 || length <= 0 ? Optional.empty() : Optional.of(range(buffer, offset, length));
    }

    int texture(BackendTexture texture) {
        return Objects.requireNonNull(textureNumbers.get(texture));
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
    Step step(List<Command> commands) {
        return new Step(
                spans.stream().map(this::buffer).toList(),
                textures.stream()
                        .map(use -> new Step.Texture(((TextureMemory) use.resource).shape, data(use)))
                        .toList(),
                commands);
    }

    private Step.Buffer buffer(Span span) {
        List<Allocation> buffers = span.buffers();
        Allocation first = buffers.getFirst();
        return new Step.Buffer(
                span.end - span.start, first.storage.mode, buffers.size() == 1 ? first.scalar : null, data(span));
    }

    private Step.Data data(Object memory) {
        return new Step.Data(inputs.get(memory), outputs.get(memory));
    }
}

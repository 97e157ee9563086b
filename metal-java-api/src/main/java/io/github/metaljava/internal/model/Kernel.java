package io.github.metaljava.internal.model;

import io.github.metaljava.internal.archive.PipelineSpec;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.source.KernelFacts;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.internal.spi.GpuFamily;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A backend's pipeline, with its reflection and what its text shows, arranged for checking dispatches. */
public final class Kernel implements CommandList.Pipeline {
    public final DeviceContext context;
    public final PipelineSpec spec;
    public final String name;
    public final BackendPipeline backend;
    public final int maxThreadsPerGroup;
    public final DeviceDescription.@Nullable GroupSize requiredGroupSize;
    public final int simdWidth;
    public final int staticThreadgroupBytes;

    /** In the order in which {@code run} takes arguments. */
    public final Slot[] slots;

    /** Those arguments. */
    public final ArgumentSource[] inOrder;

    public final Slot[] usedBuffers;

    public final Slot[] threadgroups;
    public final Slot[] usedTextures;
    public final Slot[] usedSamplers;

    /** The used structs with pointers that the kernel could write to. */
    public final Slot[] writablePointers;

    /** How many entries of the buffer table the parameters reach over. */
    final int bufferIndices;

    public final boolean hasOnlyBuffers;

    /** A used parameter of a kind that nothing can be bound to. */
    public final @Nullable Slot unbindable;

    /** An interface may declare those that the text did not show. */
    public volatile Positions positions;

    public final PositionExtent[] positionExtents;

    /** The last label that any handle on this was given. */
    public volatile @Nullable String label;

    public Kernel(DeviceContext context, PipelineSpec spec, BackendPipeline backend, KernelFacts facts) {
        this.context = context;
        this.spec = spec;
        this.name = spec.kernel();
        this.backend = backend;
        // One Intel GPU enforces a device limit below what its pipelines report.
        this.maxThreadsPerGroup = Math.min(
                backend.maxThreadsPerGroup(), context.description.maxGroupSize().width());
        this.requiredGroupSize = backend.requiredGroupSize().orElse(null);
        this.simdWidth = backend.simdWidth();
        this.staticThreadgroupBytes = backend.staticThreadgroupMemoryBytes();
        long ofConstant = constantAlignment(context.description.families());
        this.slots = backend.bindings().stream()
                .sorted(Comparator.comparing(Binding::kind).thenComparingInt(Binding::index))
                .flatMap(binding -> Slot.of(
                        name,
                        binding,
                        facts.constantParameters().contains(binding.name()) ? ofConstant : 1,
                        facts.usages().getOrDefault(binding.name(), KernelFacts.Usage.UNKNOWN)))
                .toArray(Slot[]::new);
        this.inOrder = IntStream.range(0, slots.length)
                .mapToObj(i -> new ArgumentSource(slots[i], i, false, null))
                .toArray(ArgumentSource[]::new);
        this.usedBuffers = select(slot -> slot.isBuffer() && slot.used);
        this.writablePointers = select(slot -> slot.used && slot.writable && slot.hasPointers);
        this.threadgroups = select(Slot::isThreadgroup);
        this.usedTextures = select(slot -> slot.used && slot.texture != null);
        this.usedSamplers = select(slot -> slot.used && slot.kind == Binding.Kind.SAMPLER);
        this.bufferIndices = Arrays.stream(select(Slot::isBuffer))
                .mapToInt(slot -> slot.index + 1)
                .max()
                .orElse(0);
        this.hasOnlyBuffers = Arrays.stream(slots).allMatch(Slot::isBuffer);
        Slot[] others = select(slot -> slot.used && !slot.isBindable());
        this.unbindable = others.length == 0 ? null : others[0];
        this.positions = Positions.of(facts.positions());
        this.positionExtents = Arrays.stream(usedBuffers)
                .flatMap(slot -> PositionExtent.of(slot, facts.accesses()))
                .toArray(PositionExtent[]::new);
    }

    /** Apple GPUs ask for 4 bytes. For Intel's and AMD's, sources give 32 or 256, and reflection may tell which. */
    private static long constantAlignment(Set<GpuFamily> families) {
        boolean isMac = families.contains(GpuFamily.MAC1) || families.contains(GpuFamily.MAC2);
        return isMac && !families.contains(GpuFamily.APPLE4) ? 32 : 4;
    }

    private Slot[] select(Predicate<Slot> test) {
        return Arrays.stream(slots).filter(test).toArray(Slot[]::new);
    }

    @Override
    public Command.Ref backend() {
        return backend;
    }

    @Override
    public PipelineSpec spec() {
        return spec;
    }

    @Override
    public @Nullable String label() {
        return label;
    }

    /** Returns what to add to the message of a limit that this kernel breaks, which is usually nothing. */
    public String noteOnLimits() {
        return backend.instrumentationNote().map(note -> " " + note).orElse("");
    }

    public List<String> parameterNames() {
        return Arrays.stream(slots).map(slot -> slot.name).toList();
    }

    /** Lists the parameters, one to a line, each line after a line break. */
    public String listParameters() {
        return IntStream.range(0, slots.length)
                .mapToObj(i -> "\n  " + (i + 1) + ". " + slots[i].declaration())
                .collect(Collectors.joining());
    }
}

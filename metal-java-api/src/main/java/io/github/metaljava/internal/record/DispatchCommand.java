package io.github.metaljava.internal.record;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.context.Sizes;
import io.github.metaljava.internal.model.Bindings;
import io.github.metaljava.internal.model.BufferBinding;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.GridSpec;
import io.github.metaljava.internal.model.Kernel;
import io.github.metaljava.internal.model.Pointees;
import io.github.metaljava.internal.model.SamplerHandle;
import io.github.metaljava.internal.model.Slot;
import io.github.metaljava.internal.model.TextureHandle;
import io.github.metaljava.internal.schedule.Access;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.schedule.MemoryAccess;
import io.github.metaljava.internal.spi.TextureShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Writes a dispatch that has passed the rules into a list. */
final class DispatchCommand {
    private DispatchCommand() {}

    /**
     * Writes all but the launch. An object that another thread has just closed breaks this off, which leaves no trace.
     *
     * @param accesses tells the list of the accesses to memory
     */
    static void writeBindings(
            PipelineHandle pipeline, Bindings bound, GridSpec grid, CommandList list, MemoryAccess.Sink accesses) {
        Kernel kernel = pipeline.kernel;
        CommandStream commands = list.commands();
        commands.pipeline(list.retainPipeline(pipeline.owner, pipeline, kernel));
        // These come before any access, since only the refusal of a resource takes those back.
        for (Slot slot : kernel.usedSamplers) {
            SamplerHandle sampler = Objects.requireNonNull(bound.samplers.get(slot.index));
            list.retain(sampler.owner, sampler);
        }
        BufferView counts = grid.indirect();
        // The size of an indirect dispatch is unknown, so it never counts as replacing all of a buffer.
        long threads = counts == null ? grid.threads() : 0;
        for (Slot slot : kernel.usedBuffers) {
            BufferBinding binding = bound.buffers[slot.index];
            if (binding instanceof BufferView view && view.byteSize > 0) {
                int buffer = access(slot, view, view.offset, view.byteSize, threads, accesses);
                commands.buffer(slot.index, buffer, view.offset, view.byteSize);
            } else if (binding instanceof BufferBinding.Value(byte[] bytes) && bytes.length > 0) {
                commands.value(slot.index, bytes);
            } else if (binding.length() > 0) {
                // A binding is empty only with a rule switched off.
                commands.argument(anyBuffer(slot, binding, threads, accesses));
            }
        }
        if (!kernel.hasOnlyBuffers) {
            writeOthers(kernel, bound, threads, list, accesses);
        }
        if (counts != null) {
            counts.access(counts.offset, GridSpec.INDIRECT_BYTES, Access.READ).tell(accesses);
        }
        for (Slot slot : kernel.writablePointers) {
            Pointees pointees = bound.buffers[slot.index].pointees();
            if (pointees != null && pointees.copy() != null) {
                list.require(pointees.copy());
            }
        }
    }

    static void writeLaunch(GridSpec grid, CommandStream commands) {
        BufferView counts = grid.indirect();
        if (counts == null) {
            commands.launch(
                    grid.countsGroups(), grid.x(), grid.y(), grid.z(), grid.groupX(), grid.groupY(), grid.groupZ());
        } else {
            commands.launchIndirect(
                    counts.range(counts.offset, GridSpec.INDIRECT_BYTES), grid.groupX(), grid.groupY(), grid.groupZ());
        }
    }

    /** Returns the number of the buffer in the commands. */
    private static int access(
            Slot slot, BufferView view, long offset, long length, long threads, MemoryAccess.Sink accesses) {
        Access access = slot.access(Sizes.times(threads, slot.elementBytes) >= length);
        return accesses.access(view.allocation, view, offset, length, access).number;
    }

    private static Argument anyBuffer(Slot slot, BufferBinding binding, long threads, MemoryAccess.Sink accesses) {
        Pointees pointees = binding.pointees();
        List<Argument.Pointer> pointers = pointees == null ? List.of() : pointers(pointees, accesses);
        BufferView view = binding.view();
        if (view == null) {
            return new Argument.Value(slot.index, binding.value(), pointers);
        }
        access(slot, view, binding.offset(), binding.length(), threads, accesses);
        return new Argument.Buffer(slot.index, view.range(binding.offset(), binding.length()), pointers);
    }

    private static List<Argument.Pointer> pointers(Pointees pointees, MemoryAccess.Sink accesses) {
        List<Argument.Pointer> pointers = new ArrayList<>();
        for (Pointees.Pointee pointee : pointees.all()) {
            BufferView view = pointee.view();
            view.access(view.offset, view.byteSize, pointee.written() ? Access.UPDATE : Access.READ)
                    .tell(accesses);
            pointers.add(new Argument.Pointer(pointee.at(), view.range(view.offset, view.byteSize), pointee.written()));
        }
        return pointers;
    }

    private static void writeOthers(
            Kernel kernel, Bindings bound, long threads, CommandList list, MemoryAccess.Sink accesses) {
        CommandStream commands = list.commands();
        for (Slot slot : kernel.threadgroups) {
            commands.argument(new Argument.ThreadgroupMemory(slot.index, bound.threadgroupLengths[slot.index]));
        }
        for (Slot slot : kernel.usedTextures) {
            TextureHandle texture = bound.textures.get(slot.index);
            if (texture != null) {
                TextureShape shape = texture.shape;
                texture.access(slot.access(threads >= Sizes.times(shape.width(), shape.height(), shape.depth())))
                        .tell(accesses);
                commands.argument(new Argument.Texture(slot.index, texture.object));
            }
        }
        for (Slot slot : kernel.usedSamplers) {
            SamplerHandle sampler = Objects.requireNonNull(bound.samplers.get(slot.index));
            commands.argument(new Argument.Sampler(slot.index, sampler.object, sampler.state));
        }
    }
}

package io.github.metaljava.internal.typed;

import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceObject;
import io.github.metaljava.Sampler;
import io.github.metaljava.Texture;
import io.github.metaljava.ThreadgroupMemory;
import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.model.ArgumentSource;
import io.github.metaljava.internal.model.Bindings;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.model.SamplerHandle;
import io.github.metaljava.internal.model.Slot;
import io.github.metaljava.internal.model.TextureHandle;
import io.github.metaljava.internal.record.PipelineHandle;
import io.github.metaljava.internal.rules.BindingRules;
import io.github.metaljava.internal.rules.TextureRules;
import io.github.metaljava.internal.rules.ThreadgroupRules;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns the Java arguments of a dispatch into bindings. */
final class Binder {
    private Binder() {}

    /**
     * Binds the arguments of a call. The caller calls {@link Bindings#closeSpilled()} once the dispatch is recorded or refused.
     *
     * @param sources has one for each slot. Without it, the arguments are in the order of the slots
     */
    static void bind(
            OpenDevice device,
            Bindings bound,
            PipelineHandle pipeline,
            Object[] arguments,
            ArgumentSource @Nullable [] sources) {
        DeviceContext context = device.context;
        pipeline.checkUsableOn(context);
        if (sources == null) {
            BindingRules.checkCount(pipeline.kernel, arguments.length);
        }
        for (ArgumentSource source : sources == null ? pipeline.kernel.inOrder : sources) {
            Slot slot = source.slot();
            Object argument = source.position() < 0 ? null : arguments[source.position()];
            if (argument instanceof DeviceBuffer && slot.isBuffer()) {
                BufferView view = (BufferView) Bridge.ROOT.unwrap(argument);
                view.checkUsableOn(context);
                bound.buffers[slot.index] = view;
            } else if ((argument instanceof Record || argument instanceof Number) && slot.isBuffer() && slot.used) {
                bound.buffers[slot.index] = Values.write(device, bound, slot, argument, source.writer());
            } else if (argument != null || !source.takesNull()) {
                bindAny(device, bound, pipeline, slot, argument);
            } else if (slot.isThreadgroup()) {
                // It is left out, and what an earlier dispatch of the batch has set would count against the limit.
                bound.threadgroupLengths[slot.index] = 0;
            }
        }
    }

    private static void bindAny(
            OpenDevice device, Bindings bound, PipelineHandle pipeline, Slot slot, @Nullable Object argument) {
        DeviceContext context = device.context;
        if (argument == null) {
            throw new NullPointerException("The argument for " + slot + " of kernel '" + slot.kernel + "' is null");
        }
        if (!takes(slot, argument.getClass())) {
            throw RuleId.VALUE_TYPE_MISMATCH.broken(
                    "%sIt takes a %s, not this %s. The order is buffers and values, threadgroup memory, textures, samplers."
                            .formatted(
                                    slot.cannotTake(),
                                    whatFits(slot),
                                    argument.getClass().getSimpleName()));
        }
        switch (Bridge.ROOT.unwrap(argument)) {
            case BufferView view -> view.checkUsableOn(context);
            case TextureHandle texture -> {
                TextureRules.checkTexture(context, slot.index, texture);
                bound.textures.put(slot.index, texture);
            }
            case SamplerHandle sampler -> {
                TextureRules.checkSampler(context, slot.index, sampler);
                bound.samplers.put(slot.index, sampler);
            }
            case Long bytes
            when slot.isThreadgroup() ->
                bound.threadgroupLengths[slot.index] =
                        ThreadgroupRules.checkLength(context, slot.index, ThreadgroupRules.roundUp(bytes), slot);
            default -> {
                // A parameter that the kernel never uses only keeps its place, unless an extent depends on it.
                if (slot.isBuffer()
                        && (slot.used || Arrays.stream(pipeline.extents).anyMatch(extent -> extent.reads(slot)))) {
                    bound.buffers[slot.index] = Values.write(device, bound, slot, argument, null);
                }
            }
        }
    }

    /** Returns whether a class is of the right kind for a parameter. Buffers and values are checked further later. */
    static boolean takes(Slot slot, Class<?> type) {
        return switch (slot.kind) {
            case THREADGROUP -> type == ThreadgroupMemory.class;
            case TEXTURE -> type == Texture.class;
            case SAMPLER -> type == Sampler.class;
            case BUFFER, OTHER -> type != ThreadgroupMemory.class && !DeviceObject.class.isAssignableFrom(type);
        };
    }

    private static String whatFits(Slot slot) {
        return switch (slot.kind) {
            case THREADGROUP -> "ThreadgroupMemory";
            case TEXTURE -> "Texture";
            case SAMPLER -> "Sampler";
            case BUFFER, OTHER ->
                slot.hasPointers ? "record that holds buffers" : slot.writable ? "buffer" : "buffer or a value";
        };
    }
}

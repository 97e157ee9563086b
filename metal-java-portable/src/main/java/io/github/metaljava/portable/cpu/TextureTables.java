package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.TextureShape;
import io.github.metaljava.portable.kernel.FlatTextures;
import io.github.metaljava.portable.kernel.TextureFunction;
import io.github.metaljava.portable.msl.HandleType;
import io.github.metaljava.portable.msl.Parameter.Handle;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The textures and samplers of one dispatch. They are checked again, since a user can switch rules off. */
final class TextureTables {
    private final Map<Integer, CpuTexture> textures = new HashMap<>();
    private final Map<Integer, SamplerState> samplers = new HashMap<>();

    void clear() {
        textures.clear();
        samplers.clear();
    }

    void setTexture(int index, CpuTexture texture) throws BackendFailure {
        requireIndex("Texture", index, HandleType.TEXTURES);
        textures.put(index, texture);
    }

    void setSampler(int index, CpuSampler sampler) throws BackendFailure {
        requireIndex("Sampler", index, HandleType.SAMPLERS);
        samplers.put(index, sampler.state());
    }

    private static void requireIndex(String table, int index, int size) throws BackendFailure {
        if (index < 0 || index >= size) {
            throw new BackendFailure(table + " index " + index + " is not between 0 and " + (size - 1) + ".");
        }
    }

    /** Describes in a dispatch each texture and sampler that a kernel uses. */
    void bindTo(CpuPipeline pipeline, MemorySegment dispatch) throws BackendFailure {
        if (pipeline.textures().calls().isEmpty()) {
            return;
        }
        pipeline.textures().requireBindable(pipeline.name());
        Descriptors descriptors = Descriptors.emptied(dispatch);
        for (FlatTextures.Argument argument : pipeline.textures().arguments()) {
            Handle handle = argument.handle();
            for (int i = 0; argument.used() && i < handle.type().count(); i++) {
                if (handle.type().reflected() instanceof ReflectedType.Texture type) {
                    bindTexture(pipeline, handle, i, type, descriptors);
                } else {
                    bindSampler(pipeline, handle, i, descriptors);
                }
            }
        }
    }

    private void bindTexture(
            CpuPipeline pipeline, Handle handle, int element, ReflectedType.Texture type, Descriptors descriptors)
            throws BackendFailure {
        CpuTexture texture = textures.get(handle.index() + element);
        if (texture == null) {
            // A kernel that asks whether textures are there is written to do without some.
            if (pipeline.textures().calls().contains(TextureFunction.IS_NULL)) {
                return;
            }
            throw failure(pipeline, handle, element, ", but nothing is bound there.");
        }
        TextureShape shape = texture.shape();
        if (shape.kind() != type.kind()) {
            throw failure(
                    pipeline, handle, element, " as a " + type.kind() + ", but a " + shape.kind() + " is bound there.");
        }
        List<Scalar> scalars = scalarsOf(shape);
        if (!scalars.contains(type.scalar())) {
            throw failure(
                    pipeline,
                    handle,
                    element,
                    " as a texture of " + type.scalar() + ", but the one that is bound there needs "
                            + scalars.getFirst() + " or " + scalars.getLast() + ".");
        }
        if (type.readable() && !shape.readable()) {
            throw failure(pipeline, handle, element, " for reading, but kernels may not read what is bound there.");
        }
        if (type.writable() && !shape.writable()) {
            throw failure(pipeline, handle, element, " for writing, but kernels may not write what is bound there.");
        }
        descriptors.describe(handle.index() + element, texture);
    }

    private static List<Scalar> scalarsOf(TextureShape shape) {
        return switch (shape.format().encoding()) {
            case UNORM, SRGB, SNORM, FLOAT -> List.of(Scalar.FLOAT, Scalar.HALF);
            case UINT -> List.of(Scalar.UINT, Scalar.USHORT);
            case SINT -> List.of(Scalar.INT, Scalar.SHORT);
        };
    }

    private void bindSampler(CpuPipeline pipeline, Handle handle, int element, Descriptors descriptors)
            throws BackendFailure {
        SamplerState sampler = samplers.get(handle.index() + element);
        if (sampler == null) {
            throw failure(pipeline, handle, element, ", but nothing is bound there.");
        }
        descriptors.describe(handle.index() + element, sampler);
    }

    private static BackendFailure failure(CpuPipeline pipeline, Handle handle, int element, String problem) {
        return new BackendFailure("Kernel '" + pipeline.name() + "' uses " + handle.element(element) + problem);
    }
}

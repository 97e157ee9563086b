package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLArgument_arrayLength;
import static io.github.metaljava.apple.bindings.Bindings.MTLArgument_arrayLength$address;
import static io.github.metaljava.apple.bindings.Bindings.MTLArgument_isActive;
import static io.github.metaljava.apple.bindings.Bindings.MTLArgument_isActive$address;
import static io.github.metaljava.apple.bindings.Bindings.MTLBindingAccessReadOnly;
import static io.github.metaljava.apple.bindings.Bindings.MTLBindingTypeBuffer;
import static io.github.metaljava.apple.bindings.Bindings.MTLBindingTypeSampler;
import static io.github.metaljava.apple.bindings.Bindings.MTLBindingTypeTexture;
import static io.github.metaljava.apple.bindings.Bindings.MTLBindingTypeThreadgroupMemory;
import static io.github.metaljava.apple.bindings.Bindings.MTLBinding_access;
import static io.github.metaljava.apple.bindings.Bindings.MTLBinding_index;
import static io.github.metaljava.apple.bindings.Bindings.MTLBinding_isArgument;
import static io.github.metaljava.apple.bindings.Bindings.MTLBinding_isArgument$address;
import static io.github.metaljava.apple.bindings.Bindings.MTLBinding_isUsed;
import static io.github.metaljava.apple.bindings.Bindings.MTLBinding_isUsed$address;
import static io.github.metaljava.apple.bindings.Bindings.MTLBinding_name;
import static io.github.metaljava.apple.bindings.Bindings.MTLBinding_type;
import static io.github.metaljava.apple.bindings.Bindings.MTLBufferBinding_bufferAlignment;
import static io.github.metaljava.apple.bindings.Bindings.MTLBufferBinding_bufferDataSize;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputePipelineReflection_bindings;
import static io.github.metaljava.apple.bindings.Bindings.MTLThreadgroupBinding_threadgroupMemoryAlignment;
import static io.github.metaljava.apple.bindings.Bindings.MTLThreadgroupBinding_threadgroupMemoryDataSize;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.msl.Binding.Kind;
import io.github.metaljava.internal.msl.ReflectedType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Reads the {@code MTLBinding}s of an {@code MTLComputePipelineReflection}. Each is sent only the messages of its own
 * kind, since Metal's classes answer those of the other kinds with an assertion.
 */
final class BindingReflection {
    private BindingReflection() {}

    static List<Binding> read(MemorySegment reflection) {
        List<Binding> bindings = new ArrayList<>();
        for (MemorySegment binding : Foundation.elements(MTLComputePipelineReflection_bindings(reflection))) {
            long index = MTLBinding_index(binding);
            Kind kind = kind(MTLBinding_type(binding));
            boolean used = isUsed(binding);
            // What is no parameter is listed too. Of that, the host binds only the program-scope buffers, textures and
            // samplers of MSL 3.2, and never the kernel's own threadgroup variables.
            if (isKnown(index)
                    && !isMetalsOwn(binding)
                    && (isParameter(binding) || (used && kind != Kind.THREADGROUP))) {
                bindings.add(describe(binding, kind, (int) index, used));
            }
        }
        return List.copyOf(bindings);
    }

    /**
     * The Metal of iOS 16, which macOS 13 shares, answers {@code isUsed} with NO for every binding unless a debugger is
     * attached (bkaradzic/bgfx, pull request 3271). A binding is also an {@code MTLArgument}, whose flag is right.
     */
    private static boolean isUsed(MemorySegment binding) {
        return (Foundation.responds(binding, MTLBinding_isUsed$address())
                        && Foundation.isYes(MTLBinding_isUsed(binding)))
                || (Foundation.responds(binding, MTLArgument_isActive$address())
                        && Foundation.isYes(MTLArgument_isActive(binding)));
    }

    /**
     * Metal can append {@code __resource_tracking_impl_trace_buffer} as a used parameter, with an array length of 0. The
     * reserved name is asked for too, since nothing promises that every real parameter has a length.
     */
    private static boolean isMetalsOwn(MemorySegment binding) {
        return Foundation.text(MTLBinding_name(binding)).startsWith("__")
                && Foundation.responds(binding, MTLArgument_arrayLength$address())
                && MTLArgument_arrayLength(binding) == 0;
    }

    /** A plain {@code MTLArgument} lacks this message, and is always a parameter. */
    private static boolean isParameter(MemorySegment binding) {
        return !Foundation.responds(binding, MTLBinding_isArgument$address())
                || Foundation.isYes(MTLBinding_isArgument(binding));
    }

    private static Binding describe(MemorySegment binding, Kind kind, int index, boolean used) {
        long size = 0;
        long alignment = 0;
        ReflectedType type = new ReflectedType.Opaque(kind.name().toLowerCase(Locale.ROOT));
        switch (kind) {
            case BUFFER -> {
                size = size(MTLBufferBinding_bufferDataSize(binding));
                alignment = alignment(MTLBufferBinding_bufferAlignment(binding));
                type = TypeReflection.ofBuffer(binding, size, alignment);
            }
            case THREADGROUP -> {
                size = size(MTLThreadgroupBinding_threadgroupMemoryDataSize(binding));
                alignment = alignment(MTLThreadgroupBinding_threadgroupMemoryAlignment(binding));
            }
            case TEXTURE -> type = TextureReflection.read(binding);
            case SAMPLER -> type = withLength(binding, type);
            case OTHER -> {}
        }
        return new Binding(
                kind,
                index,
                Foundation.text(MTLBinding_name(binding)),
                used,
                MTLBinding_access(binding) != MTLBindingAccessReadOnly(),
                size,
                alignment,
                type);
    }

    /** No protocol of a binding tells the length of an array of samplers, but {@code MTLArgument} does. */
    private static ReflectedType withLength(MemorySegment binding, ReflectedType sampler) {
        long length =
                Foundation.responds(binding, MTLArgument_arrayLength$address()) ? MTLArgument_arrayLength(binding) : 1;
        return length > 1 && isKnown(length) ? new ReflectedType.Array(sampler, length, 0) : sampler;
    }

    private static Kind kind(long type) {
        if (type == MTLBindingTypeBuffer()) {
            return Kind.BUFFER;
        }
        if (type == MTLBindingTypeThreadgroupMemory()) {
            return Kind.THREADGROUP;
        }
        if (type == MTLBindingTypeTexture()) {
            return Kind.TEXTURE;
        }
        return type == MTLBindingTypeSampler() ? Kind.SAMPLER : Kind.OTHER;
    }

    /** Returns 0 for void, which has no size. */
    static long size(long reflected) {
        return isKnown(reflected) ? reflected : 0;
    }

    /** Returns 0 if there is none. Even void has one in the constant memory of an Intel or AMD GPU. */
    static long alignment(long reflected) {
        return Long.bitCount(reflected) == 1 ? reflected : 0;
    }

    /** Metal marks an index or a size that does not exist with all ones, in 32 bits or in 64. */
    static boolean isKnown(long value) {
        return value >= 0 && value < 0xFFFF_FFFFL;
    }
}

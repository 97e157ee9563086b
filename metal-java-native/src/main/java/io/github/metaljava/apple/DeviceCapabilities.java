package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLArgumentBuffersTier2;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_argumentBuffersSupport;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_hasUnifiedMemory;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_readWriteTextureSupport;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_supports32BitFloatFiltering;
import static io.github.metaljava.apple.bindings.Bindings.MTLReadWriteTextureTier1;
import static io.github.metaljava.apple.bindings.Bindings.MTLReadWriteTextureTier2;
import static io.github.metaljava.apple.bindings.Bindings.getpagesize;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.Capabilities;
import io.github.metaljava.internal.spi.Capabilities.Flag;
import io.github.metaljava.internal.spi.GpuFamily;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.Set;

/** Finds what a device can do: by asking where Metal has a query, and otherwise from what other bindings found. */
final class DeviceCapabilities {
    private DeviceCapabilities() {}

    static Capabilities read(MemorySegment device, String name, Set<GpuFamily> families, MacOs macOs) {
        // Only the name tells the GPU of a virtual machine, whose families say little about it.
        boolean virtual = name.contains("Paravirtual");
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        for (Flag flag : Flag.values()) {
            boolean present = switch (flag) {
                case UNIFIED_MEMORY -> Foundation.isYes(MTLDevice_hasUnifiedMemory(device));
                case PRECOMPILED_LIBRARIES -> true;
                // On hosted runners, a buffer over existing memory has come back empty.
                case WRAPPED_MEMORY -> !virtual;
                // MLX makes no heap on a virtual GPU (mlx/backend/metal/allocator.cpp).
                case HEAPS -> !virtual;
                // Metal aborts on a placement heap before Mac2 (KhronosGroup/MoltenVK, issue 2727).
                case PLACEMENT_HEAPS -> !virtual && (families.contains(GpuFamily.MAC2) || isApple(families));
                case READ_WRITE_TEXTURES_TIER_1 ->
                    MTLDevice_readWriteTextureSupport(device) >= MTLReadWriteTextureTier1();
                case READ_WRITE_TEXTURES_TIER_2 ->
                    MTLDevice_readWriteTextureSupport(device) >= MTLReadWriteTextureTier2();
                case FLOAT32_FILTERING -> Foundation.isYes(MTLDevice_supports32BitFloatFiltering(device));
                // A virtual Apple GPU follows addresses from macOS 15 on (JuliaGPU/Metal.jl, src/initialization.jl).
                case DEVICE_ADDRESSES ->
                    (virtual && isApple(families))
                            ? macOs.major() >= 15
                            : families.contains(GpuFamily.METAL3)
                                    && MTLDevice_argumentBuffersSupport(device) >= MTLArgumentBuffersTier2();
                // To ask is to load a large framework, so it waits for the first product unless there is doubt.
                case MATRIX_MULTIPLICATION -> !virtual || multiplies(device);
            };
            if (present) {
                flags.add(flag);
            }
        }
        return new Capabilities(flags, getpagesize(), macOs.major(), macOs.minor());
    }

    /** Every Apple GPU of a Mac is of this family, and no Intel or AMD GPU is. */
    static boolean isApple(Set<GpuFamily> families) {
        return families.contains(GpuFamily.APPLE4);
    }

    private static boolean multiplies(MemorySegment device) {
        try {
            return MatrixMultiplication.isSupported(device);
        } catch (BackendFailure _) {
            return false;
        }
    }
}

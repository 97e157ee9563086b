package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_maxBufferLength;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_maxThreadgroupMemoryLength;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_maxThreadsPerThreadgroup;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_name;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_recommendedMaxWorkingSetSize;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_registryID;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_supportsFamily_;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyApple10;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyApple4;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyApple5;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyApple6;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyApple7;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyApple8;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyApple9;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyCommon3;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyMac1;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyMac2;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyMetal3;
import static io.github.metaljava.apple.bindings.Bindings.MTLGPUFamilyMetal4;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.internal.spi.GpuFamily;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.Set;

/** Reads what an {@code MTLDevice} says of itself. */
final class DeviceProperties {
    private DeviceProperties() {}

    static DeviceDescription read(MemorySegment device, MacOs macOs) {
        Set<GpuFamily> families = EnumSet.noneOf(GpuFamily.class);
        for (GpuFamily family : GpuFamily.values()) {
            // The answer for a family that is newer than the system is NO.
            if (Foundation.isYes(MTLDevice_supportsFamily_(device, code(family)))) {
                families.add(family);
            }
        }
        String name = Foundation.text(MTLDevice_name(device));
        long maxBufferBytes = MTLDevice_maxBufferLength(device);
        // A virtual GPU may report 0 (JuliaGPU/Metal.jl, src/memory_pressure.jl), which would leave room for nothing.
        long workingSetBytes = MTLDevice_recommendedMaxWorkingSetSize(device);
        return new DeviceDescription(
                name,
                families,
                maxBufferBytes,
                maxGroupSize(device),
                Math.toIntExact(MTLDevice_maxThreadgroupMemoryLength(device)),
                workingSetBytes > 0 ? workingSetBytes : maxBufferBytes,
                LanguageVersions.newest(macOs, families),
                DeviceCapabilities.read(device, name, families, macOs),
                MTLDevice_registryID(device));
    }

    static long code(GpuFamily family) {
        return switch (family) {
            case APPLE4 -> MTLGPUFamilyApple4();
            case APPLE5 -> MTLGPUFamilyApple5();
            case APPLE6 -> MTLGPUFamilyApple6();
            case APPLE7 -> MTLGPUFamilyApple7();
            case APPLE8 -> MTLGPUFamilyApple8();
            case APPLE9 -> MTLGPUFamilyApple9();
            case APPLE10 -> MTLGPUFamilyApple10();
            case MAC1 -> MTLGPUFamilyMac1();
            case MAC2 -> MTLGPUFamilyMac2();
            case COMMON3 -> MTLGPUFamilyCommon3();
            case METAL3 -> MTLGPUFamilyMetal3();
            case METAL4 -> MTLGPUFamilyMetal4();
        };
    }

    private static DeviceDescription.GroupSize maxGroupSize(MemorySegment device) {
        try (Arena arena = Arena.ofConfined()) {
            return Structs.groupSize(MTLDevice_maxThreadsPerThreadgroup(arena, device));
        }
    }
}

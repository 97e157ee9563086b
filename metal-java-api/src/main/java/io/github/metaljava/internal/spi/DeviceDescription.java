package io.github.metaljava.internal.spi;

import io.github.metaljava.internal.msl.MslVersion;
import java.util.Set;

/**
 * What a device says of itself. The core derives features and further limits from the families.
 *
 * @param maxGroupSize the most threads along each side of a threadgroup; the width also limits their product
 * @param workingSetBytes how much memory the device can use without slowing the machine
 * @param newestLanguage the newest MSL that the compiler accepts
 * @param registryId what tells this GPU from the others in every process, or 0 if devices keep their order
 */
public record DeviceDescription(
        String name,
        Set<GpuFamily> families,
        long maxBufferBytes,
        GroupSize maxGroupSize,
        int maxThreadgroupMemoryBytes,
        long workingSetBytes,
        MslVersion newestLanguage,
        Capabilities capabilities,
        long registryId) {
    public DeviceDescription {
        families = Set.copyOf(families);
    }

    /** Describes a device that needs no registry id. */
    public DeviceDescription(
            String name,
            Set<GpuFamily> families,
            long maxBufferBytes,
            GroupSize maxGroupSize,
            int maxThreadgroupMemoryBytes,
            long workingSetBytes,
            MslVersion newestLanguage,
            Capabilities capabilities) {
        this(
                name,
                families,
                maxBufferBytes,
                maxGroupSize,
                maxThreadgroupMemoryBytes,
                workingSetBytes,
                newestLanguage,
                capabilities,
                0);
    }

    /** Returns whether this is one of Apple's own GPUs. A virtual one reports their families, and may do less. */
    public boolean isRealAppleGpu() {
        return families.contains(GpuFamily.APPLE4) && !name.contains("Paravirtual");
    }

    /** Returns whether this is Apple silicon outside a virtual machine, on macOS 15 or later. */
    public boolean hasResidencySets() {
        return families.contains(GpuFamily.APPLE7) && capabilities.macOsMajor() >= 15;
    }

    /** The sides of a threadgroup. */
    public record GroupSize(int width, int height, int depth) {}

    public int textureTableSize() {
        return families.contains(GpuFamily.APPLE4)
                        && !families.contains(GpuFamily.APPLE6)
                        && !families.contains(GpuFamily.MAC2)
                ? 96
                : 128;
    }
}

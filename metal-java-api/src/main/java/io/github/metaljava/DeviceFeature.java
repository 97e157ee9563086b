package io.github.metaljava;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.Capabilities;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.internal.spi.GpuFamily;
import java.util.function.Predicate;

/** Something that only some devices can do. Ask with {@link DeviceInfo#supports}. */
public final class DeviceFeature {
    /** {@link Grid#threads} with a group size that does not divide the grid. */
    public static final DeviceFeature NON_UNIFORM_GROUPS = new DeviceFeature(
            "NON_UNIFORM_GROUPS",
            device -> device.families().contains(GpuFamily.APPLE4)
                    || device.families().contains(GpuFamily.MAC2)
                    || device.families().contains(GpuFamily.COMMON3));

    /** {@code simd_sum} and its kin. Intel GPUs advertise them, but are known to get them wrong, and so say no here. */
    public static final DeviceFeature SIMD_REDUCTIONS = new DeviceFeature(
            "SIMD_REDUCTIONS",
            device -> device.families().contains(GpuFamily.APPLE7)
                    || (device.families().contains(GpuFamily.MAC2)
                            && !device.name().contains("Intel")
                            && !device.name().contains("Paravirtual")));

    /** The type {@code simdgroup_matrix} in kernels. */
    public static final DeviceFeature SIMDGROUP_MATRICES =
            new DeviceFeature("SIMDGROUP_MATRICES", device -> device.families().contains(GpuFamily.APPLE7));

    /** The type {@code bfloat} in kernels, which also needs MSL 3.1 and so macOS 14. */
    public static final DeviceFeature BFLOAT = new DeviceFeature(
            "BFLOAT",
            device -> (device.families().contains(GpuFamily.APPLE6)
                            || device.families().contains(GpuFamily.METAL3))
                    && device.newestLanguage().compareTo(new MslVersion(3, 1)) >= 0);

    /**
     * Host and device share their memory, so {@link Storage#SHARED} costs nothing.
     *
     * @metal MTLDevice hasUnifiedMemory
     */
    public static final DeviceFeature UNIFIED_MEMORY = flag("UNIFIED_MEMORY", Capabilities.Flag.UNIFIED_MEMORY);

    /** {@link UnsafeInterop#wrap}. Without this, {@link Device#mapFile(Path)} makes a copy. */
    public static final DeviceFeature NO_COPY_BUFFERS = flag("NO_COPY_BUFFERS", Capabilities.Flag.WRAPPED_MEMORY);

    /** {@link Device#newHeap}. */
    public static final DeviceFeature HEAPS = flag("HEAPS", Capabilities.Flag.HEAPS);

    /** Heaps of {@link Storage#SHARED}. Intel GPUs lack them, although their memory is unified. */
    public static final DeviceFeature SHARED_HEAPS = new DeviceFeature(
            "SHARED_HEAPS",
            device -> HEAPS.isIn(device)
                    && UNIFIED_MEMORY.isIn(device)
                    && device.families().contains(GpuFamily.APPLE4));

    /** {@link Device#newPlacementHeap}. */
    public static final DeviceFeature PLACEMENT_HEAPS = flag("PLACEMENT_HEAPS", Capabilities.Flag.PLACEMENT_HEAPS);

    /** {@link Texture} and {@link Sampler}. Every Mac has them, and so does the CPU device. */
    public static final DeviceFeature TEXTURES = new DeviceFeature(
            "TEXTURES",
            device -> device.capabilities().macOsMajor() > 0
                    || device.capabilities().has(Capabilities.Flag.READ_WRITE_TEXTURES_TIER_1));

    /**
     * Linear sampling of 32-bit float textures. Without this, its result is undefined.
     *
     * @metal MTLDevice supports32BitFloatFiltering
     */
    public static final DeviceFeature FLOAT32_FILTERING =
            flag("FLOAT32_FILTERING", Capabilities.Flag.FLOAT32_FILTERING);

    /**
     * Values whose records hold buffers, for structs that hold pointers.
     *
     * @metal MTLDevice argumentBuffersSupport
     */
    public static final DeviceFeature ARGUMENT_BUFFERS = flag("ARGUMENT_BUFFERS", Capabilities.Flag.DEVICE_ADDRESSES);

    /**
     * Multiplying a {@link MatrixView}.
     *
     * @metal function MPSSupportsMTLDevice
     */
    public static final DeviceFeature MATRIX_MULTIPLICATION =
            flag("MATRIX_MULTIPLICATION", Capabilities.Flag.MATRIX_MULTIPLICATION);

    /** {@link Device#load(Path)}. */
    public static final DeviceFeature PRECOMPILED_LIBRARIES =
            flag("PRECOMPILED_LIBRARIES", Capabilities.Flag.PRECOMPILED_LIBRARIES);

    /** Blits whose offsets and lengths are no multiples of 4. Apple documents 4, but its own GPUs move single bytes. */
    public static final DeviceFeature UNALIGNED_BLITS =
            new DeviceFeature("UNALIGNED_BLITS", DeviceDescription::isRealAppleGpu);

    /** Kernels that write to sRGB textures. */
    public static final DeviceFeature SRGB_WRITES =
            new DeviceFeature("SRGB_WRITES", device -> TEXTURES.isIn(device) && device.isRealAppleGpu());

    /** The {@code nativeHandle} methods of {@link UnsafeInterop}. */
    public static final DeviceFeature NATIVE_HANDLES =
            new DeviceFeature("NATIVE_HANDLES", device -> device.capabilities().macOsMajor() > 0);

    /** {@link Device#loadGraph}, which needs Metal Performance Shaders on macOS 14 or later. */
    public static final DeviceFeature GRAPHS = new DeviceFeature(
            "GRAPHS", device -> device.capabilities().macOsMajor() >= 14 && MATRIX_MULTIPLICATION.isIn(device));

    /** {@link Device#capture}, provided that the process was started for it. */
    public static final DeviceFeature CAPTURE =
            new DeviceFeature("CAPTURE", device -> device.capabilities().macOsMajor() > 0);

    /** {@link Device#keepResident(DeviceBuffer...)} has an effect. That needs Apple silicon and macOS 15, and no virtual machine. */
    public static final DeviceFeature RESIDENCY_SETS =
            new DeviceFeature("RESIDENCY_SETS", DeviceDescription::hasResidencySets);

    private final String name;
    private final Predicate<DeviceDescription> test;

    private DeviceFeature(String name, Predicate<DeviceDescription> test) {
        this.name = name;
        this.test = test;
    }

    private static DeviceFeature flag(String name, Capabilities.Flag flag) {
        return new DeviceFeature(name, device -> device.capabilities().has(flag));
    }

    boolean isIn(DeviceDescription device) {
        return test.test(device);
    }

    @Override
    public String toString() {
        return name;
    }
}

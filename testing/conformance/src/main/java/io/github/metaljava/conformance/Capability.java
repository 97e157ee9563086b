package io.github.metaljava.conformance;

import io.github.metaljava.DeviceFeature;
import io.github.metaljava.DeviceInfo;
import io.github.metaljava.PixelFormat;

/** What only some devices can do. */
enum Capability {
    NON_UNIFORM_GROUPS,
    SIMD_REDUCTIONS,
    BFLOAT,
    SHARED_HEAPS,
    NO_COPY_BUFFERS,
    HEAPS,
    PLACEMENT_HEAPS,
    TEXTURES,
    FLOAT32_FILTERING,
    SRGB_WRITES,
    ARGUMENT_BUFFERS,
    MATRIX_MULTIPLICATION,
    NATIVE_HANDLES,
    CAPTURE,
    READ_WRITE_TEXTURES,
    /** Nothing shows that the GPU of a virtual machine times its work, so there a time may be zero. */
    TIMING,
    /** A real GPU does not notice an access outside a buffer, and it may harm other programs there. */
    OVERRUN_DETECTION;

    boolean isIn(DeviceInfo device) {
        return switch (this) {
            case NON_UNIFORM_GROUPS -> device.supports(DeviceFeature.NON_UNIFORM_GROUPS);
            case SIMD_REDUCTIONS -> device.supports(DeviceFeature.SIMD_REDUCTIONS);
            case BFLOAT -> device.supports(DeviceFeature.BFLOAT);
            case SHARED_HEAPS -> device.supports(DeviceFeature.SHARED_HEAPS);
            case NO_COPY_BUFFERS -> device.supports(DeviceFeature.NO_COPY_BUFFERS);
            case HEAPS -> device.supports(DeviceFeature.HEAPS);
            case PLACEMENT_HEAPS -> device.supports(DeviceFeature.PLACEMENT_HEAPS);
            case TEXTURES -> device.supports(DeviceFeature.TEXTURES);
            case FLOAT32_FILTERING -> device.supports(DeviceFeature.FLOAT32_FILTERING);
            case SRGB_WRITES -> device.supports(DeviceFeature.SRGB_WRITES);
            case ARGUMENT_BUFFERS -> device.supports(DeviceFeature.ARGUMENT_BUFFERS);
            case MATRIX_MULTIPLICATION -> device.supports(DeviceFeature.MATRIX_MULTIPLICATION);
            case NATIVE_HANDLES -> device.supports(DeviceFeature.NATIVE_HANDLES);
            case CAPTURE -> device.supports(DeviceFeature.CAPTURE);
            case READ_WRITE_TEXTURES -> device.supportsReadWrite(PixelFormat.R32_FLOAT);
            case TIMING -> !device.name().contains("Paravirtual");
            case OVERRUN_DETECTION -> device.id().equals("cpu");
        };
    }
}

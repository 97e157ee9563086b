package io.github.metaljava.internal.spi;

/** Metal's GPU families. A device lists every one that it supports, and an Apple family implies the earlier ones. */
public enum GpuFamily {
    APPLE4,
    APPLE5,
    APPLE6,
    APPLE7,
    APPLE8,
    APPLE9,
    APPLE10,
    MAC1,
    MAC2,
    COMMON3,
    METAL3,
    METAL4
}

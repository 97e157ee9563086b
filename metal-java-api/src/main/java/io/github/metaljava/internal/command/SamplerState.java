package io.github.metaljava.internal.command;

/**
 * All that a sampler is made from. With pixel coordinates, the addressing is one of the two that clamp.
 */
public record SamplerState(boolean linear, Addressing addressing, boolean normalized) {
    /** What lies outside the texture, along every axis. */
    public enum Addressing {
        CLAMP_TO_EDGE,
        CLAMP_TO_ZERO,
        REPEAT,
        MIRRORED_REPEAT
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.context.RuleId;
import org.jspecify.annotations.Nullable;

/**
 * What a sampler is to do. Coordinates run from 0 to 1 and clamp to the edge, unless that is changed. Immutable.
 *
 * @metal MTLSamplerDescriptor setMinFilter: setMagFilter: setNormalizedCoordinates:
 * @metal {@link AddressMode}
 * @see Device#newSampler
 */
public final class SamplerDescriptor {
    final SamplerState state;

    private SamplerDescriptor(boolean linear, SamplerState.Addressing addressing, boolean normalized) {
        if (!normalized
                && (addressing == SamplerState.Addressing.REPEAT
                        || addressing == SamplerState.Addressing.MIRRORED_REPEAT)) {
            throw RuleId.SAMPLER_DESCRIPTOR_INCONSISTENT.broken(
                    "A sampler with pixel coordinates cannot use %s. Clamp, or use coordinates from 0 to 1."
                            .formatted(addressing));
        }
        this.state = new SamplerState(linear, addressing, normalized);
    }

    /** {@return a descriptor that takes the nearest texel} */
    public static SamplerDescriptor nearest() {
        return new SamplerDescriptor(false, SamplerState.Addressing.CLAMP_TO_EDGE, true);
    }

    /** {@return a descriptor that blends the nearest texels} 32-bit floats need {@link DeviceFeature#FLOAT32_FILTERING}. */
    public static SamplerDescriptor linear() {
        return new SamplerDescriptor(true, SamplerState.Addressing.CLAMP_TO_EDGE, true);
    }

    /**
     * {@return a copy with this mode along every axis}
     *
     * @param mode what lies outside the texture
     * @rule sampler-descriptor-inconsistent
     */
    public SamplerDescriptor withAddressMode(AddressMode mode) {
        return new SamplerDescriptor(state.linear(), mode.addressing, state.normalized());
    }

    /**
     * {@return a copy whose coordinates count texels} Its address mode must be one that clamps.
     *
     * @rule sampler-descriptor-inconsistent
     */
    public SamplerDescriptor withPixelCoordinates() {
        return new SamplerDescriptor(state.linear(), state.addressing(), false);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SamplerDescriptor descriptor && state.equals(descriptor.state);
    }

    @Override
    public int hashCode() {
        return state.hashCode();
    }

    @Override
    public String toString() {
        return (state.linear() ? "linear, " : "nearest, ")
                + state.addressing()
                + (state.normalized() ? "" : ", pixel coordinates");
    }
}

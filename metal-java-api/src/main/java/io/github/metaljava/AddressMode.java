package io.github.metaljava;

import io.github.metaljava.internal.command.SamplerState;

/**
 * What a sampler finds outside a texture.
 *
 * @metal MTLSamplerDescriptor setSAddressMode: setTAddressMode: setRAddressMode:
 * @see SamplerDescriptor#withAddressMode
 */
public final class AddressMode {
    /** The nearest texel. This is the default. */
    public static final AddressMode CLAMP_TO_EDGE = new AddressMode(SamplerState.Addressing.CLAMP_TO_EDGE);

    /** Zeros, with an alpha of 1 if the format has none. */
    public static final AddressMode CLAMP_TO_ZERO = new AddressMode(SamplerState.Addressing.CLAMP_TO_ZERO);

    /** The texture again. */
    public static final AddressMode REPEAT = new AddressMode(SamplerState.Addressing.REPEAT);

    /** The texture again, every other time mirrored. */
    public static final AddressMode MIRRORED_REPEAT = new AddressMode(SamplerState.Addressing.MIRRORED_REPEAT);

    final SamplerState.Addressing addressing;

    private AddressMode(SamplerState.Addressing addressing) {
        this.addressing = addressing;
    }

    @Override
    public String toString() {
        return addressing.name();
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.spi.BackendSampler;
import io.github.metaljava.internal.spi.SamplerState;

/**
 * The argument for a {@code sampler} parameter.
 *
 * @see Device#newSampler
 */
public final class Sampler extends DeviceObject {
    final BackendSampler backend;
    final SamplerState state;

    Sampler(Device device, BackendSampler backend, SamplerState state, Owner owner) {
        super(device, backend, owner);
        this.backend = backend;
        this.state = state;
    }
}

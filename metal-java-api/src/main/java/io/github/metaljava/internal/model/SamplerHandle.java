package io.github.metaljava.internal.model;

import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.spi.BackendSampler;

/** What is inside a {@code Sampler}. */
public final class SamplerHandle extends Handle {
    public final SamplerState state;

    public SamplerHandle(OpenDevice device, BackendSampler backend, SamplerState state) {
        super(device, "Sampler", "", backend, device.newOwner(backend::release));
        this.state = state;
    }
}

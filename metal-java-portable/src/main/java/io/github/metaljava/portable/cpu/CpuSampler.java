package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.spi.BackendSampler;

/** A sampler, which is no more than its state. */
record CpuSampler(SamplerState state) implements BackendSampler {
    @Override
    public void release() {
        // It holds nothing but Java objects.
    }
}

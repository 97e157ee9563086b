package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newSamplerStateWithDescriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerAddressModeClampToEdge;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerAddressModeClampToZero;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerAddressModeMirrorRepeat;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerAddressModeRepeat;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerDescriptor_setMagFilter_;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerDescriptor_setMinFilter_;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerDescriptor_setNormalizedCoordinates_;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerDescriptor_setRAddressMode_;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerDescriptor_setSAddressMode_;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerDescriptor_setTAddressMode_;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerMinMagFilterLinear;
import static io.github.metaljava.apple.bindings.Bindings.MTLSamplerMinMagFilterNearest;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendSampler;
import java.lang.foreign.MemorySegment;

/** An {@code MTLSamplerState}. Metal cannot label one that exists. */
final class AppleSampler implements BackendSampler {
    private final Owned sampler;

    private AppleSampler(Owned sampler) {
        this.sampler = sampler;
    }

    static AppleSampler create(Owned device, SamplerState state) throws BackendFailure {
        try (Owned descriptor = Owned.newInstance("MTLSamplerDescriptor")) {
            if (descriptor == null) {
                throw new BackendFailure("Metal could not make a sampler descriptor.");
            }
            MemorySegment id = descriptor.id();
            long filter = state.linear() ? MTLSamplerMinMagFilterLinear() : MTLSamplerMinMagFilterNearest();
            MTLSamplerDescriptor_setMinFilter_(id, filter);
            MTLSamplerDescriptor_setMagFilter_(id, filter);
            long mode = code(state.addressing());
            MTLSamplerDescriptor_setSAddressMode_(id, mode);
            MTLSamplerDescriptor_setTAddressMode_(id, mode);
            MTLSamplerDescriptor_setRAddressMode_(id, mode);
            MTLSamplerDescriptor_setNormalizedCoordinates_(id, Foundation.toBool(state.normalized()));
            Owned sampler = Owned.adopt(MTLDevice_newSamplerStateWithDescriptor_(device.id(), id));
            if (sampler == null) {
                throw new BackendFailure("Metal could not make a sampler.");
            }
            return new AppleSampler(sampler);
        }
    }

    static long code(SamplerState.Addressing addressing) {
        return switch (addressing) {
            case CLAMP_TO_EDGE -> MTLSamplerAddressModeClampToEdge();
            case CLAMP_TO_ZERO -> MTLSamplerAddressModeClampToZero();
            case REPEAT -> MTLSamplerAddressModeRepeat();
            case MIRRORED_REPEAT -> MTLSamplerAddressModeMirrorRepeat();
        };
    }

    MemorySegment id() {
        return sampler.id();
    }

    @Override
    public void release() {
        sampler.close();
    }
}

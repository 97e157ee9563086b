package io.github.metaljava;

import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.spi.BackendFence;

/**
 * Orders the encoders of one queue, as in Metal. The library tracks hazards on all that it makes, so a fence is needed
 * only for memory that other code shares through {@link UnsafeInterop}.
 *
 * @see Device#newFence
 * @see CommandEncoder#updateFence
 * @see CommandEncoder#waitForFence
 */
public final class Fence extends DeviceObject {
    final BackendFence backend;

    Fence(Device device, BackendFence backend, Owner owner) {
        super(device, backend, owner);
        this.backend = backend;
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.host.ResidencyHandle;

/**
 * Keeps buffers ready for the GPU until it is closed. Otherwise macOS unwires the memory of a GPU that has been idle for
 * about a second, and the next work that uses a large buffer waits while it is wired again. Results are the same either
 * way.
 *
 * <p>The memory of a buffer in the set is freed only when both have been closed. A set that is forgotten is closed, like
 * any other object.
 *
 * {@snippet class=snippets.Memory region=residency}
 *
 * @see Device#keepResident(DeviceBuffer...)
 * @metal MTLResidencySet endResidency removeAllAllocations commit (when it is closed)
 */
public final class ResidencySet extends DeviceObject {
    private final long byteSize;

    ResidencySet(ResidencyHandle handle) {
        super(handle);
        this.byteSize = handle.byteSize;
    }

    /** {@return how much memory it keeps resident, in whole pages} That is 0 without {@link DeviceFeature#RESIDENCY_SETS}. */
    public long byteSize() {
        return byteSize;
    }
}

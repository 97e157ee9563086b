package io.github.metaljava;

import io.github.metaljava.internal.spi.Footprint;

/**
 * What a buffer or a texture takes in a heap of one device.
 *
 * @see Device#heapFootprint(long, Storage)
 * @see Device#heapFootprint(TextureDescriptor)
 */
public final class HeapFootprint {
    private final Footprint footprint;

    HeapFootprint(Footprint footprint) {
        this.footprint = footprint;
    }

    /** {@return the size, which may be more than that of the data} */
    public long byteSize() {
        return footprint.byteSize();
    }

    /** {@return what its offset must be a multiple of} */
    public long alignment() {
        return footprint.alignment();
    }

    @Override
    public String toString() {
        return byteSize() + " bytes at a multiple of " + alignment();
    }
}

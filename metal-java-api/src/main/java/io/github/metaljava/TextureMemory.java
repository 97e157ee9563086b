package io.github.metaljava;

import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.TextureShape;

/** The memory of one texture. */
final class TextureMemory extends Resource {
    final BackendTexture backend;
    final TextureShape shape;

    TextureMemory(Placement placement, BackendTexture backend, TextureDescriptor descriptor, long footprint) {
        super(placement, backend, descriptor.byteSize(), footprint, placement.refund(descriptor.byteSize()));
        this.backend = backend;
        this.shape = descriptor.shape;
    }

    TexelBox whole() {
        return TexelBox.packed(
                Region.of(0, 0, 0, shape.width(), shape.height(), shape.depth()),
                shape.format().byteSize());
    }
}

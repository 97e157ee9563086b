package io.github.metaljava.internal.model;

import io.github.metaljava.internal.schedule.ByteRanges;
import io.github.metaljava.internal.schedule.Resource;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.TextureShape;

/** The memory of one texture. */
public final class TextureMemory extends Resource {
    public final BackendTexture backend;
    public final TextureShape shape;

    public TextureMemory(
            Location location,
            BackendTexture backend,
            TextureShape shape,
            long byteSize,
            long footprint,
            Runnable afterFree) {
        super(location, backend, byteSize, footprint, afterFree);
        this.backend = backend;
        this.shape = shape;
    }

    /**
     * If any bytes are invalid, gives out the offset and length of each row of a box. The real layout is the device's own,
     * so the rows are taken to be packed, with the rest of the footprint as part of the last texel.
     */
    public void forInvalidRows(TexelBox box, ByteRanges.RangeAction action) {
        Box region = box.region();
        TexelBox whole = whole();
        for (long row = 0; row < box.rows() && hazards.hasInvalidBytes(); row++) {
            long line = (region.z() + row / region.height()) * shape.height() + region.y() + row % region.height();
            long start = line * whole.bytesPerRow() + (long) region.x() * box.texelBytes();
            action.accept(start, start + box.rowBytes() == whole.span() ? footprint - start : box.rowBytes());
        }
    }

    @Override
    public BackendTexture backend() {
        return backend;
    }

    public TexelBox whole() {
        return TexelBox.packed(
                new Box(0, 0, 0, shape.width(), shape.height(), shape.depth()),
                shape.format().byteSize());
    }
}

package io.github.metaljava.internal.model;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.context.Sizes;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendTexture;
import java.util.function.ObjLongConsumer;

/** A region of a texture as it lies in linear memory: rows at a fixed distance, and slices with no gap between them. */
public record TexelBox(Box region, int texelBytes, long bytesPerRow) {
    /** Returns a box with no gap between its rows. */
    public static TexelBox packed(Box region, int texelBytes) {
        return new TexelBox(region, texelBytes, (long) region.width() * texelBytes);
    }

    public long rowBytes() {
        return (long) region.width() * texelBytes;
    }

    public long rows() {
        return (long) region.height() * region.depth();
    }

    /** Returns the distance from the first byte to just after the last texel. */
    public long span() {
        if (region.isEmpty()) {
            return 0;
        }
        return Sizes.plus(Sizes.times(rows() - 1, bytesPerRow), rowBytes());
    }

    /** Gives out pieces of at most the given span, or of one row, each with its offset. */
    public void split(long largest, ObjLongConsumer<TexelBox> action) {
        if (span() <= largest) {
            action.accept(this, 0);
            return;
        }
        int rowsAtOnce = Math.clamp(largest / bytesPerRow, 1, region.height());
        for (int z = 0; z < region.depth(); z++) {
            for (int y = 0; y < region.height(); y += rowsAtOnce) {
                int rows = Math.min(rowsAtOnce, region.height() - y);
                Box piece = new Box(region.x(), region.y() + y, region.z() + z, region.width(), rows, 1);
                action.accept(
                        new TexelBox(piece, texelBytes, bytesPerRow), ((long) z * region.height() + y) * bytesPerRow);
            }
        }
    }

    /** Returns the blit between this box and a buffer, from an offset in that. */
    public Command copy(boolean toTexture, BackendTexture texture, BackendBuffer buffer, long offset) {
        return new Command.CopyTexels(
                toTexture,
                texture,
                new Command.Size(region.x(), region.y(), region.z()),
                new Command.Size(region.width(), region.height(), region.depth()),
                new Command.Range(buffer, offset, span()),
                bytesPerRow);
    }
}

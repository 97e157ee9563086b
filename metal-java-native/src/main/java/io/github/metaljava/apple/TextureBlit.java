package io.github.metaljava.apple;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.TextureShape;
import java.util.function.Consumer;

/**
 * Rows of one image that Metal copies in one command. Such a command takes 0 for its bytes per image.
 *
 * @param slice the layer of an array, and otherwise 0
 * @param z the image of a 3D texture, and otherwise 0
 */
record TextureBlit(int slice, int y, int z, int rows, long offset, long bytesPerRow) {
    /** A copy of 4 GiB has silently lost data (JuliaGPU/Metal.jl, issue 710). */
    private static final long MAX_BYTES = 1L << 31;

    private static final int MAX_SIDE = 16_384;
    private static final int MAX_SIDE_3D = 2_048;

    /**
     * Cuts a copy into commands that Metal accepts. It refuses a row stride beyond the widest texture, wants the buffer
     * to hold the padding of the last row, and on some drivers miscounts the images (google/dawn, UtilsMetal.mm).
     */
    static void split(Command.CopyTexels copy, TextureShape shape, long bufferBytes, Consumer<TextureBlit> action) {
        boolean volume = shape.kind() == TextureKind.TEXTURE_3D;
        long texelBytes = shape.format().byteSize();
        long stride = copy.bytesPerRow();
        long mostRows = stride > (volume ? MAX_SIDE_3D : MAX_SIDE) * texelBytes ? 1 : MAX_BYTES / stride;
        for (int image = 0; image < copy.size().z(); image++) {
            int z = (int) copy.origin().z() + image;
            int row = 0;
            while (row < copy.size().y()) {
                long offset = copy.bytes().offset() + image * copy.bytesPerImage() + row * stride;
                long paddedRows = (bufferBytes - offset) / stride;
                int rows = Math.clamp(
                        Math.min(mostRows, paddedRows), 1, (int) copy.size().y() - row);
                long bytesPerRow = rows == 1 ? copy.size().x() * texelBytes : stride;
                action.accept(new TextureBlit(
                        volume ? 0 : z, (int) copy.origin().y() + row, volume ? z : 0, rows, offset, bytesPerRow));
                row += rows;
            }
        }
    }
}

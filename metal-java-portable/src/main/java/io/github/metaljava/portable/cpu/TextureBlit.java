package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.TextureShape;
import java.lang.foreign.MemorySegment;

/** Copies a box of texels to or from a buffer. Its bounds are checked again, since a user can switch rules off. */
final class TextureBlit {
    @FunctionalInterface
    private interface RowCopy {
        void copy(MemorySegment inTexture, MemorySegment inBuffer);
    }

    private TextureBlit() {}

    static void toTexture(Command.CopyTexels copy) throws BackendFailure {
        forEachRow(copy, MemorySegment::copyFrom);
    }

    static void fromTexture(Command.CopyTexels copy) throws BackendFailure {
        if (((CpuBuffer) copy.bytes().buffer()).contents().isReadOnly()) {
            throw new BackendFailure("A texture was copied to a buffer that is read-only.");
        }
        forEachRow(copy, (inTexture, inBuffer) -> inBuffer.copyFrom(inTexture));
    }

    private static void forEachRow(Command.CopyTexels copy, RowCopy action) throws BackendFailure {
        CpuTexture texture = (CpuTexture) copy.texture();
        TextureShape shape = texture.shape();
        MemorySegment buffer = ((CpuBuffer) copy.bytes().buffer()).contents();
        long texelBytes = shape.format().byteSize();
        long rowBytes = texelBytes * copy.size().x();
        requireInsideTexture(copy, shape);
        requireInsideBuffer(copy, rowBytes, buffer.byteSize());
        for (long z = 0; z < copy.size().z(); z++) {
            for (long y = 0; y < copy.size().y(); y++) {
                long first = ((copy.origin().z() + z) * shape.height()
                                        + copy.origin().y()
                                        + y)
                                * shape.width()
                        + copy.origin().x();
                action.copy(
                        texture.texels().asSlice(first * texelBytes, rowBytes),
                        buffer.asSlice(
                                copy.bytes().offset() + z * copy.bytesPerImage() + y * copy.bytesPerRow(), rowBytes));
            }
        }
    }

    private static void requireInsideTexture(Command.CopyTexels copy, TextureShape shape) throws BackendFailure {
        if (!fits(copy.origin().x(), copy.size().x(), shape.width())
                || !fits(copy.origin().y(), copy.size().y(), shape.height())
                || !fits(copy.origin().z(), copy.size().z(), shape.depth())) {
            throw new BackendFailure("A copy of " + box(copy) + " at ("
                    + copy.origin().x() + ", " + copy.origin().y() + ", "
                    + copy.origin().z() + ") lies outside its texture of " + CpuTexture.size(shape) + " texels.");
        }
    }

    private static boolean fits(long start, long length, int side) {
        return start >= 0 && length > 0 && length <= side - start;
    }

    private static void requireInsideBuffer(Command.CopyTexels copy, long rowBytes, long bufferBytes)
            throws BackendFailure {
        // As a double, so that no stride can make it wrap around.
        double end = (double) copy.bytes().offset()
                + (copy.size().z() - 1.0) * copy.bytesPerImage()
                + (copy.size().y() - 1.0) * copy.bytesPerRow()
                + rowBytes;
        if (copy.bytes().offset() < 0 || copy.bytesPerRow() < 0 || copy.bytesPerImage() < 0 || end > bufferBytes) {
            throw new BackendFailure(
                    "A copy of " + box(copy) + " at offset " + copy.bytes().offset() + ", with "
                            + copy.bytesPerRow() + " bytes for a row and " + copy.bytesPerImage()
                            + " for an image, lies outside its buffer of " + bufferBytes + " bytes.");
        }
    }

    private static String box(Command.CopyTexels copy) {
        return copy.size().x() + " x " + copy.size().y() + " x " + copy.size().z() + " texels";
    }
}

package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLBlitCommandEncoder_copyFromBuffer_sourceOffset_sourceBytesPerRow_sourceBytesPerImage_sourceSize_toTexture_destinationSlice_destinationLevel_destinationOrigin_;
import static io.github.metaljava.apple.bindings.Bindings.MTLBlitCommandEncoder_copyFromTexture_sourceSlice_sourceLevel_sourceOrigin_sourceSize_toBuffer_destinationOffset_destinationBytesPerRow_destinationBytesPerImage_;
import static io.github.metaljava.apple.bindings.Bindings.MTLBlitCommandEncoder_fillBuffer_range_value_;

import io.github.metaljava.apple.bindings.MTLOrigin;
import io.github.metaljava.apple.bindings.MTLSize;
import io.github.metaljava.apple.bindings.NSRange;
import io.github.metaljava.internal.command.Command;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Sends copies and fills to an {@code MTLBlitCommandEncoder}, from one thread at a time. */
final class BlitCommands {
    private final MemorySegment range;
    private final MemorySegment origin;
    private final MemorySegment size;

    BlitCommands(Arena arena) {
        range = NSRange.allocate(arena);
        origin = MTLOrigin.allocate(arena);
        size = MTLSize.allocate(arena);
    }

    void fill(MemorySegment encoder, AppleBuffer buffer, long offset, long length, byte value) {
        MTLBlitCommandEncoder_fillBuffer_range_value_(
                encoder, buffer.id(), Structs.range(range, offset, length), Byte.toUnsignedInt(value));
    }

    void copyToTexture(MemorySegment encoder, Command.CopyTexels copy) {
        AppleTexture texture = (AppleTexture) copy.texture();
        AppleBuffer buffer = (AppleBuffer) copy.bytes().buffer();
        TextureBlit.split(copy, texture.shape(), buffer.byteSize(), blit -> {
            locate(copy, blit);
            MTLBlitCommandEncoder_copyFromBuffer_sourceOffset_sourceBytesPerRow_sourceBytesPerImage_sourceSize_toTexture_destinationSlice_destinationLevel_destinationOrigin_(
                    encoder,
                    buffer.id(),
                    blit.offset(),
                    blit.bytesPerRow(),
                    0,
                    size,
                    texture.id(),
                    blit.slice(),
                    0,
                    origin);
        });
    }

    void copyFromTexture(MemorySegment encoder, Command.CopyTexels copy) {
        AppleTexture texture = (AppleTexture) copy.texture();
        AppleBuffer buffer = (AppleBuffer) copy.bytes().buffer();
        TextureBlit.split(copy, texture.shape(), buffer.byteSize(), blit -> {
            locate(copy, blit);
            MTLBlitCommandEncoder_copyFromTexture_sourceSlice_sourceLevel_sourceOrigin_sourceSize_toBuffer_destinationOffset_destinationBytesPerRow_destinationBytesPerImage_(
                    encoder,
                    texture.id(),
                    blit.slice(),
                    0,
                    origin,
                    size,
                    buffer.id(),
                    blit.offset(),
                    blit.bytesPerRow(),
                    0);
        });
    }

    private void locate(Command.CopyTexels copy, TextureBlit blit) {
        Structs.origin(origin, copy.origin().x(), blit.y(), blit.z());
        Structs.size(size, copy.size().x(), blit.rows(), 1);
    }
}

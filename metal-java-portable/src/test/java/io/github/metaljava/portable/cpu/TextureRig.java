package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TexelFormat.Channels;
import io.github.metaljava.internal.spi.TexelFormat.Encoding;
import io.github.metaljava.internal.spi.TextureShape;
import java.lang.foreign.MemorySegment;

/** Adds textures to the rig, whose texels come and go through blits. */
abstract class TextureRig extends Rig {
    static final TexelFormat R_FLOAT = new TexelFormat(Channels.R, 32, Encoding.FLOAT);
    static final TexelFormat RGBA_FLOAT = new TexelFormat(Channels.RGBA, 32, Encoding.FLOAT);
    static final TexelFormat R_UINT = new TexelFormat(Channels.R, 32, Encoding.UINT);

    record Image(BackendTexture texture, TextureShape shape) {
        Command.CopyTexels copy(boolean toTexture, BackendBuffer buffer) {
            return new Command.CopyTexels(
                    toTexture,
                    texture,
                    new Command.Size(0, 0, 0),
                    new Command.Size(shape.width(), shape.height(), shape.depth()),
                    whole(buffer),
                    (long) shape.width() * shape.format().byteSize());
        }
    }

    static TextureShape shape(TextureKind kind, TexelFormat format, int width, int height, int depth) {
        return new TextureShape(kind, format, width, height, depth, true, true);
    }

    static TextureShape flat(TexelFormat format, int width, int height) {
        return shape(TextureKind.TEXTURE_2D, format, width, height, 1);
    }

    Image image(TextureShape shape) throws BackendFailure {
        return new Image(own(device.newTexture(shape)), shape);
    }

    Image image(TextureShape shape, MemorySegment texels) throws BackendFailure {
        Image image = image(shape);
        run(blit(image.copy(true, buffer(texels))));
        return image;
    }

    Image image(TextureShape shape, float... texels) throws BackendFailure {
        return image(shape, MemorySegment.ofArray(texels));
    }

    BackendBuffer texels(Image image) throws BackendFailure {
        TextureShape shape = image.shape();
        BackendBuffer buffer = own(device.newBuffer(
                (long) shape.format().byteSize() * shape.width() * shape.height() * shape.depth(), StorageMode.SHARED));
        run(blit(image.copy(false, buffer)));
        return buffer;
    }

    /** Binds textures from index 0. */
    static Call with(Call call, Image... images) {
        Call bound = call;
        for (int i = 0; i < images.length; i++) {
            bound = bound.with(new Argument.Texture(i, images[i].texture()));
        }
        return bound;
    }
}

package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TextureShape;
import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.codegen.TextureAbi;
import java.lang.foreign.MemorySegment;

/** Writes textures and samplers into a dispatch, in the terms of {@code textures.c}. */
final class Descriptors {
    private static final long TABLE = Abi.offset(Abi.DISPATCH, "texture_table");
    private static final long TEXTURES = Abi.offset(TextureAbi.TABLE, "textures");
    private static final long TEXELS = Abi.offset(TextureAbi.TEXTURE, "texels");
    private static final long SIZE = Abi.offset(TextureAbi.TEXTURE, "size");
    private static final long AXES = Abi.offset(TextureAbi.TEXTURE, "axes");
    private static final long CHANNELS = Abi.offset(TextureAbi.TEXTURE, "channels");
    private static final long CHANNEL_BYTES = Abi.offset(TextureAbi.TEXTURE, "channel_bytes");
    private static final long ENCODING = Abi.offset(TextureAbi.TEXTURE, "encoding");
    private static final long BLUE_FIRST = Abi.offset(TextureAbi.TEXTURE, "blue_first");
    private static final long SAMPLERS = Abi.offset(TextureAbi.TABLE, "samplers");
    private static final long ADDRESS = Abi.offset(TextureAbi.SAMPLER, "address");
    private static final long MAG_LINEAR = Abi.offset(TextureAbi.SAMPLER, "mag_linear");
    private static final long MIN_LINEAR = Abi.offset(TextureAbi.SAMPLER, "min_linear");
    private static final long PIXEL = Abi.offset(TextureAbi.SAMPLER, "pixel");

    private final MemorySegment table;

    private Descriptors(MemorySegment table) {
        this.table = table;
    }

    /** What an earlier dispatch described may have been freed, and a kernel can make up a handle to it. */
    static Descriptors emptied(MemorySegment dispatch) {
        return new Descriptors(dispatch.asSlice(TABLE, TextureAbi.TABLE).fill((byte) 0));
    }

    void describe(int index, CpuTexture texture) {
        MemorySegment entry = table.asSlice(TEXTURES + (index + 1) * TextureAbi.TEXTURE.byteSize());
        TextureShape shape = texture.shape();
        TexelFormat format = shape.format();
        entry.set(JAVA_LONG, TEXELS, texture.texels().address());
        entry.set(JAVA_INT, SIZE, shape.width());
        entry.set(JAVA_INT, SIZE + Integer.BYTES, shape.height());
        entry.set(JAVA_INT, SIZE + 2 * Integer.BYTES, shape.depth());
        entry.set(JAVA_INT, AXES, axes(shape.kind()));
        entry.set(JAVA_INT, CHANNELS, format.channelCount());
        entry.set(JAVA_INT, CHANNEL_BYTES, format.bits() / Byte.SIZE);
        entry.set(JAVA_INT, ENCODING, number(format.encoding()));
        entry.set(JAVA_INT, BLUE_FIRST, format.channels() == TexelFormat.Channels.BGRA ? 1 : 0);
    }

    void describe(int index, SamplerState sampler) {
        MemorySegment entry = table.asSlice(SAMPLERS + (index + 1) * TextureAbi.SAMPLER.byteSize());
        entry.asSlice(ADDRESS, 3).fill(number(sampler.addressing()));
        entry.set(JAVA_BYTE, MAG_LINEAR, (byte) (sampler.linear() ? 1 : 0));
        entry.set(JAVA_BYTE, MIN_LINEAR, (byte) (sampler.linear() ? 1 : 0));
        entry.set(JAVA_BYTE, PIXEL, (byte) (sampler.normalized() ? 0 : 1));
    }

    private static int axes(TextureKind kind) {
        return switch (kind) {
            case TEXTURE_1D -> 1;
            case TEXTURE_2D, TEXTURE_2D_ARRAY -> 2;
            case TEXTURE_3D -> 3;
        };
    }

    /** See {@code enum encoding} in {@code textures.c}. */
    private static int number(TexelFormat.Encoding encoding) {
        return switch (encoding) {
            case UNORM -> 0;
            case SRGB -> 1;
            case SNORM -> 2;
            case FLOAT -> 3;
            case UINT -> 4;
            case SINT -> 5;
        };
    }

    /** See the header {@code __metal_sampling}. */
    private static byte number(SamplerState.Addressing addressing) {
        return switch (addressing) {
            case CLAMP_TO_EDGE -> 0;
            case CLAMP_TO_ZERO -> 1;
            case REPEAT -> 2;
            case MIRRORED_REPEAT -> 3;
        };
    }
}

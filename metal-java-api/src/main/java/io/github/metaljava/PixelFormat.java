package io.github.metaljava;

import io.github.metaljava.internal.spi.Capabilities;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TexelFormat.Channels;
import io.github.metaljava.internal.spi.TexelFormat.Encoding;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * What a texel holds. A kernel takes {@code UINT} formats as {@code uint} or {@code ushort}, {@code SINT} formats as
 * {@code int} or {@code short}, and all others as {@code float} or {@code half}. It sees sRGB as linear.
 *
 * @metal MTLTextureDescriptor setPixelFormat:
 */
public final class PixelFormat {
    private static final Map<TexelFormat, PixelFormat> ALL = new HashMap<>();

    /** One 8-bit 0-to-1 fraction. */
    public static final PixelFormat R8_UNORM = new PixelFormat(Channels.R, 8, Encoding.UNORM);

    /** One 8-bit signed fraction. */
    public static final PixelFormat R8_SNORM = new PixelFormat(Channels.R, 8, Encoding.SNORM);

    /** One 8-bit unsigned integer. */
    public static final PixelFormat R8_UINT = new PixelFormat(Channels.R, 8, Encoding.UINT);

    /** One 8-bit signed integer. */
    public static final PixelFormat R8_SINT = new PixelFormat(Channels.R, 8, Encoding.SINT);

    /** One 16-bit 0-to-1 fraction. */
    public static final PixelFormat R16_UNORM = new PixelFormat(Channels.R, 16, Encoding.UNORM);

    /** One 16-bit signed fraction. */
    public static final PixelFormat R16_SNORM = new PixelFormat(Channels.R, 16, Encoding.SNORM);

    /** One 16-bit unsigned integer. */
    public static final PixelFormat R16_UINT = new PixelFormat(Channels.R, 16, Encoding.UINT);

    /** One 16-bit signed integer. */
    public static final PixelFormat R16_SINT = new PixelFormat(Channels.R, 16, Encoding.SINT);

    /** One 16-bit float. */
    public static final PixelFormat R16_FLOAT = new PixelFormat(Channels.R, 16, Encoding.FLOAT);

    /** One 32-bit unsigned integer. */
    public static final PixelFormat R32_UINT = new PixelFormat(Channels.R, 32, Encoding.UINT);

    /** One 32-bit signed integer. */
    public static final PixelFormat R32_SINT = new PixelFormat(Channels.R, 32, Encoding.SINT);

    /** One 32-bit float. */
    public static final PixelFormat R32_FLOAT = new PixelFormat(Channels.R, 32, Encoding.FLOAT);

    /** Two 8-bit 0-to-1 fractions. */
    public static final PixelFormat RG8_UNORM = new PixelFormat(Channels.RG, 8, Encoding.UNORM);

    /** Two 8-bit signed fractions. */
    public static final PixelFormat RG8_SNORM = new PixelFormat(Channels.RG, 8, Encoding.SNORM);

    /** Two 8-bit unsigned integers. */
    public static final PixelFormat RG8_UINT = new PixelFormat(Channels.RG, 8, Encoding.UINT);

    /** Two 8-bit signed integers. */
    public static final PixelFormat RG8_SINT = new PixelFormat(Channels.RG, 8, Encoding.SINT);

    /** Two 16-bit 0-to-1 fractions. */
    public static final PixelFormat RG16_UNORM = new PixelFormat(Channels.RG, 16, Encoding.UNORM);

    /** Two 16-bit signed fractions. */
    public static final PixelFormat RG16_SNORM = new PixelFormat(Channels.RG, 16, Encoding.SNORM);

    /** Two 16-bit unsigned integers. */
    public static final PixelFormat RG16_UINT = new PixelFormat(Channels.RG, 16, Encoding.UINT);

    /** Two 16-bit signed integers. */
    public static final PixelFormat RG16_SINT = new PixelFormat(Channels.RG, 16, Encoding.SINT);

    /** Two 16-bit floats. */
    public static final PixelFormat RG16_FLOAT = new PixelFormat(Channels.RG, 16, Encoding.FLOAT);

    /** Two 32-bit unsigned integers. */
    public static final PixelFormat RG32_UINT = new PixelFormat(Channels.RG, 32, Encoding.UINT);

    /** Two 32-bit signed integers. */
    public static final PixelFormat RG32_SINT = new PixelFormat(Channels.RG, 32, Encoding.SINT);

    /** Two 32-bit floats. */
    public static final PixelFormat RG32_FLOAT = new PixelFormat(Channels.RG, 32, Encoding.FLOAT);

    /** Four 8-bit 0-to-1 fractions. */
    public static final PixelFormat RGBA8_UNORM = new PixelFormat(Channels.RGBA, 8, Encoding.UNORM);

    /** Four 8-bit signed fractions. */
    public static final PixelFormat RGBA8_SNORM = new PixelFormat(Channels.RGBA, 8, Encoding.SNORM);

    /** Four 8-bit unsigned integers. */
    public static final PixelFormat RGBA8_UINT = new PixelFormat(Channels.RGBA, 8, Encoding.UINT);

    /** Four 8-bit signed integers. */
    public static final PixelFormat RGBA8_SINT = new PixelFormat(Channels.RGBA, 8, Encoding.SINT);

    /** Four 16-bit 0-to-1 fractions. */
    public static final PixelFormat RGBA16_UNORM = new PixelFormat(Channels.RGBA, 16, Encoding.UNORM);

    /** Four 16-bit signed fractions. */
    public static final PixelFormat RGBA16_SNORM = new PixelFormat(Channels.RGBA, 16, Encoding.SNORM);

    /** Four 16-bit unsigned integers. */
    public static final PixelFormat RGBA16_UINT = new PixelFormat(Channels.RGBA, 16, Encoding.UINT);

    /** Four 16-bit signed integers. */
    public static final PixelFormat RGBA16_SINT = new PixelFormat(Channels.RGBA, 16, Encoding.SINT);

    /** Four 16-bit floats. */
    public static final PixelFormat RGBA16_FLOAT = new PixelFormat(Channels.RGBA, 16, Encoding.FLOAT);

    /** Four 32-bit unsigned integers. */
    public static final PixelFormat RGBA32_UINT = new PixelFormat(Channels.RGBA, 32, Encoding.UINT);

    /** Four 32-bit signed integers. */
    public static final PixelFormat RGBA32_SINT = new PixelFormat(Channels.RGBA, 32, Encoding.SINT);

    /** Four 32-bit floats. */
    public static final PixelFormat RGBA32_FLOAT = new PixelFormat(Channels.RGBA, 32, Encoding.FLOAT);

    /** Four 8-bit sRGB values. */
    public static final PixelFormat RGBA8_SRGB = new PixelFormat(Channels.RGBA, 8, Encoding.SRGB);

    /** Four 8-bit 0-to-1 fractions, with blue first in memory. */
    public static final PixelFormat BGRA8_UNORM = new PixelFormat(Channels.BGRA, 8, Encoding.UNORM);

    /** Four 8-bit sRGB values, with blue first in memory. */
    public static final PixelFormat BGRA8_SRGB = new PixelFormat(Channels.BGRA, 8, Encoding.SRGB);

    final TexelFormat texels;

    private PixelFormat(Channels channels, int bits, Encoding encoding) {
        this.texels = new TexelFormat(channels, bits, encoding);
        ALL.put(texels, this);
    }

    static Optional<PixelFormat> of(TexelFormat texels) {
        return Optional.ofNullable(ALL.get(texels));
    }

    /** {@return the size of one texel} */
    public int byteSize() {
        return texels.byteSize();
    }

    /** Metal's first tier has the 32-bit formats of one channel. The second adds most others of one or four. */
    boolean allowsReadWrite(Capabilities device) {
        if (texels.channels() == Channels.R && texels.bits() == Integer.SIZE) {
            return device.has(Capabilities.Flag.READ_WRITE_TEXTURES_TIER_1)
                    || device.has(Capabilities.Flag.READ_WRITE_TEXTURES_TIER_2);
        }
        boolean listed = switch (texels.encoding()) {
            case UINT, SINT, FLOAT -> true;
            case UNORM -> texels.bits() == Byte.SIZE;
            case SNORM, SRGB -> false;
        };
        return listed
                && (texels.channels() == Channels.R || texels.channels() == Channels.RGBA)
                && device.has(Capabilities.Flag.READ_WRITE_TEXTURES_TIER_2);
    }

    @Override
    public String toString() {
        return texels.channels().name() + texels.bits() + "_" + texels.encoding();
    }
}

package io.github.metaljava.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TextureShape;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextureBlitTest {
    private static final TexelFormat FLOAT4 =
            new TexelFormat(TexelFormat.Channels.RGBA, 32, TexelFormat.Encoding.FLOAT);

    /** Splitting looks only at the numbers. */
    private static final Command.Ref NOTHING = new Command.Ref() {};

    @Test
    void aPackedImageIsOneCommand() {
        assertEquals(
                List.of(new TextureBlit(0, 2, 0, 5, 32, 48)),
                split(TextureKind.TEXTURE_2D, copy(2, 0, 3, 5, 1, 32, 48), 272));
    }

    @Test
    void layersAreSlicesAndImagesOfAVolumeAreDepths() {
        Command.CopyTexels copy = copy(0, 3, 1, 2, 2, 0, 16);
        assertEquals(
                List.of(new TextureBlit(3, 0, 0, 2, 0, 16), new TextureBlit(4, 0, 0, 2, 32, 16)),
                split(TextureKind.TEXTURE_2D_ARRAY, copy, 64));
        assertEquals(
                List.of(new TextureBlit(0, 0, 3, 2, 0, 16), new TextureBlit(0, 0, 4, 2, 32, 16)),
                split(TextureKind.TEXTURE_3D, copy, 64));
    }

    @Test
    void aLastRowWithoutItsPaddingGoesAlone() {
        Command.CopyTexels copy = copy(0, 0, 2, 4, 1, 0, 64);
        assertEquals(List.of(new TextureBlit(0, 0, 0, 4, 0, 64)), split(TextureKind.TEXTURE_2D, copy, 256));
        assertEquals(
                List.of(new TextureBlit(0, 0, 0, 3, 0, 64), new TextureBlit(0, 3, 0, 1, 192, 32)),
                split(TextureKind.TEXTURE_2D, copy, 255));
    }

    @ParameterizedTest
    @CsvSource({"TEXTURE_2D, 16384", "TEXTURE_3D, 2048"})
    void rowsFurtherApartThanTheWidestTextureGoOneByOne(TextureKind kind, long widest) {
        long limit = 16 * widest;
        assertEquals(
                List.of(new TextureBlit(0, 0, 0, 2, 0, limit)), split(kind, copy(0, 0, 1, 2, 1, 0, limit), 1 << 20));
        assertEquals(
                List.of(new TextureBlit(0, 0, 0, 1, 0, 16), new TextureBlit(0, 1, 0, 1, limit + 16, 16)),
                split(kind, copy(0, 0, 1, 2, 1, 0, limit + 16), 1 << 20));
    }

    @Test
    void anImageOfFourGibibytesGoesInHalves() {
        long row = 16 * 16384;
        assertEquals(
                List.of(new TextureBlit(0, 0, 0, 8192, 0, row), new TextureBlit(0, 8192, 0, 8192, 1L << 31, row)),
                split(TextureKind.TEXTURE_2D, copy(0, 0, 16384, 16384, 1, 0, row), 1L << 32));
    }

    private static Command.CopyTexels copy(int y, int z, int width, int height, int depth, long offset, long row) {
        Command.Range bytes = new Command.Range(NOTHING, offset, row * (height * depth - 1L) + 16L * width);
        return new Command.CopyTexels(
                true, NOTHING, new Command.Size(0, y, z), new Command.Size(width, height, depth), bytes, row);
    }

    private static List<TextureBlit> split(TextureKind kind, Command.CopyTexels copy, long bufferBytes) {
        TextureShape shape = new TextureShape(
                kind,
                FLOAT4,
                (int) copy.size().x(),
                (int) (copy.origin().y() + copy.size().y()),
                (int) (copy.origin().z() + copy.size().z()),
                true,
                false);
        List<TextureBlit> blits = new ArrayList<>();
        TextureBlit.split(copy, shape, bufferBytes, blits::add);
        return blits;
    }
}

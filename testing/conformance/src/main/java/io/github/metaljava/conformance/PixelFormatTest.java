package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.TEXTURES;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How kernels see the bits of each format. One test takes all formats of a family, since they share a kernel. */
@ExtendWith(FreshDevice.class)
@Needs(Capability.TEXTURES)
final class PixelFormatTest {
    private static final int WIDTH = 7;
    private static final int HEIGHT = 3;
    private static final Grid TEXELS = Grid.threads(WIDTH, HEIGHT);

    private static TextureDescriptor descriptor(PixelFormat format) {
        return TextureDescriptor.of2D(format, WIDTH, HEIGHT);
    }

    private static List<TexelCodec> family(String encoding) {
        List<TexelCodec> family = TexelCodec.all()
                .filter(codec -> codec.encoding().equals(encoding))
                .toList();
        assertFalse(family.isEmpty());
        return family;
    }

    @ParameterizedTest
    @ValueSource(strings = {"UNORM", "SNORM", "FLOAT", "SRGB", "UINT", "SINT"})
    void aKernelReadsWhatTheBitsMeanAndAbsentChannelsAsOpaqueBlack(String encoding, Device device) {
        List<TexelCodec> family = family(encoding);
        ComputePipeline read =
                TEXTURES.pipeline(device, "read_" + family.getFirst().scalar());
        for (TexelCodec codec : family) {
            byte[] texels = codec.sampleTexels(WIDTH * HEIGHT);
            Texture texture = Bytes.texture(device, descriptor(codec.format()).readOnly(), texels);
            DeviceBuffer.OfInt words = device.newInts(4 * WIDTH * HEIGHT);
            read.run(TEXELS, words.asBytes(), texture);
            double[] seen = IntStream.of(words.toArray())
                    .mapToDouble(word -> switch (codec.scalar()) {
                        case "uint" -> (double) Integer.toUnsignedLong(word);
                        case "int" -> (double) word;
                        default -> (double) Float.intBitsToFloat(word);
                    })
                    .toArray();
            assertArrayEquals(codec.decode(texels), seen, codec.tolerance(), codec.toString());
        }
    }

    private static void checkWrites(String encoding, Device device) {
        List<TexelCodec> family = family(encoding);
        ComputePipeline write =
                TEXTURES.pipeline(device, "write_" + family.getFirst().scalar());
        for (TexelCodec codec : family) {
            byte[] texels = codec.sampleTexels(WIDTH * HEIGHT);
            int[] words = Arrays.stream(codec.decode(texels))
                    .mapToInt(value ->
                            codec.scalar().equals("float") ? Float.floatToIntBits((float) value) : (int) (long) value)
                    .toArray();
            Texture texture = device.newTexture(descriptor(codec.format()).writeOnly());
            write.run(TEXELS, device.intsOf(words).asBytes(), texture);
            assertArrayEquals(texels, Bytes.of(texture), codec.toString());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"UNORM", "SNORM", "FLOAT", "UINT", "SINT"})
    void aKernelWritesTheBitsThatMeanItsValues(String encoding, Device device) {
        checkWrites(encoding, device);
    }

    @Test
    @Needs(Capability.SRGB_WRITES)
    void aKernelWritesLinearValuesAsSrgb(Device device) {
        checkWrites("SRGB", device);
    }

    @Test
    void aFractionIsRoundedAndSaturates(Device device) {
        ComputePipeline write = TEXTURES.pipeline(device, "write_float");
        Texture unsigned = device.newTexture(TextureDescriptor.of2D(PixelFormat.RGBA8_UNORM, 1, 1));
        Texture signed = device.newTexture(TextureDescriptor.of2D(PixelFormat.RGBA8_SNORM, 1, 1));
        write.run(Grid.threads(1), device.floatsOf(-3, 7, 9.8f / 255, 9.2f / 255), unsigned);
        write.run(Grid.threads(1), device.floatsOf(-3, 7, 9.8f / 127, -9.8f / 127), signed);
        assertArrayEquals(new byte[] {0, (byte) 255, 10, 9}, Bytes.of(unsigned));
        assertArrayEquals(new byte[] {-127, 127, 10, -10}, Bytes.of(signed));
    }

    private static short[] doubled(Device device, String scalar, PixelFormat format, short... texel) {
        Texture source = device.newTexture(TextureDescriptor.of2D(format, 1, 1));
        Texture target = device.newTexture(source.descriptor());
        source.copyFrom(MemorySegment.ofArray(texel));
        TEXTURES.pipeline(device, "double_" + scalar).run(Grid.threads(1), source, target);
        short[] result = new short[texel.length];
        target.copyTo(MemorySegment.ofArray(result));
        return result;
    }

    @Test
    void aKernelMayTakeTexelsAsSixteenBitTypes(Device device) {
        assertArrayEquals(
                new short[] {Float.floatToFloat16(3)},
                doubled(device, "half", PixelFormat.R16_FLOAT, Float.floatToFloat16(1.5f)));
        assertArrayEquals(
                new short[] {(short) 60_000, 2},
                doubled(device, "ushort", PixelFormat.RG16_UINT, (short) 30_000, (short) 1));
        assertArrayEquals(
                new short[] {-600, 2}, doubled(device, "short", PixelFormat.RG16_SINT, (short) -300, (short) 1));
    }

    @Test
    void aFormatOfAnotherFamilyIsRefused(Device device) {
        DeviceBuffer.OfByte values = device.newBytes(16 * WIDTH * HEIGHT);
        for (String scalar : List.of("float", "uint", "int")) {
            ComputePipeline read = TEXTURES.pipeline(device, "read_" + scalar);
            TexelCodec.all().filter(codec -> !codec.scalar().equals(scalar)).forEach(codec -> {
                Texture texture = device.newTexture(descriptor(codec.format()));
                assertRefused(
                        "texture-format-mismatch",
                        () -> read.run(TEXELS, values, texture),
                        "'image'",
                        codec.toString());
            });
        }
    }

    @Test
    @Needs(Capability.READ_WRITE_TEXTURES)
    void aKernelChangesATextureInPlaceInExactlyTheFormatsThatTheDeviceNames(Device device) {
        ComputePipeline scale = TEXTURES.pipeline(device, "scale_in_place");
        for (TexelCodec codec : family("FLOAT")) {
            byte[] texels = codec.sampleTexels(WIDTH * HEIGHT);
            Texture texture = Bytes.texture(device, descriptor(codec.format()), texels);
            if (device.info().supportsReadWrite(codec.format())) {
                scale.run(TEXELS, -2f, texture);
                double[] before = codec.decode(texels);
                double[] expected = IntStream.range(0, before.length)
                        .mapToDouble(i -> i % 4 < codec.channels().length() ? -2 * before[i] : before[i])
                        .toArray();
                assertArrayEquals(expected, codec.decode(Bytes.of(texture)), codec.toString());
            } else {
                assertRefused("texture-read-write-unsupported", () -> scale.run(TEXELS, -2f, texture));
            }
        }
    }
}

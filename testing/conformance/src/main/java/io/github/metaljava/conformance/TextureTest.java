package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.TEXTURES;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.KernelParameter;
import io.github.metaljava.Library;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Making textures of each kind, and binding them. */
@ExtendWith(FreshDevice.class)
@Needs(Capability.TEXTURES)
final class TextureTest {
    private static final PixelFormat FORMAT = PixelFormat.R32_UINT;

    interface Images {
        void readUint(Grid grid, DeviceBuffer.OfInt values, Texture image);

        void writeUint(Batch batch, Grid grid, DeviceBuffer.OfInt values, Texture image);

        void spellTextures(
                Grid grid, DeviceBuffer.OfInt result, Texture first, Texture second, Texture third, Texture last);
    }

    interface BufferForTexture {
        void readUint(Grid grid, DeviceBuffer.OfInt values, DeviceBuffer.OfInt image);
    }

    static Stream<Arguments> kinds() {
        return Stream.of(
                Arguments.of("mirror_1d", TextureDescriptor.of1D(FORMAT, 9)),
                Arguments.of("mirror_2d", TextureDescriptor.of2D(FORMAT, 9, 5)),
                Arguments.of("mirror_layers", TextureDescriptor.of2DArray(FORMAT, 9, 5, 3)),
                Arguments.of("mirror_layers", TextureDescriptor.of2DArray(FORMAT, 2, 3, 1)),
                Arguments.of("mirror_3d", TextureDescriptor.of3D(FORMAT, 9, 5, 3)),
                Arguments.of("mirror_3d", TextureDescriptor.of3D(FORMAT, 1, 1, 1)));
    }

    private static Texture texel(Device device, int value) {
        Texture texture = device.newTexture(TextureDescriptor.of2D(FORMAT, 1, 1));
        texture.copyFrom(Encoders.ints(value));
        return texture;
    }

    private static int valueOf(Texture texel) {
        int[] value = new int[1];
        texel.copyTo(MemorySegment.ofArray(value));
        return value[0];
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aKernelKnowsTheSizeOfEachKindAndReachesEveryTexel(String kernel, TextureDescriptor shape, Device device) {
        int width = shape.width();
        int height = shape.height();
        int count = width * height * shape.depth();
        Texture source = device.newTexture(shape.readOnly());
        Texture target = device.newTexture(shape.writeOnly());
        assertEquals(2L * count * Integer.BYTES, device.allocatedBytes());
        source.copyFrom(
                Encoders.ints(IntStream.range(0, count).map(i -> 1000 * i).toArray()));
        TEXTURES.pipeline(device, kernel).run(Grid.threads(width, height, shape.depth()), source, target);
        int[] actual = new int[count];
        target.copyTo(MemorySegment.ofArray(actual));
        int[] expected = IntStream.range(0, count)
                .map(i -> 1000 * (count - 1 - i) + 100 * (i / width / height) + 10 * (i / width % height) + i % width)
                .toArray();
        assertArrayEquals(expected, actual);
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void aTextureOfAnotherKindIsRefused(String kernel, TextureDescriptor shape, Device device) {
        Texture texture = device.newTexture(shape);
        Library library = TEXTURES.compile(device);
        Stream.of("mirror_1d", "mirror_2d", "mirror_layers", "mirror_3d")
                .filter(other -> !other.equals(kernel))
                .forEach(other -> assertRefused(
                        "texture-type-mismatch",
                        () -> library.pipeline(other).run(Grid.threads(1), texture, texture),
                        "'source'"));
    }

    @Test
    void aUseThatTheDescriptorRulesOutIsRefused(Device device) {
        ComputePipeline mirror = TEXTURES.pipeline(device, "mirror_2d");
        TextureDescriptor shape = TextureDescriptor.of2D(FORMAT, 1, 1);
        Texture readOnly = device.newTexture(shape.readOnly());
        Texture writeOnly = device.newTexture(shape.writeOnly());
        assertRefused(
                "texture-write-without-usage",
                () -> mirror.run(Grid.threads(1), texel(device, 1), readOnly),
                "'target'");
        assertRefused(
                "texture-read-without-usage",
                () -> mirror.run(Grid.threads(1), writeOnly, texel(device, 1)),
                "'source'");
    }

    @Test
    void theLongestSidesAreLegalAndOneMoreIsNot(Device device) {
        int side = device.limits().maxTextureSide();
        PixelFormat format = PixelFormat.R8_UINT;
        List<IntFunction<TextureDescriptor>> shapes = List.of(
                extra -> TextureDescriptor.of1D(format, side + extra),
                extra -> TextureDescriptor.of2D(format, 1, side + extra),
                extra -> TextureDescriptor.of2DArray(format, 1, 1, 2048 + extra),
                extra -> TextureDescriptor.of3D(format, 2048 + extra, 1, 2));
        for (IntFunction<TextureDescriptor> shape : shapes) {
            byte[] texels = Bytes.random((int) shape.apply(0).byteSize());
            assertArrayEquals(texels, Bytes.of(Bytes.texture(device, shape.apply(0), texels)));
            assertRefused("texture-too-large", () -> device.newTexture(shape.apply(1)));
        }
    }

    @Test
    void anArrayOfTexturesTakesOneArgumentForEach(Device device) {
        ComputePipeline spell = TEXTURES.pipeline(device, "spell_textures");
        assertEquals(
                List.of(2, 3, 4, 40),
                spell.signature().parameters().stream()
                        .filter(KernelParameter::isTexture)
                        .map(KernelParameter::index)
                        .toList());
        DeviceBuffer.OfInt result = device.newInts(1);
        spell.run(Grid.threads(1), result, texel(device, 1), texel(device, 2), texel(device, 3), texel(device, 4));
        assertEquals(1234, result.get(0));
    }

    @Test
    void anEncoderKeepsItsTexturesAcrossDispatchesAndMissesNone(Device device) {
        DeviceBuffer.OfInt results = device.newInts(2);
        Texture one = texel(device, 1);
        Encoders.run(device, encoder -> {
            encoder.setPipeline(TEXTURES.pipeline(device, "spell_textures"));
            encoder.setBuffer(0, results);
            IntStream.of(2, 4, 40).forEach(index -> encoder.setTexture(index, one));
            assertRefused("texture-binding-missing", () -> encoder.dispatch(Grid.threads(1)), "texture(3)");
            assertRefused("texture-or-sampler-index-out-of-range", () -> encoder.setTexture(128, one));
            encoder.setTexture(3, texel(device, 2));
            encoder.dispatch(Grid.threads(1));
            encoder.setBuffer(0, results, 4);
            encoder.setTexture(4, texel(device, 7));
            encoder.dispatch(Grid.threads(1));
        });
        assertArrayEquals(new int[] {1211, 1271}, results.toArray());
    }

    @Test
    void aTextureMayBeClosedRightAfterItsDispatchAndTheHostWaitsForTheResult(Device device) {
        ComputePipeline mirror = TEXTURES.pipeline(device, "mirror_2d");
        Texture result = texel(device, 0);
        try (Batch batch = device.newBatch()) {
            try (Texture source = texel(device, 7);
                    Texture between = texel(device, 0)) {
                batch.dispatch(mirror, Grid.threads(1), source, between);
                batch.dispatch(mirror, Grid.threads(1), between, result);
            }
            SlowWork.commit(device).state().close();
            batch.commit();
        }
        assertEquals(7, valueOf(result));
        assertEquals(Integer.BYTES, device.allocatedBytes());
        result.close();
        assertRefused("use-after-close", () -> valueOf(result));
    }

    @Test
    void aTypedInterfaceTakesTextures(Device device) {
        Images images = TEXTURES.compile(device).bind(Images.class);
        Texture written = texel(device, 0);
        try (Batch batch = device.newBatch()) {
            images.writeUint(batch, Grid.threads(1), device.intsOf(5, 6, 7, 8), written);
            batch.commit();
        }
        DeviceBuffer.OfInt values = device.newInts(4);
        images.readUint(Grid.threads(1), values, written);
        assertArrayEquals(new int[] {5, 0, 0, 1}, values.toArray());
        images.spellTextures(Grid.threads(1), values, written, texel(device, 6), written, texel(device, 9));
        assertEquals(5659, values.get(0));
    }

    @Test
    void aBufferInPlaceOfATextureIsRefusedWhenBindingAndWhenRunning(Device device) {
        Library library = TEXTURES.compile(device);
        assertRefused("kernel-interface-mismatch", () -> library.bind(BufferForTexture.class), "image");
        DeviceBuffer.OfInt values = device.newInts(4);
        assertRefused(
                "value-type-mismatch",
                () -> library.pipeline("read_uint").run(Grid.threads(1), values, values),
                "'image'");
    }
}

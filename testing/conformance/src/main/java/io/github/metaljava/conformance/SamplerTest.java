package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.SAMPLING;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.AddressMode;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Sampler;
import io.github.metaljava.SamplerDescriptor;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Filters, address modes and coordinates, inside and outside each kind of texture. */
@ExtendWith(FreshDevice.class)
@Needs(Capability.TEXTURES)
final class SamplerTest {
    private static final int POINTS = 200;

    /** A GPU may filter with weights of 8 bits along each axis. */
    private static final double TOLERANCE = 3.0 / 256;

    private static final PixelFormat FORMAT = PixelFormat.RGBA8_UNORM;
    private static final TextureDescriptor FLAT = TextureDescriptor.of2D(FORMAT, 5, 3);
    private static final ReferenceSampler LINEAR = new ReferenceSampler(true, AddressMode.CLAMP_TO_EDGE);

    interface Sampling {
        void sample2d(Grid grid, DeviceBuffer.OfFloat points, DeviceBuffer.OfFloat colours, Texture image, Sampler how);
    }

    /** A random texture, random points from two sizes before it to two behind it, and the colours to expect there. */
    private static final class Scene {
        final Texture texture;
        final DeviceBuffer.OfFloat points;
        final DeviceBuffer.OfFloat colours;
        private final double[] expected = new double[4 * POINTS];

        Scene(Device device, TextureDescriptor shape, ReferenceSampler sampler, Coordinates coordinates) {
            byte[] bytes = Bytes.random(4 * shape.width() * shape.height() * shape.depth());
            double[] texels = IntStream.range(0, bytes.length)
                    .mapToDouble(i -> (bytes[i] & 0xff) / 255.0)
                    .toArray();
            texture = upload(device, shape, bytes, texels);
            Random random = new Random(5);
            int[] sizes = {shape.width(), shape.height(), shape.depth()};
            float[] at = new float[4 * POINTS];
            for (int point = 0; point < POINTS; point++) {
                double[][] weights = {{1}, {1}, {1}};
                for (int axis = 0; axis < 3; axis++) {
                    int size = sizes[axis];
                    if (axis == 2 && coordinates == Coordinates.LAYERED) {
                        at[4 * point + axis] = point % size;
                        weights[axis] = new double[size];
                        weights[axis][point % size] = 1;
                    } else if (size > 1) {
                        // Never on the border of two texels, where rounding would decide.
                        int texel = point % 2 == 0 ? random.nextInt(size) : random.nextInt(-2 * size, 3 * size);
                        double position = texel + random.nextInt(1, 8) / 8.0;
                        at[4 * point + axis] = (float) (coordinates == Coordinates.PIXELS ? position : position / size);
                        weights[axis] = sampler.weights(position, size);
                    }
                }
                for (int channel = 0; channel < 4; channel++) {
                    expected[4 * point + channel] =
                            ReferenceSampler.blend(texels, channel, weights[0], weights[1], weights[2]);
                }
            }
            points = device.floatsOf(at);
            colours = device.newFloats(at.length);
        }

        private static Texture upload(Device device, TextureDescriptor shape, byte[] bytes, double[] texels) {
            if (shape.format() == FORMAT) {
                return Bytes.texture(device, shape, bytes);
            }
            float[] floats = new float[texels.length];
            IntStream.range(0, floats.length).forEach(i -> floats[i] = (float) texels[i]);
            Texture texture = device.newTexture(shape);
            DeviceBuffer values =
                    shape.format() == PixelFormat.RGBA16_FLOAT ? device.halvesOf(floats) : device.floatsOf(floats);
            Encoders.runBlits(device, blits -> blits.copy(values, texture));
            return texture;
        }

        void sampleAndCheck(Device device, String kernel, SamplerDescriptor descriptor) {
            SAMPLING.pipeline(device, kernel)
                    .run(Grid.threads(POINTS), points, colours, texture, device.newSampler(descriptor));
            check();
        }

        void check() {
            float[] seen = colours.toArray();
            assertArrayEquals(
                    expected,
                    IntStream.range(0, seen.length).mapToDouble(i -> seen[i]).toArray(),
                    TOLERANCE);
        }
    }

    private enum Coordinates {
        NORMALIZED,
        PIXELS,
        LAYERED
    }

    static Stream<ReferenceSampler> samplers() {
        return Stream.of(
                        AddressMode.CLAMP_TO_EDGE,
                        AddressMode.CLAMP_TO_ZERO,
                        AddressMode.REPEAT,
                        AddressMode.MIRRORED_REPEAT)
                .flatMap(mode -> Stream.of(new ReferenceSampler(false, mode), new ReferenceSampler(true, mode)));
    }

    static Stream<ReferenceSampler> clampingSamplers() {
        return samplers()
                .filter(sampler ->
                        sampler.mode() == AddressMode.CLAMP_TO_EDGE || sampler.mode() == AddressMode.CLAMP_TO_ZERO);
    }

    @ParameterizedTest
    @MethodSource("samplers")
    void eachKindOfTextureIsFilteredAndAddressedAlongEveryAxis(ReferenceSampler sampler, Device device) {
        new Scene(device, TextureDescriptor.of1D(FORMAT, 5), sampler, Coordinates.NORMALIZED)
                .sampleAndCheck(device, "sample_1d", sampler.descriptor());
        new Scene(device, FLAT, sampler, Coordinates.NORMALIZED)
                .sampleAndCheck(device, "sample_2d", sampler.descriptor());
        new Scene(device, TextureDescriptor.of2DArray(FORMAT, 5, 3, 4), sampler, Coordinates.LAYERED)
                .sampleAndCheck(device, "sample_layers", sampler.descriptor());
        new Scene(device, TextureDescriptor.of3D(FORMAT, 5, 3, 4), sampler, Coordinates.NORMALIZED)
                .sampleAndCheck(device, "sample_3d", sampler.descriptor());
    }

    @ParameterizedTest
    @MethodSource("clampingSamplers")
    void pixelCoordinatesCountTexels(ReferenceSampler sampler, Device device) {
        new Scene(device, FLAT, sampler, Coordinates.PIXELS)
                .sampleAndCheck(device, "sample_2d", sampler.descriptor().withPixelCoordinates());
    }

    @Test
    void halvesAreFiltered(Device device) {
        new Scene(device, TextureDescriptor.of2D(PixelFormat.RGBA16_FLOAT, 5, 3), LINEAR, Coordinates.NORMALIZED)
                .sampleAndCheck(device, "sample_2d", SamplerDescriptor.linear());
    }

    @Test
    @Needs(Capability.FLOAT32_FILTERING)
    void floatsAreFiltered(Device device) {
        new Scene(device, TextureDescriptor.of2D(PixelFormat.RGBA32_FLOAT, 5, 3), LINEAR, Coordinates.NORMALIZED)
                .sampleAndCheck(device, "sample_2d", SamplerDescriptor.linear());
    }

    @Test
    void aSamplerInTheSourceNeedsNoArgument(Device device) {
        Scene scene = new Scene(device, FLAT, new ReferenceSampler(true, AddressMode.REPEAT), Coordinates.NORMALIZED);
        SAMPLING.pipeline(device, "sample_with_own_sampler")
                .run(Grid.threads(POINTS), scene.points, scene.colours, scene.texture);
        scene.check();
    }

    @Test
    void aTypedInterfaceTakesASampler(Device device) {
        Scene scene = new Scene(device, FLAT, LINEAR, Coordinates.NORMALIZED);
        SAMPLING.compile(device)
                .bind(Sampling.class)
                .sample2d(
                        Grid.threads(POINTS),
                        scene.points,
                        scene.colours,
                        scene.texture,
                        device.newSampler(SamplerDescriptor.linear()));
        scene.check();
    }

    @Test
    void anEncoderNeedsItsSamplerAndKeepsItOnceItIsClosed(Device device) {
        Scene scene = new Scene(device, FLAT, LINEAR, Coordinates.NORMALIZED);
        Encoders.run(device, encoder -> {
            encoder.setPipeline(SAMPLING.pipeline(device, "sample_2d"));
            encoder.setBuffer(0, scene.points);
            encoder.setBuffer(1, scene.colours);
            encoder.setTexture(0, scene.texture);
            assertRefused("sampler-binding-missing", () -> encoder.dispatch(Grid.threads(POINTS)), "'how'");
            try (Sampler sampler = device.newSampler(SamplerDescriptor.linear())) {
                assertRefused("texture-or-sampler-index-out-of-range", () -> encoder.setSampler(16, sampler));
                encoder.setSampler(0, sampler);
                encoder.dispatch(Grid.threads(POINTS));
            }
        });
        scene.check();
    }
}

package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.AddressMode;
import io.github.metaljava.ArrayLength;
import io.github.metaljava.CommandBuffer;
import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Float3;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Sampler;
import io.github.metaljava.SamplerDescriptor;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.ValidationException;
import io.github.metaljava.standin.Metallib;
import io.github.metaljava.standin.Profile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the core makes of the Apple backend's answers, where they are not those of the CPU device. */
class PublicApiTest extends BackendFixture {
    private static final String SOURCE = PREAMBLE + """
            kernel void two_ways(device float* out [[buffer(0)]], texture1d<float> image [[texture(0)]],
                                 array<sampler, 2> ways [[sampler(3)]]) {
                out[0] = image.sample(ways[0], 1.25f).x;
                out[1] = image.sample(ways[1], 1.25f).x;
            }

            kernel void untyped(device int* out [[buffer(0)]], constant void* any [[buffer(1)]]) {
                out[0] = *static_cast<constant int*>(any);
            }

            struct alignas(64) Line { int first; };
            kernel void mark(device Line* line [[buffer(0)]]) { line->first = 7; }

            struct Cell { int low; int high; };
            struct Tables { short small[2][3]; float3 points[2][2]; Cell cells[2][2]; };
            kernel void look_up(device float* out [[buffer(0)]], constant Tables& tables [[buffer(1)]]) {
                out[0] = tables.small[1][1];
                out[1] = tables.points[1][0].z;
                out[2] = tables.cells[0][1].high;
            }

            kernel void from_arrays(device float* out [[buffer(0)]], constant float (&weights)[4] [[buffer(1)]],
                                    constant packed_float3 (&points)[4] [[buffer(2)]]) {
                out[0] = weights[3];
                out[1] = float3(points[3]).y;
            }
            """;

    private static final Grid ONE = Grid.threads(1);

    record Cell(int low, int high) {}

    record Tables(
            @ArrayLength({2, 3}) short[][] small,
            @ArrayLength({2, 2}) Float3[][] points,
            @ArrayLength({2, 2}) Cell[][] cells) {}

    record RawTables(short[][] small, float[][][] points, Cell[][] cells) {}

    record LongerTables(
            @ArrayLength({2, 4}) short[][] small,
            @ArrayLength({2, 2}) Float3[][] points,
            @ArrayLength({2, 2}) Cell[][] cells) {}

    @ParameterizedTest
    @ValueSource(strings = {"apple", "cpu"})
    void anArrayOfSamplersTakesOneArgumentForEach(String id) {
        try (Device device = Metal.open(id)) {
            ComputePipeline sample = device.compile(SOURCE).pipeline("two_ways");
            Texture image = device.newTexture(TextureDescriptor.of1D(PixelFormat.R32_FLOAT, 2));
            image.copyFrom(MemorySegment.ofArray(new float[] {3, 4}));
            Sampler clamp = device.newSampler(SamplerDescriptor.nearest());
            Sampler repeat = device.newSampler(SamplerDescriptor.nearest().withAddressMode(AddressMode.REPEAT));
            DeviceBuffer.OfFloat out = device.newFloats(2);
            assertRefused("argument-count-mismatch", () -> sample.run(ONE, out, image, clamp));
            sample.run(ONE, out, image, clamp, repeat);
            assertArrayEquals(new float[] {4, 3}, out.toArray());
            try (CommandBuffer commands = device.newQueue().newCommandBuffer();
                    ComputeEncoder encoder = commands.newComputeEncoder()) {
                encoder.setPipeline(sample);
                encoder.setBuffer(0, out);
                encoder.setTexture(0, image);
                encoder.setSampler(3, clamp);
                assertRefused("sampler-binding-missing", () -> encoder.dispatch(ONE));
            }
        }
    }

    @Test
    void constantMemoryOfNoTypeStillNeedsItsAlignmentOnAnIntelMac() {
        standIn.use(Profile.intelOrAmd());
        try (Device device = Metal.open("apple")) {
            ComputePipeline untyped = device.compile(SOURCE).pipeline("untyped");
            DeviceBuffer.OfInt values = device.intsOf(0, 1, 2, 3, 4, 5, 6, 7, 8);
            DeviceBuffer.OfInt out = device.newInts(1);
            assertRefused("constant-offset-misaligned", () -> untyped.run(ONE, out, values.slice(4, 1)));
            untyped.run(ONE, out, values.slice(8, 1));
            assertEquals(8, out.get(0));
        }
    }

    @Test
    void anOffsetMustSuitAnAlignmentAbove16() {
        try (Device device = Metal.open("apple")) {
            ComputePipeline mark = device.compile(SOURCE).pipeline("mark");
            DeviceBuffer.OfInt lines = device.newInts(32);
            assertRefused("device-offset-misaligned", () -> mark.run(ONE, lines.slice(8, 16)));
            mark.run(ONE, lines.slice(16, 16));
            assertEquals(7, lines.get(16));
        }
    }

    @Test
    void arraysOfArraysFitThoughMetalGivesThemAsOne() {
        short[][] small = {{1, 2, 3}, {4, 5, 6}};
        Float3 zero = new Float3(0, 0, 0);
        Float3[][] points = {{zero, zero}, {new Float3(7, 8, 9), zero}};
        float[][][] rawPoints = {{new float[3], new float[3]}, {{7, 8, 9}, new float[3]}};
        Cell[][] cells = {{new Cell(0, 0), new Cell(10, 11)}, {new Cell(0, 0), new Cell(0, 0)}};
        Tables tables = new Tables(small, points, cells);
        try (Device device = Metal.open("apple")) {
            ComputePipeline lookUp = device.compile(SOURCE).pipeline("look_up");
            for (Object argument : List.of(
                    tables, new RawTables(small, rawPoints, cells), device.bufferOf(Tables.class, List.of(tables)))) {
                DeviceBuffer.OfFloat out = device.newFloats(3);
                lookUp.run(ONE, out, argument);
                assertArrayEquals(new float[] {5, 9, 11}, out.toArray());
            }
            DeviceBuffer.OfFloat out = device.newFloats(3);
            assertRefused(
                    "struct-layout-mismatch", () -> lookUp.run(ONE, out, device.newBuffer(LongerTables.class, 1)));
            for (short[][] wrong :
                    List.of(new short[4][2], new short[2][2], new short[0][0], new short[][] {{1, 2}, {3, 4, 5, 6}})) {
                assertThrows(ValidationException.class, () -> lookUp.run(ONE, out, new Tables(wrong, points, cells)));
            }
        }
    }

    @Test
    void aReferenceToAnArrayTakesItsElementsSideBySide() {
        try (Device device = Metal.open("apple")) {
            DeviceBuffer.OfFloat out = device.newFloats(2);
            float[] points = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
            device.compile(SOURCE).pipeline("from_arrays").run(ONE, out, new float[] {1, 2, 3, 4}, points);
            assertArrayEquals(new float[] {4, 10}, out.toArray());
        }
    }

    @Test
    void aLibraryInTheLanguageOfALaterMacOsLoadsThereAndIsRefusedBefore() {
        Metallib file = Metallib.of(PREAMBLE + SAXPY, "saxpy").withLanguage(4, 1);
        standIn.use(Profile.appleSilicon().withMacOs(26));
        try (Device device = Metal.open("apple")) {
            assertRefused("language-version-too-new", () -> device.load(file.toBytes()));
        }
        standIn.use(Profile.appleSilicon().withMacOs(27));
        try (Device device = Metal.open("apple")) {
            assertEquals(
                    List.of("saxpy"), device.load(file.withOs(27, 0).toBytes()).kernelNames());
        }
    }

    private static void assertRefused(String rule, Executable call) {
        assertEquals(rule, assertThrows(ValidationException.class, call).rule().id());
    }
}

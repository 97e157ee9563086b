package io.github.metaljava.cli;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a program can do with generated interfaces. Each is compiled with all of javac's warnings as errors. */
class GeneratedCodeTest {
    private UserProject project;

    @BeforeEach
    void makeProject(@TempDir Path folder) {
        project = new UserProject(folder);
    }

    @Test
    void methodsTakeTheirArgumentsInTheKernelsOwnOrder() throws Exception {
        project.with("image_ops.metal").generate().exits(0);
        project.run("""
                ImageOpsKernels kernels = ImageOpsKernels.load(device);
                DeviceBuffer.OfFloat in = device.floatsOf(1, 2, 4, 8), out = device.newFloats(2);
                kernels.boxBlur(Grid.threads(2), out, in, 2);
                assertArrayEquals(new float[] {5, 10}, out.toArray());

                DeviceBuffer.OfInt data = device.intsOf(1, 2, 3);
                try (Batch batch = device.newBatch()) {
                    kernels.boxBlur(batch, Grid.threads(2), out, in, 1);
                    kernels.reverse(batch, Grid.groups(1).groupSize(3), ThreadgroupMemory.bytes(12), data, 0f);
                    batch.commit().await();
                }
                assertArrayEquals(new float[] {3, 6}, out.toArray());
                assertArrayEquals(new int[] {3, 2, 1}, data.toArray());

                Texture[] layers = new Texture[2];
                for (int i = 0; i < 2; i++) {
                    layers[i] = device.newTexture(TextureDescriptor.of2D(PixelFormat.R32_FLOAT, 1, 1));
                    layers[i].copyFrom(java.lang.foreign.MemorySegment.ofArray(new float[] {7 - 5 * i}));
                }
                kernels.blend(ONE, layers[0], layers[1], device.newSampler(SamplerDescriptor.linear()), out);
                assertEquals(5, out.get(0));

                assertThrows(NullPointerException.class, () -> kernels.boxBlur(ONE, out, null, 1));
                assertEquals("box_blur", kernels.boxBlur().signature().name());
                kernels.close();
                kernels.close();
                assertRefused("use-after-close", () -> kernels.boxBlur(ONE, out, in, 1));
                assertRefused("use-after-close", () -> kernels.reverse());
                """);
    }

    @Test
    void aShortBufferAndAGridBeyondItsPositionAreRefusedUnlessOtherMacrosMayChangeTheKernel() throws Exception {
        project.write("resources/shift.metal", """
                #define POSITION(name) INDEX name [[thread_position_in_grid]]
                kernel void shift(device float* out, device const float* in, constant uint& n, POSITION(i)) {
                    if (i >= n) return;
                    out[i] = in[i + STEP];
                }
                """);
        project.with("image_ops.metal").generate("-DSTEP=1", "-DINDEX=ushort").exits(0);
        project.run("""
                ShiftKernels kernels = ShiftKernels.load(device, CompileOptions.defaults().withMathMode(MathMode.FAST));
                DeviceBuffer.OfFloat in = device.floatsOf(1, 2, 3), out = device.newFloats(3);
                kernels.shift(Grid.threads(64), out, in, 2);
                assertRefused("buffer-shorter-than-extent", () -> kernels.shift(Grid.threads(64), out, in, 3),
                        "'in'", "shift.metal:4");
                assertRefused("grid-exceeds-position-type", () -> kernels.shift(Grid.threads(70_000), out, in, 2), "'i'");
                assertRefused("buffer-shorter-than-extent", () -> ImageOpsKernels.load(device).reverse(
                        Grid.groups(1).groupSize(8), ThreadgroupMemory.bytes(16), device.newInts(8), 0f), "'tile'");

                ShiftKernels.load(device, CompileOptions.defaults().withMacro("STEP", 0).withMacro("INDEX", "uint"))
                        .shift(Grid.threads(70_000), out, in, 3);
                assertArrayEquals(in.toArray(), out.toArray());
                """);
    }

    @Test
    void structsBecomeRecordsAndWhatHasNoRecordStaysABuffer() throws Exception {
        project.with("types.metal").generate().exits(0);
        project.run("""
                TypesKernels kernels = TypesKernels.load(device);
                DeviceBuffer.OfFloat out = device.newFloats(8);
                kernels.readArgs(ONE, new TypesKernels.StepArgs(0.5f, new Float3(1, 2, 3), TypesKernels.Mode.scale, 3,
                        new Int2(4, 60000), new TypesKernels.Long2(5, -6), new float[] {0, 0, 0, 0, 0, 7},
                        new short[][] {{0, 0}, {8, 0}}), out);
                assertArrayEquals(new float[] {0.5f, 3, 200, 3, 60000, -6, 7, 8}, out.toArray());

                var particle = new TypesKernels.Particle(2, 0.25f, TypesKernels.Mode.add, 4, new float[] {0, 1});
                var particles = device.bufferOf(TypesKernels.Particle.class, List.of(particle, particle));
                kernels.advance(Grid.threads(2), particles);
                assertEquals(3.25f, particles.get(1).mass());
                assertEquals(TypesKernels.Mode.negate, particles.get(1).mode());
                assertEquals(5, particles.get(1).hits());

                DeviceBuffer.OfInt sum = device.newInts(1);
                kernels.raw(ONE, device.intsOf(3 << 4), device.bytesOf(new byte[] {0, 0, 0, 0, 0, 0, 20, 0, 0, 0}),
                        device.intsOf(100), sum);
                assertEquals(123, sum.get(0));

                kernels.work(ONE, new TypesKernels.Job(device.floatsOf(9, 8), out, 2));
                assertEquals(8, out.get(1));

                DeviceBuffer.Of<Float4> vector = device.newBuffer(Float4.class, 1);
                kernels.small(ONE, new float[] {0, 0, 1, 0}, new Float2[] {new Float2(0, 0), new Float2(0, 10)},
                        new TypesKernels.WindowInt2(new int[] {0, 2}), TypesKernels.Mode.negate, true,
                        device.intsOf(0, 4), vector);
                assertEquals(new Float4(11, 2, 202, 4), vector.get(0));
                """);
    }

    @Test
    void functionConstantsAreTypedAndEachKernelNeedsOnlyItsOwn() throws Exception {
        project.with("constants.metal").generate().exits(0);
        project.run("""
                ConstantsKernels kernels = ConstantsKernels.load(device);
                DeviceBuffer.OfInt ints = device.newInts(3);
                kernels.plain(ONE, ints);
                assertRefused("function-constant-missing", () -> kernels.tiled(ONE, ints), "withTileSize");
                kernels.withTileSize(16).tiled(ONE, ints.slice(1, 1));
                kernels.withTileSize(16).withHasBias(true).withTileSize(32).tiled(ONE, ints.slice(2, 1));
                assertArrayEquals(new int[] {5, 16, 32}, ints.toArray());
                assertSame(kernels.withTileSize(16), kernels.withTileSize(16));

                DeviceBuffer.OfFloat out = device.newFloats(1);
                kernels.withHasBias(true).biased(ONE, device.floatsOf(3), out);
                assertEquals(3, out.get(0));
                ConstantsKernels scaled = kernels.withHasBias(false).withScale(new Float2(1, 2));
                scaled.biased(ONE, null, out);
                assertEquals(2, out.get(0));
                assertThrows(NullPointerException.class, () -> kernels.withHasBias(true).biased(ONE, null, out));
                kernels.close();
                assertRefused("use-after-close", () -> scaled.biased(ONE, null, out));
                """);
    }

    @Test
    void namesThatJavaForbidsOrThatCollideStillWork() throws Exception {
        project.with("names.metal").generate().exits(0);
        project.write("generated/example/AutoCloseable.java", "package example; /** Ours. */ enum AutoCloseable {}");
        project.run("""
                NamesKernels kernels = NamesKernels.load(device);
                DeviceBuffer.OfInt out = device.newInts(11);
                kernels.close_(ONE, out.slice(0, 1));
                kernels.load_(ONE, out.slice(1, 1));
                kernels.wait_(ONE, out.slice(2, 1));
                kernels.toString_(ONE, out.slice(3, 1));
                kernels.native_(ONE, out.slice(4, 1));
                kernels.fooBar_(ONE, out.slice(5, 1));
                kernels.fooBar(ONE, out.slice(6, 1));
                kernels.source(ONE, out.slice(7, 1));
                kernels.u000aLQSeeB(ONE, out.slice(8, 1));
                kernels.kF32(ONE, out.slice(9, 1));
                kernels.rgbToGray(ONE, out.slice(10, 1));
                assertArrayEquals(new int[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, out.toArray());

                var grid = new NamesKernels.Grid(1, 2, 0, 7, 0);
                assertEquals(List.of(2, 7), List.of(grid.final_(), grid.größe()));
                kernels.everything(ONE, new NamesKernels.String(grid, new NamesKernels.Grid_(0)),
                        new NamesKernels.NamesKernels_(3), new NamesKernels.Grid_2(4),
                        device.newBuffer(NamesKernels.DeviceBuffer.class, 1), new NamesKernels.Override(0), 0, out);
                assertEquals(1234, out.get(0));
                """);
    }

    @Test
    void aKernelThatCannotBeBoundIsNamedAndOneThatOnlyAMacCanBuildIsBound() throws Exception {
        Path file = project.write("resources/mixed.metal", """
                #include <metal_stdlib>
                using namespace metal;
                struct Material { texture2d<float> albedo; };
                constant int value [[function_constant(0)]];
                int elsewhere(int);
                kernel void cube(texturecube<float> sky) {}
                kernel void shade(constant Material& material) {}
                kernel void linked(device int* out) { *out = elsewhere(value); }
                kernel void fine(device int* out) { *out = 1; }
                """);
        project.generate()
                .exits(0)
                .complains(
                        file
                                + ":6:1: warning: kernel 'cube' cannot be bound: parameter 'sky' has the type 'texturecube'",
                        file + ":7:1: warning: kernel 'shade' cannot be bound: parameter 'material' holds a texture");
        Run.assertMentions(project.generated("MixedKernels"), "<li><code>cube</code>", "<li><code>shade</code>");
        assertFalse(project.generated("MixedKernels").contains("void cube("));
        project.run("""
                MixedKernels kernels = MixedKernels.load(device);
                DeviceBuffer.OfInt out = device.newInts(1);
                kernels.fine(ONE, out);
                assertEquals(1, out.get(0));
                assertThrows(CompileException.class, () -> kernels.withValue(1).linked(ONE, out));
                """);
    }
}

package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.command.SamplerState.Addressing;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendSampler;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TexelFormat.Channels;
import io.github.metaljava.internal.spi.TexelFormat.Encoding;
import io.github.metaljava.internal.spi.TextureShape;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SamplingTest extends TextureRig {
    private static final int POINTS = 500;
    private static final int[] OFFSET = {2, -1, 1};

    @Test
    void everyBoundSamplerAgreesWithJavaOnEveryKindOfTexture() throws Exception {
        compare(shape(TextureKind.TEXTURE_1D, RGBA_FLOAT, 5, 1, 1), 1, "at[i].x");
        compare(shape(TextureKind.TEXTURE_2D, RGBA_FLOAT, 5, 3, 1), 2, "at[i].xy, int2(2, -1)");
        compare(shape(TextureKind.TEXTURE_2D_ARRAY, RGBA_FLOAT, 5, 3, 4), 2, "at[i].xy, i % 5, level(0), int2(2, -1)");
        compare(shape(TextureKind.TEXTURE_3D, RGBA_FLOAT, 5, 3, 4), 3, "at[i].xyz, int3(2, -1, 1)");
    }

    private void compare(TextureShape shape, int axes, String arguments) throws Exception {
        BackendPipeline pipeline = pipeline("""
                kernel void k(%s<float> t, sampler s [[sampler(15)]], device float4* at, device float4* out,
                              uint i [[thread_position_in_grid]]) {
                  out[i] = t.sample(s, %s);
                }""".formatted(shape.kind(), arguments));
        Random random = new Random(3);
        int[] size = {shape.width(), shape.height(), shape.depth()};
        float[] texels = new float[4 * size[0] * size[1] * size[2]];
        for (int i = 0; i < texels.length; i++) {
            texels[i] = random.nextFloat();
        }
        Image image = image(shape, texels);
        for (SamplerState state : states()) {
            // Sixteenths make the products exact, and put many points on the very edge of a texel.
            float[] points = new float[4 * POINTS];
            for (int i = 0; i < points.length; i++) {
                points[i] = random.nextInt(-40, 100) / 16f / (state.normalized() ? 2 : 1);
            }
            BackendSampler sampler = own(device.newSampler(state));
            BackendBuffer out = words(4 * POINTS);
            Call call = threads(POINTS, 32).with(new Argument.Sampler(15, sampler, state));

            run(pipeline, with(call, image), floatsOf(points), out);

            float[] expected = new float[4 * POINTS];
            for (int i = 0; i < expected.length; i++) {
                int point = i / 4;
                for (int texel = 0; texel < texels.length / 4; texel++) {
                    int[] place = {texel % size[0], texel / size[0] % size[1], texel / size[0] / size[1]};
                    double weight = axes == 3 || place[2] == Math.min(point % 5, size[2] - 1) ? 1 : 0;
                    for (int axis = 0; axis < axes; axis++) {
                        double at = points[4 * point + axis] * (state.normalized() ? size[axis] : 1);
                        weight *= weight(state, at + (axes > 1 ? OFFSET[axis] : 0), place[axis], size[axis]);
                    }
                    expected[i] += (float) (weight * texels[4 * texel + i % 4]);
                }
            }
            assertArrayEquals(expected, floats(out), 1e-6f, shape.kind() + " with " + state);
        }
    }

    private static List<SamplerState> states() {
        List<SamplerState> states = new ArrayList<>();
        for (boolean linear : new boolean[] {false, true}) {
            for (Addressing addressing : Addressing.values()) {
                states.add(new SamplerState(linear, addressing, true));
            }
            states.add(new SamplerState(linear, Addressing.CLAMP_TO_EDGE, false));
            states.add(new SamplerState(linear, Addressing.CLAMP_TO_ZERO, false));
        }
        return states;
    }

    /** Lays a box or a tent over the endless row of cells, and adds up those that show the texel. */
    private static double weight(SamplerState state, double at, int texel, int size) {
        double sum = 0;
        for (int cell = (int) at - 3; cell <= at + 3; cell++) {
            int within = Math.floorMod(cell, size);
            int shown = switch (state.addressing()) {
                case CLAMP_TO_EDGE -> Math.clamp(cell, 0, size - 1);
                case CLAMP_TO_ZERO -> cell;
                case REPEAT -> within;
                case MIRRORED_REPEAT -> Math.floorDiv(cell, size) % 2 == 0 ? within : size - 1 - within;
            };
            if (shown == texel) {
                sum += state.linear()
                        ? Math.max(0, 1 - Math.abs(cell + 0.5 - at))
                        : cell <= at && at < cell + 1 ? 1 : 0;
            }
        }
        return sum;
    }

    /** Evaluates expressions on the texture with the rows (10, 20) and (30, 40). */
    private float[] evaluate(String declarations, String... expressions) throws Exception {
        StringBuilder body = new StringBuilder();
        for (String expression : expressions) {
            body.append("*out++ = ").append(expression).append(";\n");
        }
        BackendBuffer out = words(expressions.length);
        run(
                pipeline(declarations + "\nkernel void k(texture2d<float> t, device float* out) {" + body + "}"),
                with(threads(1, 1), image(flat(R_FLOAT, 2, 2), 10, 20, 30, 40)),
                out);
        return floats(out);
    }

    @Test
    void aSamplerInTheSourceTakesItsOptionsInAnyOrderAndAnyScope() throws Exception {
        float[] results = evaluate(
                """
                constexpr sampler plain;
                constexpr sampler pixels(filter::linear, address::clamp_to_zero, coord::pixel);
                constant sampler mixed(t_address::mirrored_repeat, mip_filter::none, s_address::repeat);
                constant constexpr sampler white{border_color::opaque_white, address::clamp_to_border};
                constexpr array<sampler, 2> both = {sampler(address::repeat), sampler(coord::pixel)};
                float local(texture2d<float> t) {
                  constexpr sampler sampler(coord::normalized, mag_filter::linear, max_anisotropy(4));
                  return t.sample(sampler, float2(0.5, 0.25)).r;
                }""",
                "t.sample(plain, float2(7, -7)).r",
                "t.sample(pixels, float2(0, 0.5)).r",
                "t.sample(pixels, float2(-5, 0.3)).a",
                "t.sample(mixed, float2(1.25, 1.25)).r",
                "t.sample(white, float2(2, 0)).g",
                "t.sample(both[t.get_width() - 1], float2(1.25, 0)).r",
                "local(t)");

        assertArrayEquals(new float[] {20, 5, 1, 30, 1, 20, 15}, results);
    }

    @Test
    void theLevelOfDetailChoosesBetweenTheTwoFilters() throws Exception {
        float[] results = evaluate(
                """
                constexpr sampler s(min_filter::nearest, mag_filter::linear);
                constexpr sampler near(lod_clamp(0, 0), min_filter::nearest, mag_filter::linear);
                constant float2 at(0.5, 0.25);""",
                "t.sample(s, at, level(0)).r",
                "t.sample(s, at, level(2)).r",
                "t.sample(s, at, bias(-1)).r",
                "t.sample(s, at, bias(-1), min_lod_clamp(1)).r",
                "t.sample(s, at, gradient2d(float2(0.4, 0), float2(0, 0.4))).r",
                "t.sample(s, at, gradient2d(float2(0.4, 0), float2(0, 0.6))).r",
                "t.sample(near, at, level(2)).r");

        assertArrayEquals(new float[] {15, 20, 15, 20, 15, 20, 15}, results);
    }

    @Test
    void gatherGoesAnticlockwiseFromTheLowerLeft() throws Exception {
        float[] results = evaluate(
                "constexpr sampler s;",
                "t.gather(s, float2(0.5)).x",
                "t.gather(s, float2(0.5)).y",
                "t.gather(s, float2(0.5)).z",
                "t.gather(s, float2(0.5)).w",
                "t.gather(s, float2(0.5), int2(1, 0)).x",
                "t.gather(s, float2(0.5), int2(0), component::w).x");

        assertArrayEquals(new float[] {30, 40, 20, 10, 40, 1}, results);
    }

    @Test
    void coordinatesThatAreNoOrdinaryNumbersStillGiveATexel() throws Exception {
        float[] results = evaluate(
                "constexpr sampler edge(filter::linear); constexpr sampler mirror(address::mirrored_repeat);",
                "t.sample(edge, float2(INFINITY, -INFINITY)).r",
                "t.sample(edge, float2(NAN, 1e30)).r",
                "t.sample(mirror, float2(-1e30, 0x1p40)).r");

        assertArrayEquals(new float[] {20, 30, 10}, results);
    }

    @Test
    void srgbIsMadeLinearBeforeItIsFiltered() throws Exception {
        Image image = image(
                flat(new TexelFormat(Channels.BGRA, 8, Encoding.SRGB), 2, 1),
                MemorySegment.ofArray(new byte[] {0, 0, 0, 0, 0, 0, -1, -1}));
        BackendBuffer out = words(4);

        run(pipeline("""
                kernel void k(texture2d<half> t, device float4& out) {
                  out = float4(t.sample(sampler(filter::linear), float2(0.5)));
                }"""), with(threads(1, 1), image), out);

        assertArrayEquals(new float[] {0.5f, 0, 0, 0.5f}, floats(out));
    }

    @Test
    void integersAreNotBlended() throws Exception {
        Image image = image(flat(R_UINT, 2, 1), MemorySegment.ofArray(new int[] {7, -1}));
        BackendBuffer out = words(4);

        run(pipeline("""
                kernel void k(texture2d<uint> t, device uint4& out) {
                  out = t.sample(sampler(filter::linear), float2(0.6));
                }"""), with(threads(1, 1), image), out);

        assertArrayEquals(new int[] {-1, 0, 0, 1}, ints(out));
    }
}

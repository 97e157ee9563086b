package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** Two shapes of kernel that are reported to crash Apple's compiler. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class CompilerKillerTest {
    private static final int THREADS = 40;
    private static final int SAMPLES = 16384;

    public record Arguments(DeviceBuffer.OfInt picks, DeviceBuffer.OfInt results) {}

    @Test
    void aComputedIndexWritesASmallArrayInsideAVeryLargeLocalStruct() {
        try (Device device = Metal.open("cpu")) {
            int[] picks =
                    IntStream.range(0, THREADS).map(i -> i * 977 % SAMPLES).toArray();
            DeviceBuffer.OfInt results = device.newInts(THREADS);

            device.compile("""
                    struct Arguments { const device int* picks [[id(0)]]; device int* results [[id(1)]]; };
                    struct State { int before[16384]; int recent[4]; int after[16384]; };

                    kernel void remember(constant Arguments& arguments, uint i [[thread_position_in_grid]]) {
                        State state;
                        for (int k = 0; k < 16384; k++) {
                            state.before[k] = k;
                            state.after[k] = k * int(i);
                        }
                        for (int k = 0; k < 4; k++) state.recent[k] = 1;
                        int pick = arguments.picks[i];
                        state.recent[pick % 4] = state.before[pick] + state.after[pick];
                        int sum = state.before[16383] + state.after[0];
                        for (int k = 0; k < 4; k++) sum += (k + 1) * state.recent[k];
                        arguments.results[i] = sum;
                    }""")
                    .pipeline("remember")
                    .run(Grid.threads(THREADS), new Arguments(device.intsOf(picks), results));

            assertArrayEquals(
                    IntStream.range(0, THREADS)
                            .map(i -> SAMPLES - 1 + 10 + (picks[i] % 4 + 1) * (picks[i] * (1 + i) - 1))
                            .toArray(),
                    results.toArray());
        }
    }

    @Test
    void aRayMarchBreaksEarlyAndReadsComponents() {
        try (Device device = Metal.open("cpu")) {
            DeviceBuffer.OfFloat out = device.newFloats(4 * THREADS);

            device.compile("""
                    #include <metal_stdlib>
                    using namespace metal;

                    // The distance to the nearer of a ball and a floor, and which of them it is.
                    float2 scene(float3 p) {
                        float2 ball = float2(length(p - float3(0, 0, 4)) - 1, 1);
                        float2 ground = float2(p.y + 2, 2);
                        return ball.x < ground.x ? ball : ground;
                    }

                    kernel void march(device float4* out, uint i [[thread_position_in_grid]]) {
                        float3 direction = normalize(float3(0, float(i) / 20 - 1.01, 1));
                        float3 p = 0;
                        float material = 0;
                        int step = 0;
                        for (; step < 48; step++) {
                            float2 nearest = scene(p);
                            if (nearest.x < 0.01) {
                                material = nearest.y;
                                break;
                            }
                            if (p.z > 20) break;
                            p += direction * nearest.x;
                        }
                        out[i] = float4(p.yz, material, step);
                    }""").pipeline("march").run(Grid.threads(THREADS), out);

            float[] expected = new float[4 * THREADS];
            IntStream.range(0, THREADS).forEach(i -> System.arraycopy(march(i), 0, expected, 4 * i, 4));
            assertArrayEquals(expected, out.toArray(), 1e-3f);
            for (int material : new int[] {0, 1, 2}) {
                assertTrue(
                        IntStream.range(0, THREADS).anyMatch(i -> expected[4 * i + 2] == material),
                        "no ray meets " + material);
            }
        }
    }

    private static float[] march(int ray) {
        double slope = ray / 20.0 - 1.01;
        double forward = 1 / Math.hypot(slope, 1);
        double z = 0;
        int material = 0;
        int step = 0;
        for (; step < 48; step++) {
            double ball = Math.hypot(slope * z, z - 4) - 1;
            double ground = slope * z + 2;
            if (Math.min(ball, ground) < 0.01) {
                material = ball < ground ? 1 : 2;
                break;
            }
            if (z > 20) {
                break;
            }
            z += forward * Math.min(ball, ground);
        }
        return new float[] {(float) (slope * z), (float) z, material, step};
    }
}

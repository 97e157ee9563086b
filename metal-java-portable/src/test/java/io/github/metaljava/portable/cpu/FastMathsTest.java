package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The specification's bounds for fast maths, which are all that a GPU's own instructions keep. */
class FastMathsTest extends Rig {
    private static final int COUNT = 20_000;

    private static void assertWithin(double ulps, double exact, float found, String what) {
        assertEquals(exact, found, ulps * Math.ulp((float) exact), what);
    }

    @Test
    void theFunctionsThatAGpuApproximatesKeepThem() throws Exception {
        Random random = new Random(1);
        float[] in = new float[2 * COUNT];
        for (int i = 0; i < COUNT; i++) {
            in[2 * i] = random.nextFloat(-80, 80);
            in[2 * i + 1] = (float) Math.pow(2, random.nextDouble(-1, 1) * (i % 2 == 0 ? 1 : 100));
        }
        BackendBuffer out = words(8 * COUNT);
        run(pipeline("""
            kernel void k(device const float2* in, device float4* out, uint t [[thread_position_in_grid]]) {
              float x = in[t].x, y = in[t].y;
              out[2 * t] = float4(fast::exp(x), fast::exp2(x), fast::log(y), fast::log2(y));
              out[2 * t + 1] = float4(fast::sqrt(y), fast::rsqrt(y), fast::divide(x, y), 0);
            }"""), threads(COUNT, 64), floatsOf(in), out);

        float[] found = floats(out);
        for (int i = 0; i < COUNT; i++) {
            double x = in[2 * i];
            double y = in[2 * i + 1];
            String at = " at " + x + ", " + y;
            assertWithin(3 + Math.floor(Math.abs(2 * x)), Math.exp(x), found[8 * i], "exp" + at);
            assertWithin(3 + Math.floor(Math.abs(2 * x)), Math.pow(2, x), found[8 * i + 1], "exp2" + at);
            if (y >= 0.5 && y <= 2) {
                assertEquals(Math.log(y), found[8 * i + 2], 0x1p-21, "log" + at);
                assertEquals(Math.log(y) / Math.log(2), found[8 * i + 3], 0x1p-22, "log2" + at);
            } else {
                assertWithin(3, Math.log(y), found[8 * i + 2], "log" + at);
                assertWithin(2, Math.log(y) / Math.log(2), found[8 * i + 3], "log2" + at);
            }
            assertWithin(2, Math.sqrt(y), found[8 * i + 4], "sqrt" + at);
            assertWithin(2, 1 / Math.sqrt(y), found[8 * i + 5], "rsqrt" + at);
            assertWithin(2.5, x / y, found[8 * i + 6], "divide" + at);
        }
    }
}

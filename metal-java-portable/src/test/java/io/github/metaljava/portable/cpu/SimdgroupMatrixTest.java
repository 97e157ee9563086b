package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SimdgroupMatrixTest extends Rig {
    /** Three matrices side by side, of integers so small that every type holds their products exactly. */
    private final float[] wide = new float[8 * 24];

    SimdgroupMatrixTest() {
        Random random = new Random(7);
        for (int i = 0; i < wide.length; i++) {
            wide[i] = random.nextInt(-4, 5);
        }
    }

    private float at(int matrix, int row, int column) {
        return wide[row * 24 + matrix * 8 + column];
    }

    @Test
    void everyTypeMultipliesTwoMatricesByOneAndLanesHoldTheElementsThatLibrariesExpect() throws Exception {
        BackendBuffer out = words(4 * 128);
        run(pipeline("""
            template <class A, class B, class Sum>
            void products(device const float* wide, threadgroup A* left, threadgroup B* right, device float* out, uint lane) {
              for (uint i = lane; i < 8 * 24; i += 32) left[i] = A(wide[i]), right[i] = B(wide[i]);
              threadgroup_barrier(mem_flags::mem_threadgroup);
              simdgroup_matrix<A, 8, 8> a[2];
              simdgroup_matrix<B, 8, 8> b;
              simdgroup_load(a[0], left, 24);
              simdgroup_load(a[1], left, 24, ulong2(8, 0), true);
              simdgroup_load(b, right + 16, 24);
              b *= simdgroup_matrix<B, 8, 8>(B(2));
              uint row = lane / 16 * 4 + lane / 2 % 4, column = lane / 8 % 2 * 4 + lane % 2 * 2;
              simdgroup_matrix<Sum, 8, 8> sums[2] = {make_filled_simdgroup_matrix<Sum, 8>(1), make_filled_simdgroup_matrix<Sum, 8, 8>(2)};
              for (uint m = 0; m < 2; m++) simdgroup_multiply_accumulate(sums[m], a[m], b, sums[m]);
              for (uint m = 0; m < 2; m++)
                for (uint i = 0; i < 2; i++) out[64 * m + 8 * row + column + i] = float(sums[m].thread_elements()[i]);
              threadgroup_barrier(mem_flags::mem_threadgroup);
            }
            kernel void k(device const float* wide, device float* out, uint lane [[thread_index_in_simdgroup]]) {
              threadgroup half halves[2][8 * 24];
              threadgroup bfloat bfloats[2][8 * 24];
              threadgroup float floats[8 * 24];
              products<half, half, float>(wide, halves[0], halves[1], out, lane);
              products<half, half, half>(wide, halves[0], halves[1], out + 128, lane);
              products<bfloat, bfloat, float>(wide, bfloats[0], bfloats[1], out + 256, lane);
              products<float, half, float>(wide, floats, halves[1], out + 384, lane);
            }"""), threads(32, 32), floatsOf(wide), out);

        float[] expected = new float[128];
        for (int i = 0; i < 64; i++) {
            expected[i] = 1;
            expected[64 + i] = 2;
            for (int k = 0; k < 8; k++) {
                expected[i] += at(0, i / 8, k) * 2 * at(2, k, i % 8);
                expected[64 + i] += at(1, k, i / 8) * 2 * at(2, k, i % 8);
            }
        }
        float[] found = floats(out);
        for (int types = 0; types < 4; types++) {
            assertArrayEquals(expected, Arrays.copyOfRange(found, 128 * types, 128 * types + 128), "case " + types);
        }
    }
}

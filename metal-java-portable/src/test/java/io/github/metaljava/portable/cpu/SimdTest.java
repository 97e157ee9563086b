package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimdTest extends Rig {
    /** Two whole SIMD groups and one of 11 lanes. */
    private static final int THREADS = 75;

    /** Runs a body that sees t, lane and a zeroed r, and checks r in every thread. */
    private void expect(String body, IntUnaryOperator expected) throws Exception {
        BackendBuffer out = words(THREADS);
        run(pipeline("""
                kernel void k(device int* out, uint t [[thread_position_in_grid]], uint lane [[thread_index_in_simdgroup]]) {
                    device int& r = out[t];
                    %s
                }""".formatted(body)), threads(THREADS, 128), out);
        assertArrayEquals(IntStream.range(0, THREADS).map(expected).toArray(), ints(out));
    }

    private static IntStream groupOf(int thread) {
        return IntStream.range(thread / 32 * 32, Math.min(THREADS, thread / 32 * 32 + 32));
    }

    @Test
    void reductionsCoverJustTheLanesOfAPartialGroup() throws Exception {
        expect(
                "r = simd_sum(float2(t, 1)).x + 10000 * simd_min(-int(t)) + simd_max(half(t)) + simd_xor(t);",
                t -> groupOf(t).sum()
                        - 9999 * groupOf(t).max().orElseThrow()
                        + groupOf(t).reduce(0, (a, b) -> a ^ b));
    }

    @Test
    void eachArmOfABranchReducesAloneAndTheLanesMeetAfterIt() throws Exception {
        expect(
                """
                int v;
                if (t % 3 == 0) v = simd_sum(t); else v = simd_sum(t);
                r = v + 10000 * simd_sum(1);""",
                t -> groupOf(t).filter(u -> (u % 3 == 0) == (t % 3 == 0)).sum()
                        + 10000 * (int) groupOf(t).count());
    }

    @Test
    void lanesThatHaveReturnedTakeNoPart() throws Exception {
        expect(
                """
                if (lane < 3 || lane % 2) return;
                r = simd_prefix_exclusive_sum(t) + 10000 * simd_broadcast_first(t) + 1000000 * simd_is_first();""",
                t -> t % 32 < 3 || t % 2 == 1
                        ? 0
                        : groupOf(t)
                                        .filter(u -> u % 32 >= 3 && u % 2 == 0 && u < t)
                                        .sum()
                                + 10000 * (t / 32 * 32 + 4)
                                + (t % 32 == 4 ? 1000000 : 0));
    }

    @Test
    void aLaneThatSkipsAnOperationDoesNotRunAheadIntoTheNextRound() throws Exception {
        expect(
                """
                for (uint i = 0; i < t % 7; i++) {
                    if ((t + i) % 2 == 0) r += simd_sum(t);
                    for (uint j = 0; j < t % 3; j++) r += 1000 * simd_sum(1);
                }
                r += 1000000 * simd_sum(1);""",
                t -> {
                    int sum = 1000000 * (int) groupOf(t).count();
                    for (int i = 0; i < t % 7; i++) {
                        int round = i;
                        int[] inRound = groupOf(t).filter(u -> round < u % 7).toArray();
                        sum += (t + i) % 2 == 0
                                ? Arrays.stream(inRound)
                                        .filter(u -> u % 2 == t % 2)
                                        .sum()
                                : 0;
                        for (int j = 0; j < t % 3; j++) {
                            int inner = j;
                            sum += 1000
                                    * (int) Arrays.stream(inRound)
                                            .filter(u -> inner < u % 3)
                                            .count();
                        }
                    }
                    return sum;
                });
    }

    @Test
    void anOperationBeforeABreakTakesOnlyTheLanesOfItsRound() throws Exception {
        expect(
                """
                for (;;) {
                    if (simd_broadcast_first(t % 5) == t % 5) { r = simd_sum(t); break; }
                }
                while (true) {
                    if (simd_broadcast_first(t % 3) != t % 3) continue;
                    r += 1000 * simd_sum(1);
                    break;
                }
                r += 100000 * simd_sum(1);""",
                t -> groupOf(t).filter(u -> u % 5 == t % 5).sum()
                        + 1000 * (int) groupOf(t).filter(u -> u % 3 == t % 3).count()
                        + 100000 * (int) groupOf(t).count());
    }

    @Test
    void lanesThatFallThroughASwitchJoinThoseOfTheNextCase() throws Exception {
        expect(
                """
                auto count = [] { return simd_sum(1); };
                switch (t % 4) {
                    case 0: r = count();
                    case 1: r += 100 * count(); break;
                    case 2: r = -count(); break;
                    default: r = -count();
                }""",
                t -> {
                    int alike = (int) groupOf(t).filter(u -> u % 4 == t % 4).count();
                    return t % 4 > 1
                            ? -alike
                            : (t % 4 == 0 ? alike : 0)
                                    + 100
                                            * (int) groupOf(t)
                                                    .filter(u -> u % 4 < 2)
                                                    .count();
                });
    }

    @Test
    void lanesKeepInStepBetweenReadsAndWritesOfThreadgroupMemory() throws Exception {
        expect("""
                threadgroup int sums[128], factors[4];
                threadgroup int& factor = factors[t / 32];
                sums[t] = t;
                factor = 2;
                factor = factor + 1;
                int before = factor;
                if (lane == 0) factor = 7;
                for (uint step = 16; step > 0; step /= 2)
                    if (lane < step && t + step < 75) sums[t] += sums[t + step];
                r = 100 * sums[t - lane] + 10 * before + factor;""", t -> 100 * groupOf(t).sum() + 37);
    }

    @Test
    void shufflesMoveWholeValuesAndKeepTheirOwnAtTheEdges() throws Exception {
        expect(
                """
                r = simd_shuffle_up(t, 2) + 100 * simd_shuffle_down(uint2(0, t), 5).y
                        + 10000 * simd_shuffle_xor(short3(0, 0, t), 1).z + 1000000 * quad_broadcast(t, 1);""",
                t -> (t % 32 >= 2 ? t - 2 : t)
                        + 100 * (t % 32 + 5 >= 32 ? t : activeOrZero(t + 5))
                        + 10000 * activeOrZero(t ^ 1)
                        + 1000000 * (t / 4 * 4 + 1));
    }

    private static int activeOrZero(int thread) {
        return thread < THREADS ? thread : 0;
    }

    @Test
    void votesAndScansSeeTheActiveLanes() throws Exception {
        expect(
                """
                r = popcount((simd_vote::vote_t)simd_ballot(t % 5 == 0)) + 10 * simd_all(t < 70) + 20 * simd_any(t == 40)
                        + 100 * simd_prefix_inclusive_sum(1.0) + 10000 * quad_sum(t);""",
                t -> (int) groupOf(t).filter(u -> u % 5 == 0).count()
                        + (t < 64 ? 10 : 0)
                        + (t / 32 == 1 ? 20 : 0)
                        + 100 * (t % 32 + 1)
                        + 10000 * groupOf(t).filter(u -> u / 4 == t / 4).sum());
    }

    @Test
    void simdgroupMatricesMultiply() throws Exception {
        BackendPipeline kernel = pipeline("""
                kernel void k(device const float* a, device float* c) {
                    simdgroup_float8x8 left, right, sum(2);
                    simdgroup_load(left, a, 16);
                    simdgroup_load(right, a, 16, ulong2(8, 0), true);
                    simdgroup_multiply_accumulate(sum, left, right, sum);
                    simdgroup_store(sum, c);
                }""");
        float[] a = new float[128];
        float[] expected = new float[64];
        IntStream.range(0, 128).forEach(i -> a[i] = i * 7 % 11);
        for (int i = 0; i < 64; i++) {
            expected[i] = i / 8 == i % 8 ? 2 : 0;
            for (int k = 0; k < 8; k++) {
                expected[i] += a[i / 8 * 16 + k] * a[i % 8 * 16 + 8 + k];
            }
        }
        BackendBuffer c = words(64);

        run(kernel, threads(32, 32), floatsOf(a), c);

        assertArrayEquals(expected, floats(c));
    }
}

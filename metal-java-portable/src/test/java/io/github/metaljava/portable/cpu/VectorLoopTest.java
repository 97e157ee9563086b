package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.Outcome;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Threads run side by side in vectors, and one by one from wherever that stops working. Set {@code kernels.count} for more. */
class VectorLoopTest extends Rig {
    private static final Pattern REPORT = Pattern.compile("(?s)\\(index (\\d+)\\) of 'in'.*?in thread \\((\\d+), ");
    private static final int TRIALS = 400;

    static LongStream seeds() {
        return LongStream.range(0, Integer.getInteger("kernels.count", 4));
    }

    private BackendPipeline build(String source, Checks level) throws Exception {
        return pipeline(own(device.compile(new MetalFile("test.metal", source).request(PREAMBLE, level))), "k");
    }

    private static boolean usesVectors(BackendPipeline pipeline) {
        return Pattern.compile("load <\\d+ x ")
                .matcher(((CpuPipeline) pipeline).host().ir())
                .find();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void resultsAndFaultsAreThoseOfThreadsRunOneByOne(long seed) throws Exception {
        boolean withBarrier = seed % 2 == 1;
        Checks level = seed % 3 == 2 ? Checks.NONE : Checks.BOUNDS;
        RandomIndexing kernel = new RandomIndexing(seed, withBarrier);
        BackendPipeline pipeline = build(kernel.source(), level);
        assertTrue(usesVectors(pipeline), kernel.source());
        BackendBuffer in = intsOf(IntStream.range(0, RandomIndexing.INPUTS)
                .map(RandomIndexing::input)
                .toArray());
        Random random = new Random(seed);
        int faults = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            int[] parameters = RandomIndexing.parameters(random);
            int size = RandomIndexing.groupSize(random, parameters);
            List<RandomIndexing.Thread> threads = IntStream.range(0, random.nextInt(100, 300))
                    .mapToObj(position -> kernel.run(parameters, position, size))
                    .toList();
            OptionalInt faulty = IntStream.range(0, threads.size())
                    .filter(t -> threads.get(t).missed >= 0)
                    .findFirst();
            faults += faulty.isPresent() ? 1 : 0;
            if (faulty.isPresent() && level == Checks.NONE) {
                continue;
            }
            BackendBuffer out = words((long) RandomIndexing.OUTPUTS * threads.size());
            Outcome outcome = submit(pipeline, threads(threads.size(), size), out, in, intsOf(parameters));
            String context = "%s with %s in groups of %s:\n%s"
                    .formatted(outcome, Arrays.toString(parameters), size, kernel.source());
            if (faulty.isPresent()) {
                Matcher report = REPORT.matcher(outcome.toString());
                assertTrue(report.find(), context);
                int thread = Integer.parseInt(report.group(2));
                // Between barriers the threads of a group take turns, so the lowest need not be the first to fail.
                int unit = withBarrier ? size : 1;
                assertEquals(faulty.getAsInt() / unit, thread / unit, context);
                assertEquals(threads.get(thread).missed, Long.parseLong(report.group(1)), context);
            } else {
                assertInstanceOf(Outcome.Completed.class, outcome, context);
                int[] expected = IntStream.range(0, RandomIndexing.OUTPUTS)
                        .flatMap(output -> threads.stream().mapToInt(thread -> thread.outputs[output]))
                        .toArray();
                assertArrayEquals(expected, ints(out), context);
            }
        }
        assertTrue(faults > 0 && faults < TRIALS / 2, faults + " trials had a fault");
    }

    @Test
    void valuesOfEveryTypeReachTheThreadsThatGoOnAlone() throws Exception {
        BackendPipeline kernel = build("""
                kernel void k(device float* out, const device float* in, device atomic_uint* rounds, constant uint& n,
                              uint t [[thread_position_in_grid]]) {
                    half h = 0; ulong wide = ulong(t) << 40; uchar small = t; bool odd = false; uint count = 0;
                    for (uint i = t; i < n; i += 64, count++) {
                        h = max(h, half(in[i])); wide += uint(in[i]); small += uchar(i); odd ^= in[i] > 100;
                    }
                    atomic_fetch_add_explicit(rounds, count, memory_order_relaxed);
                    out[t] = float(h) + uint(wide) + uint(wide >> 40) + small + (odd ? 0.5f : 0);
                }""", Checks.BOUNDS);
        assertTrue(usesVectors(kernel));
        int n = 200;
        float[] in = new float[n];
        float[] expected = new float[64];
        for (int t = 0; t < 64; t++) {
            int[] own = IntStream.iterate(t, i -> i < n, i -> i + 64).toArray();
            IntStream.of(own).forEach(i -> in[i] = i);
            int sum = IntStream.of(own).sum();
            float odd = IntStream.of(own).filter(i -> i > 100).count() % 2 * 0.5f;
            expected[t] = own[own.length - 1] + sum + t + (t + sum & 255) + odd;
        }
        BackendBuffer out = words(64);
        BackendBuffer rounds = words(1);
        run(kernel, threads(64, 64), out, floatsOf(in), rounds, intsOf(n));
        assertArrayEquals(expected, floats(out));
        assertEquals(n, ints(rounds)[0]);
    }

    @Test
    void threadsOfARowDoNotShareALocalArray() throws Exception {
        BackendPipeline kernel = build("""
                kernel void k(device uint* out, constant uint& n, uint t [[thread_position_in_grid]]) {
                    uint own[65];
                    for (uint i = 0; i < n; i++) own[t + i] = t * 2;
                    uint sum = 0;
                    for (uint i = 0; i < n; i++) sum = sum * 3 + own[t + i];
                    out[t] = sum;
                }""", Checks.NONE);
        BackendBuffer out = words(64);
        run(kernel, threads(64, 64), out, intsOf(2));
        assertArrayEquals(IntStream.range(0, 64).map(t -> 8 * t).toArray(), ints(out));
    }
}

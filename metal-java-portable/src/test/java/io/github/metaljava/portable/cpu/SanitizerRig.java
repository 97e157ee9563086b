package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Builds a kernel around some statements. Its buffer {@code out} starts as zeros, and {@code in[i]} is 3 * i + 1. */
abstract class SanitizerRig extends Rig {
    static final int N = 256;

    private static final String HEAD = """
            #define BARRIER threadgroup_barrier(mem_flags::mem_threadgroup)
            #define ADD(counter, n) atomic_fetch_add_explicit(counter, n, memory_order_relaxed)
            #define LOAD(counter) atomic_load_explicit(counter, memory_order_relaxed)
            #define STORE(counter, n) atomic_store_explicit(counter, n, memory_order_relaxed)
            #define ATOMIC(k) ((device atomic_int*)out + (k))
            struct Pair { int a, b; };
            struct Mixed { char tag; int value; float3 place; };
            kernel void k(device int* out, const device int* in, threadgroup int* scratch,
                          uint i [[thread_position_in_grid]], uint t [[thread_position_in_threadgroup]],
                          uint g [[threadgroup_position_in_grid]], uint lane [[thread_index_in_simdgroup]]) {
            #line 1 "test.metal"
            """;

    static int in(int i) {
        return 3 * i + 1;
    }

    BackendBuffer input(int count) throws Exception {
        return intsOf(IntStream.range(0, count).map(SanitizerRig::in).toArray());
    }

    BackendPipeline kernel(String body, Checks level) throws Exception {
        String source = PREAMBLE + HEAD + body + "\n}";
        return pipeline(
                own(device.compile(new CompileRequest(source, new MslVersion(3, 2), FloatMath.FAST, level))), "k");
    }

    static Call launch(long threads) {
        return threads(threads, 64).withThreadgroupMemory(0, 256);
    }

    /** Returns the report of the standard checks. */
    String report(int threads, String body) throws Exception {
        return fault(kernel(body, Checks.STANDARD), launch(threads), words(4 * N), input(N));
    }

    /** Expects no alarm, and these first results both from the sanitized dispatches and from the fast ones. */
    void expect(int threads, String body, int count, IntUnaryOperator results) throws Exception {
        BackendPipeline kernel = kernel(body, Checks.STANDARD);
        for (int round = 0; round < 5; round++) {
            BackendBuffer out = words(4 * N);
            run(kernel, launch(threads), out, input(N));
            assertArrayEquals(
                    IntStream.range(0, count).map(results).toArray(),
                    Arrays.copyOf(ints(out), count),
                    "round " + round);
        }
    }
}

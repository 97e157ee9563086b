package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every SIMD-group and quad function, with all lanes active. {@link SimdTest} has the lanes that are not. */
class LaneFunctionTest extends ExpressionRig {
    private static final int THREADS = 64;

    private static final List<String> REALS = List.of("float", "half2", "float3", "half", "float4", "half3");
    private static final List<String> INTEGERS =
            List.of("int", "uint2", "char", "uchar3", "short3", "ushort", "char4", "int8_t", "ushort4", "uint");

    /** Small enough that every type holds each sum exactly. */
    private static int data(int thread) {
        return thread * 7 % 5 + (thread % 13 == 0 ? 2 : 0);
    }

    private static int factor(int thread) {
        return thread % 9 == 1 ? 2 : 1;
    }

    /** Returns, for each call, its result in a thread. The data is x, its thread is t, and a factor is f. */
    private static Map<String, IntUnaryOperator> calls(int width, boolean integers) {
        Map<String, IntUnaryOperator> calls = new LinkedHashMap<>();
        calls.put("broadcast(t, 3)", t -> t - t % width + 3);
        calls.put("broadcast_first(t)", t -> t - t % width);
        calls.put("shuffle(t, i * 3 % " + width + ")", t -> t - t % width + t * 3 % width);
        calls.put("shuffle_xor(t, 3)", t -> t ^ 3);
        calls.put("shuffle_down(t, 3)", t -> t % width + 3 < width ? t + 3 : t);
        calls.put("shuffle_up(t, 3)", t -> t % width >= 3 ? t - 3 : t);
        calls.put("shuffle_rotate_down(t, 3)", t -> t - t % width + (t + 3) % width);
        calls.put("shuffle_rotate_up(t, 3)", t -> t - t % width + (t + width - 3) % width);
        calls.put("shuffle_and_fill_down(t, x, 3)", t -> t % width + 3 < width ? t + 3 : data(t + 3 - width));
        calls.put("shuffle_and_fill_up(t, x, 3)", t -> t % width >= 3 ? t - 3 : data(t - 3 + width));
        calls.put("shuffle_and_fill_down(t, x, 1, 2)", t -> t % 2 == 0 ? t + 1 : data(t - 1));
        calls.put("shuffle_and_fill_up(t, x, 4, 4)", LaneFunctionTest::data);
        calls.put(
                "sum(x)",
                t -> before(t, width, width).map(LaneFunctionTest::data).sum());
        calls.put("min(t)", t -> t - t % width);
        calls.put(
                "max(x)",
                t -> before(t, width, width).map(LaneFunctionTest::data).max().orElseThrow());
        calls.put("product(f)", t -> product(before(t, width, width)));
        calls.put(
                "prefix_exclusive_sum(x)",
                t -> before(t, width, t % width).map(LaneFunctionTest::data).sum());
        calls.put(
                "prefix_inclusive_sum(x)",
                t -> before(t, width, t % width + 1).map(LaneFunctionTest::data).sum());
        calls.put("prefix_exclusive_product(f)", t -> product(before(t, width, t % width)));
        calls.put("prefix_inclusive_product(f)", t -> product(before(t, width, t % width + 1)));
        if (integers) {
            calls.put("and(t)", t -> t - t % width);
            calls.put("or(t)", t -> t | width - 1);
            calls.put(
                    "xor(x)",
                    t -> before(t, width, width).map(LaneFunctionTest::data).reduce(0, (a, b) -> a ^ b));
        }
        return calls;
    }

    /** Returns the threads in the first lanes of a thread's group. */
    private static IntStream before(int thread, int width, int lanes) {
        return IntStream.range(0, lanes).map(lane -> thread - thread % width + lane);
    }

    private static int product(IntStream threads) {
        return threads.map(LaneFunctionTest::factor).reduce(1, (a, b) -> a * b);
    }

    /** The types take turns, since each function is one template. {@link LibraryCatalogueTest} has every pairing. */
    @Test
    void everyFunctionMovesOrCombinesItsLanes() throws Exception {
        List<String> statements = new ArrayList<>();
        List<IntUnaryOperator> expected = new ArrayList<>();
        for (String group : List.of("simd", "quad")) {
            int width = group.equals("simd") ? 32 : 4;
            for (List<String> types : List.of(REALS, INTEGERS)) {
                calls(width, types.equals(INTEGERS)).forEach((call, result) -> {
                    statements.add("{ %s t = i, x = in[i].x, f = in[i].y; r.of[%d] = last(%s_%s); }"
                            .formatted(types.get(expected.size() % types.size()), expected.size(), group, call));
                    expected.add(result);
                });
            }
            Map<String, IntUnaryOperator> votes = Map.of(
                    "@_all(i < 34)", t -> (t | width - 1) < 34 ? 1 : 0,
                    "@_any(i == 34)", t -> t / width == 34 / width ? 1 : 0,
                    "@_is_first() + 2 * @_is_helper_thread()", t -> t % width == 0 ? 1 : 0,
                    "@_vote::vote_t(@_ballot(i % 32 == 1 || i == 35))",
                            t -> (t % 32 < width ? 2 : 0) | (t / width == 35 / width ? 8 : 0),
                    "popcount(@_vote::vote_t(@_active_threads_mask()))", _ -> width,
                    "@_ballot(i < 34).all() + 2 * @_ballot(i < 34).any()",
                            t -> (t | width - 1) < 34 ? 3 : t - t % width < 34 ? 2 : 0);
            votes.keySet().stream().sorted().forEach(call -> {
                statements.add("r.of[%d] = %s;".formatted(expected.size(), call.replace("@", group)));
                expected.add(votes.get(call));
            });
        }
        BackendBuffer in = intsOf(IntStream.range(0, 2 * THREADS)
                .map(i -> i % 2 == 0 ? data(i / 2) : factor(i / 2))
                .toArray());
        BackendBuffer out = words((long) THREADS * expected.size());

        run(
                pipeline("""
                template <class T> int last(T value) { return value; }
                template <class T, int N> int last(vec<T, N> value) { return all(value == value.x) ? int(value.x) : -1; }
                struct Results { int of[%d]; };
                kernel void k(device const int2* in, device Results* out, uint i [[thread_position_in_grid]]) {
                    device Results& r = out[i];
                    %s
                }""".formatted(expected.size(), String.join("\n", statements))),
                threads(THREADS, THREADS),
                in,
                out);

        int[] results = ints(out);
        for (int i = 0; i < results.length; i++) {
            int thread = i / expected.size();
            int call = i % expected.size();
            assertEquals(
                    expected.get(call).applyAsInt(thread),
                    results[i],
                    () -> statements.get(call) + " in thread " + thread);
        }
    }

    @Test
    void componentsKeepTheirPlacesAndSigns() throws Exception {
        expect("", """
                simd_broadcast_first(v) => 1 2 3 4
                simd_shuffle(half3(v.xyz), 0) => 1 2 3
                quad_shuffle(char3(-v.xyz), 0) => -1 -2 -3
                quad_sum(bfloat4(v)) => 1 2 3 4
                simd_min(short4(-v)) => -1 -2 -3 -4""");
    }

    @Test
    void typesThatMetalLeavesOutAreRefused() {
        expectRefusals("", """
                simd_sum(1.0bf) => no matching function
                simd_shuffle(1l, 0) => no matching function
                quad_broadcast(true, 0) => no matching function""");
    }
}

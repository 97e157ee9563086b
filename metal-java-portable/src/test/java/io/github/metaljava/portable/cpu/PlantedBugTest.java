package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.Outcome;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

@Isolated
class PlantedBugTest extends Rig {
    private static final MetalFile PLANTED = MetalFile.read("planted.metal");
    private static final int N = 128;

    /** A kernel, the thread that the report names first, a part of its first sentence, and the twin's results. */
    record Bug(String kernel, int thread, String words, IntUnaryOperator fixed) {
        @Override
        public String toString() {
            return kernel;
        }
    }

    private static int in(int i) {
        return 3 * i + 1;
    }

    static Stream<Bug> overruns() {
        int[] weights = {1, 4, 6, 4, 1};
        return Stream.of(
                new Bug(
                        "stencil",
                        127,
                        "read out of bounds: 4 bytes at byte offset 512 (index 128) of 'in'",
                        i -> in(i) + (i < 127 ? in(i + 1) : 0)),
                new Bug("read_before_guard", 120, "(index 128) of 'in'", i -> i < 120 ? in(i + 8) : 0),
                new Bug("unused_read", 0, "(index 128) of 'in'", i -> in(i)),
                new Bug("reference", 0, "(index -1) of 'out'", _ -> 5),
                new Bug("struct_copy", 64, "wrote out of bounds: 8 bytes at byte offset 512", i -> 1 + i % 2),
                new Bug("device_atomic", 43, "(index 130) of 'out'", _ -> 1),
                new Bug("constant_index", 0, "(index 5) of the constant 'weights'", i -> weights[i % 5] + 1),
                new Bug("constant_parameter", 0, "(index 1) of 'n' [[buffer(2)]]", _ -> N),
                new Bug("unrolled_local", 0, "(index 4) of the thread variable 'squares'", _ -> 13),
                new Bug("local_constant_index", 0, "(index 2) of the thread variable 'pair'", _ -> 7),
                new Bug("walking_pointer", 0, "(index 3) of the thread variable 'row'", i -> 3 + in(i)),
                new Bug("captured_array", 3, "(index 3) of the thread variable 'digits'", i -> 4 + i % 3),
                new Bug("next_member", 3, "index 3 of an array or vector of 3 elements in 'in'", i -> in(4 + i % 3)),
                new Bug(
                        "vector_subscript",
                        3,
                        "index 3 of an array or vector of 3 elements in the thread variable 'v'",
                        i -> 7 + i % 3),
                new Bug(
                        "library_array",
                        4,
                        "index 4 of an array or vector of 4 elements in the thread variable 'rows'",
                        i -> 1 + i % 4),
                new Bug(
                        "tile_overrun",
                        63,
                        "(index 64) of the threadgroup variable 'tile'",
                        i -> i % 64 > 0 ? in(i - 1) : 0),
                new Bug("scratch_overrun", 64, "(index 64) of 'scratch' [[threadgroup(0)]]", i -> in(i ^ 63)),
                new Bug("matrix_load", 23, "(index 128) of 'in'", i -> i < 64 ? in(i) : 0));
    }

    static Stream<Bug> others() {
        String partial = "a barrier that only part of a threadgroup reaches";
        return Stream.of(
                new Bug("const_cast_away", 0, "(index 0) of 'in' [[buffer(1)]], which is read-only", i -> in(i) + 1),
                new Bug(
                        "constant_cast_away",
                        0,
                        "(index 1) of the constant 'weights', which is in the constant",
                        _ -> 9),
                new Bug("barrier_in_branch", 0, partial, i -> in(i ^ 1)),
                new Bug("barrier_in_loop", 0, partial, _ -> 2),
                new Bug("barrier_in_function", 0, partial, _ -> 1),
                new Bug("unsigned_countdown", 0, "was in a loop", _ -> in(0) + in(1) + in(2) + in(3)),
                new Bug(
                        "missing_barrier",
                        32,
                        "race on byte offset 128 (index 32) of the threadgroup variable 'tile'",
                        i -> in(i ^ 63)),
                new Bug("tile_reused", 32, "race on byte offset 0 (index 0) of 'scratch'", i -> 2 * in(i ^ 32) + 1),
                new Bug("two_writers", 32, "variable 'chosen'. It was written", i -> in(i / 64 * 64)),
                new Bug("simd_barrier_too_weak", 32, "race on byte offset 128 (index 32)", i -> in(i ^ 16)),
                new Bug("plain_among_atomics", 32, "variable 'count'. It was written atomically", _ -> 64),
                new Bug("left_by_another_group", 68, "stored an undefined value", i -> in(i / 64 * 64 + i % 64 / 2)),
                new Bug("bins_not_cleared", 3, "stored an undefined value", _ -> 16));
    }

    @AfterEach
    void restoreTheTimeLimit() {
        System.clearProperty(Watchdog.PROPERTY);
    }

    private BackendPipeline kernel(MetalFile file, String prefix, Checks level, String name) throws Exception {
        return pipeline(own(device.compile(file.request(prefix, level))), name);
    }

    private BackendBuffer input(int count) throws Exception {
        return intsOf(IntStream.range(0, count).map(PlantedBugTest::in).toArray());
    }

    private Outcome play(BackendPipeline kernel, BackendBuffer out) throws Exception {
        Call twoGroups = threads(N, 64).withThreadgroupMemory(0, 256);
        return submit(kernel, twoGroups, out, input(N), intsOf(N));
    }

    @ParameterizedTest
    @MethodSource({"overruns", "others"})
    void aBugIsCaughtAtItsLineAndItsFixedVersionPasses(Bug bug) throws Exception {
        BackendBuffer out = words(N);
        Outcome fixed = play(kernel(PLANTED, "#define FIXED", Checks.THOROUGH, bug.kernel()), out);
        assertInstanceOf(Outcome.Completed.class, fixed, fixed.toString());
        assertArrayEquals(IntStream.range(0, N).map(bug.fixed()).toArray(), ints(out));

        if (bug.words().contains("loop")) {
            System.setProperty(Watchdog.PROPERTY, "0.3");
        }
        String report = assertInstanceOf(
                        Outcome.Failed.class, play(kernel(PLANTED, "", Checks.STANDARD, bug.kernel()), out))
                .reason();

        List<String> lines = report.lines().toList();
        assertMentions(lines.get(0), "Kernel '" + bug.kernel() + "'", bug.words());
        assertMentions(lines.get(1), "in thread (" + bug.thread() + ", 0, 0) of the grid");
        assertEquals("  at " + PLANTED.lineOf("fault: " + bug.kernel()).orElseThrow(), lines.get(2), report);
        PLANTED.lineOf("other: " + bug.kernel()).ifPresent(other -> assertMentions(lines.getLast(), other));
    }

    @Test
    void aRaceNamesBothThreadsAndBothLines() throws Exception {
        assertEquals(
                new Outcome.Failed(
                        """
                        Kernel 'missing_barrier' has a race on byte offset 128 (index 32) of the threadgroup variable 'tile'. It was written
                          in thread (32, 0, 0) of the grid, which is (32, 0, 0) of threadgroup (0, 0, 0)
                          at %s
                        and read, with no barrier in between,
                          in thread (31, 0, 0) of the grid, which is (31, 0, 0) of threadgroup (0, 0, 0)
                          at %s""".formatted(
                                        PLANTED.lineOf("fault: missing_barrier").orElseThrow(),
                                        PLANTED.lineOf("other: missing_barrier").orElseThrow()),
                        "missing_barrier"),
                play(kernel(PLANTED, "", Checks.THOROUGH, "missing_barrier"), words(N)));
    }

    @ParameterizedTest
    @CsvSource({"BOUNDS, two_writers", "NONE, next_member", "NONE, const_cast_away", "NONE, barrier_in_loop"})
    void aLowerLevelLetsAHarmlessBugPass(Checks level, String name) throws Exception {
        assertInstanceOf(Outcome.Completed.class, play(kernel(PLANTED, "", level, name), words(N)));
    }

    @ParameterizedTest
    @EnumSource(Checks.class)
    void whatKernelsDoOnPurposeIsNotReported(Checks level) throws Exception {
        BackendPipeline kernel = kernel(MetalFile.read("deliberate.metal"), "", level, "deliberate");
        BackendBuffer out = words(8 * 64);
        BackendBuffer n = intsOf(65);

        run(kernel, threads(64, 64).withSlice(3, n, 0, 4), out, input(65));

        int total = IntStream.range(0, 64).map(PlantedBugTest::in).sum();
        assertArrayEquals(
                IntStream.range(0, 64)
                        .flatMap(t -> IntStream.of(
                                in(t + 1),
                                in(t % 8) + (t < 5 ? in(t + 60) : 0),
                                in(t ^ 1),
                                t == 63 ? 5 : 0,
                                total,
                                65 - t,
                                t % 2 == 0 ? t - 62 : 0,
                                0))
                        .toArray(),
                ints(out));
        assertEquals(
                List.of(true, true, false, true),
                kernel.bindings().stream().map(Binding::used).toList());
    }
}

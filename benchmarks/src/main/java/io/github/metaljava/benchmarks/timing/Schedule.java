package io.github.metaljava.benchmarks.timing;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each heat in a JVM of its own, round after round. */
public final class Schedule {
    private static final int TURN_MILLIS = 30;
    private static final int TURNS = 15;

    /** The contenders that share a JVM. */
    public static final class Heat {
        private final ChainedOptionsBuilder options;
        private final List<String> contenders;
        private final Map<String, List<IterationResult>> results = new HashMap<>();

        private Heat(Class<?> benchmark, List<String> contenders) {
            this.contenders = contenders;
            this.options = new OptionsBuilder()
                    .include(benchmark.getName())
                    .timeUnit(TimeUnit.NANOSECONDS)
                    .forks(1)
                    .jvmArgs("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT);
            contenders.forEach(contender -> results.put(contender, new ArrayList<>()));
        }

        public Heat with(String parameter, Object value) {
            options.param(parameter, value.toString());
            return this;
        }

        /** Has the JVM count so many cores. */
        public Heat onCores(int cores) {
            options.jvmArgsAppend("-XX:ActiveProcessorCount=" + cores);
            return this;
        }

        /** Has the JVM touch all of its heap at the start. Otherwise the page faults of a growing heap fill a short run. */
        public Heat withSettledHeap() {
            options.jvmArgsAppend("-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch");
            return this;
        }

        public Heat countingAllocation() {
            options.addProfiler(AllocationProfiler.class);
            return this;
        }

        /** Returns the nanoseconds of one call. */
        public Figure time(String contender) {
            List<IterationResult> own = Objects.requireNonNull(results.get(contender));
            return new Figure(() ->
                    own.stream().map(each -> each.getPrimaryResult().getScore()).toList());
        }

        /** Returns the bytes that the caller and the library allocate in one call. */
        public Figure allocation(String contender) {
            List<IterationResult> own = Objects.requireNonNull(results.get(contender));
            return new Figure(() -> own.stream()
                    .map(each -> Objects.requireNonNull(
                                    each.getSecondaryResults().get(AllocationProfiler.RESULT))
                            .getScore())
                    .toList());
        }

        private void run() throws RunnerException {
            List<IterationResult> iterations = new Runner(options.build())
                    .runSingle().getBenchmarkResults().stream()
                            .flatMap(fork -> fork.getIterationResults().stream())
                            .toList();
            for (int i = 0; i < iterations.size(); i++) {
                Objects.requireNonNull(results.get(contenders.get(i % contenders.size())))
                        .add(iterations.get(i));
            }
        }
    }

    private final List<Heat> heats = new ArrayList<>();

    public Schedule() {}

    /** Adds a heat whose contenders take turns, after a warm-up of about so many seconds. */
    public Heat inTurns(Class<? extends TakingTurns> benchmark, double warmUpSeconds, String... contenders) {
        Heat heat = new Heat(benchmark, List.of(contenders)).with("contenders", String.join(",", contenders));
        int warmUpTurns = (int) Math.ceil(warmUpSeconds * 1000 / TURN_MILLIS / contenders.length);
        heat.options
                .mode(Mode.AverageTime)
                .warmupIterations(warmUpTurns * contenders.length)
                .warmupTime(TimeValue.milliseconds(TURN_MILLIS))
                .measurementIterations(TURNS * contenders.length)
                .measurementTime(TimeValue.milliseconds(TURN_MILLIS));
        heats.add(heat);
        return heat;
    }

    /** Returns the nanoseconds of the first call of a benchmark in a new JVM. */
    public Figure firstCall(Class<?> benchmark) {
        Heat heat = new Heat(benchmark, List.of("first"));
        heat.options
                .mode(Mode.SingleShotTime)
                .warmupIterations(0)
                .measurementIterations(1)
                .forks(3);
        heats.add(heat);
        return heat.time("first");
    }

    public void run(int rounds, PrintWriter progress) throws RunnerException {
        for (int round = 1; round <= rounds; round++) {
            progress.printf("Round %s of %s%n", round, rounds);
            for (Heat heat : heats) {
                heat.run();
            }
        }
    }
}

package io.github.metaljava.benchmarks.overhead;

import java.io.PrintWriter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each case in a JVM of its own, in turn, round after round, so that a slow minute of the machine hits all alike. */
final class Measurements {
    /** One benchmark method with its parameters. Its times are divided by the scale. */
    record Case(String method, Map<String, Object> parameters, double scale) {
        static Case dispatch(String way, int step, int dispatches, int liveBuffers) {
            return new Case(
                    "DispatchBenchmark.submit",
                    Map.of("way", way, "step", step, "dispatches", dispatches, "liveBuffers", liveBuffers),
                    dispatches);
        }

        static Case copy(String method, int count) {
            return new Case("CopyBenchmark." + method, Map.of("count", count), 1e3);
        }

        static Case start() {
            return new Case("StartBenchmark.firstResult", Map.of(), 1e6);
        }
    }

    private final Map<Case, Figure> times = new LinkedHashMap<>();
    private final Map<Case, Figure> allocations = new HashMap<>();

    /** Returns a figure that {@link #run} will fill. */
    Figure time(Case wanted) {
        return times.computeIfAbsent(wanted, _ -> new Figure());
    }

    /** The same for the bytes that all threads allocate in one call. */
    Figure allocation(Case wanted) {
        time(wanted);
        return allocations.computeIfAbsent(wanted, _ -> new Figure());
    }

    void run(int rounds, PrintWriter progress) throws RunnerException {
        // This builds the stand-in and fills the kernel cache, which no case is about.
        measure(Case.start());
        for (int round = 1; round <= rounds; round++) {
            progress.printf("Round %s of %s%n", round, rounds);
            for (Case each : times.keySet()) {
                for (BenchmarkResult fork : measure(each).getBenchmarkResults()) {
                    fork.getIterationResults().forEach(iteration -> note(each, iteration));
                }
            }
        }
    }

    private void note(Case each, IterationResult iteration) {
        time(each).add(iteration.getPrimaryResult().getScore() / each.scale);
        if (allocations.containsKey(each)) {
            allocation(each)
                    .add(Objects.requireNonNull(iteration.getSecondaryResults().get("gc.alloc.rate.norm"))
                            .getScore());
        }
    }

    private RunResult measure(Case each) throws RunnerException {
        boolean cold = each.equals(Case.start());
        boolean copy = each.parameters.containsKey("count");
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(each.method + "$")
                .mode(cold ? Mode.SingleShotTime : Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .warmupIterations(cold ? 0 : copy ? 1 : 3)
                .warmupTime(TimeValue.seconds(1))
                .measurementIterations(cold ? 1 : 5)
                .measurementTime(TimeValue.milliseconds(copy ? 200 : 300))
                .jvmArgs("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        each.parameters.forEach((name, value) -> options.param(name, value.toString()));
        if (allocations.containsKey(each)) {
            options.addProfiler(GCProfiler.class);
        }
        return new Runner(options.build()).runSingle();
    }
}

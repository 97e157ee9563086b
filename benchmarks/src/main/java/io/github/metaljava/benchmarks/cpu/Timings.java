package io.github.metaljava.benchmarks.cpu;

import io.github.metaljava.benchmarks.overhead.Figure;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs each case in a JVM of its own, in turn, round after round, so that a slow minute of the machine hits all alike. */
final class Timings {
    private final Path pocl;
    private final Map<Case, Figure> microseconds = new LinkedHashMap<>();

    /** The device has a thread for each core that its JVM counts. Without work, the kernel is the empty one. */
    private record Case(@Nullable Work work, String way, int cores) {}

    Timings(Path pocl) {
        this.pocl = pocl;
    }

    /** Returns a figure that {@link #run} will fill. */
    Figure of(Work work, String way, int cores) {
        return microseconds.computeIfAbsent(new Case(work, way, cores), _ -> new Figure());
    }

    Figure ofEmptyKernel() {
        return microseconds.computeIfAbsent(
                new Case(null, "", Runtime.getRuntime().availableProcessors()), _ -> new Figure());
    }

    void run(int rounds, PrintWriter progress) throws RunnerException {
        for (int round = 1; round <= rounds; round++) {
            progress.printf("Round %s of %s%n", round, rounds);
            for (Map.Entry<Case, Figure> each : microseconds.entrySet()) {
                if (round == 1 || !isOutdone(each.getKey(), each.getValue())) {
                    measure(each.getKey(), each.getValue());
                }
            }
        }
    }

    /** Only the best of PoCL's methods is shown, so one that is far behind needs no more rounds. */
    private boolean isOutdone(Case each, Figure figure) {
        return OnPocl.METHODS.contains(each.way)
                && OnPocl.METHODS.stream()
                        .map(method -> microseconds.getOrDefault(new Case(each.work, method, each.cores), figure))
                        .anyMatch(other -> 1.25 * other.median() < figure.median());
    }

    private void measure(Case each, Figure figure) throws RunnerException {
        Work work = each.work;
        ChainedOptionsBuilder options = new OptionsBuilder()
                .include(work == null ? "EmptyBenchmark.empty$" : "KernelBenchmark.kernel$")
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MICROSECONDS)
                .forks(1)
                // The empty kernel's time is all Java's, which takes longest to settle.
                .warmupIterations(work == null ? 6 : 2)
                .warmupTime(TimeValue.milliseconds(500))
                .measurementIterations(5)
                .measurementTime(TimeValue.milliseconds(200))
                .jvmArgs(
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-XX:ActiveProcessorCount=" + each.cores)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        if (work != null) {
            options.param("work", work.name()).param("way", each.way).param("pocl", pocl.toString());
        }
        new Runner(options.build())
                .runSingle().getBenchmarkResults().stream()
                        .flatMap(fork -> fork.getIterationResults().stream())
                        .forEach(iteration ->
                                figure.add(iteration.getPrimaryResult().getScore()));
    }
}

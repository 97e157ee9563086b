package io.github.metaljava.benchmarks;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import java.io.PrintWriter;
import java.net.URL;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run latency}. */
@CommandLine.Command(
        name = "latency",
        description =
                "Measures the time from source to first result in a warm JVM: for new source, and from the cache.")
final class LatencyCommand implements Callable<Integer> {
    private static final int THREADS = 64;
    private static final int WARM_UP = 5;

    /** A kernel, and the first number that it makes of 64 ones, before the salt is added. */
    private record Case(String title, String kernel, int crowded, int expected) {}

    private static final List<Case> CASES = List.of(
            new Case("elementwise", "elementwise", 0, 1),
            new Case("reduction with barriers", "reduction", 0, THREADS),
            new Case("elementwise, among 100 more", "elementwise", 1, 1));

    @Spec
    @Nullable
    CommandSpec spec;

    @Option(names = "--device", paramLabel = "ID", description = "Default: ${DEFAULT-VALUE}.")
    String deviceId = "cpu";

    @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int rounds = 15;

    @Override
    public Integer call() {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        if (rounds < 1) {
            throw new ParameterException(command, "--rounds must be at least 1.");
        }
        PrintWriter out = command.getOut();
        out.printf("Median (least to most) of %s rounds, in ms%n", rounds);
        out.printf("%-30s%-24s%-24s%s%n", "Kernel", "New source", "From the cache", "Ratio");
        for (Case each : CASES) {
            double[] fresh = new double[rounds];
            double[] cached = new double[rounds];
            for (int round = -WARM_UP; round < rounds; round++) {
                int salt = ThreadLocalRandom.current().nextInt(1 << 30);
                fresh[Math.max(0, round)] = measure(each, salt);
                cached[Math.max(0, round)] = measure(each, salt);
            }
            Arrays.sort(fresh);
            Arrays.sort(cached);
            out.printf(
                    Locale.ROOT,
                    "%-30s%-24s%-24s%.0f%n",
                    each.title,
                    show(fresh),
                    show(cached),
                    fresh[rounds / 2] / cached[rounds / 2]);
        }
        return ExitCode.OK;
    }

    /** Each measurement has a new handle, so it starts with no library and no pipeline. */
    private double measure(Case each, int salt) {
        URL source = Objects.requireNonNull(LatencyCommand.class.getResource("latency.metal"));
        CompileOptions options =
                CompileOptions.defaults().withMacro("SALT", salt).withMacro("CROWDED", each.crowded);
        int[] ones = new int[THREADS];
        Arrays.fill(ones, 1);
        try (Device device = Metal.open(deviceId)) {
            long start = System.nanoTime();
            DeviceBuffer.OfInt x = device.intsOf(ones);
            device.compileResource(source, options)
                    .pipeline(each.kernel)
                    .run(Grid.groups(1).groupSize(THREADS), x);
            int result = x.get(0);
            long nanos = System.nanoTime() - start;
            if (result != each.expected + salt) {
                throw new IllegalStateException(
                        "%s gave %s, not %s".formatted(each.kernel, result, each.expected + salt));
            }
            return nanos / 1e6;
        }
    }

    private static String show(double[] sorted) {
        return String.format(
                Locale.ROOT, "%.0f (%.0f to %.0f)", sorted[sorted.length / 2], sorted[0], sorted[sorted.length - 1]);
    }
}

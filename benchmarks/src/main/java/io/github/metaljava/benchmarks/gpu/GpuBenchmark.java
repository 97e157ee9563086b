package io.github.metaljava.benchmarks.gpu;

import io.github.metaljava.Device;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks every contender, lets them take turns on the device, and prints the figures. */
public final class GpuBenchmark {
    private static final int SIDE = 4096;
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 15;
    private static final String OURS = "metal-java";

    private GpuBenchmark() {}

    /** Returns false if a target is missed. Only the first NVIDIA GPU has rivals, and so targets. */
    public static boolean run(Device device, PrintWriter out) {
        out.println("Device: " + device.info());
        if (!device.info().id().equals("cuda")) {
            measure(device, new Inputs(SIDE), Optional.empty(), out);
            return true;
        }
        try (ScratchFolder folder = new ScratchFolder()) {
            Path program = Rivals.build("nvcc", folder.path);
            Inputs inputs = new Inputs(SIDE);
            try (Rivals rivals = new Rivals(List.of(program.toString()), inputs, folder.path)) {
                out.println("Rivals: " + rivals.description());
                return judge(measure(device, inputs, Optional.of(rivals), out), out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run the comparison: " + e, e);
        }
    }

    private static List<Series> measure(Device device, Inputs inputs, Optional<Rivals> rivals, PrintWriter out) {
        Workloads workloads = new Workloads(device, inputs);
        List<Series> all = new ArrayList<>();
        for (Work work : Work.values()) {
            Workload workload = workloads.of(work);
            all.add(new Series(workload, OURS, workload.ours()));
            rivals.ifPresent(program ->
                    work.rival().ifPresent(name -> all.add(new Series(workload, name, program.contender(work)))));
        }
        // A card's clock follows its heat. So each round has a sample of everything, and the order alternates.
        for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
            (round % 2 == 0 ? all : all.reversed()).forEach(round < WARM_UP_ROUNDS ? Series::warmUp : Series::sample);
        }

        out.printf("%nMilliseconds of device time for one run, from %s samples:%n", ROUNDS);
        out.printf(
                "%-15s %-17s %-11s %8s %8s %8s %15s %8s%n",
                "work", "size", "by", "median", "fastest", "slowest", "median rate", "error");
        for (Series series : all) {
            Work work = series.workload.work();
            out.printf(
                    Locale.ROOT,
                    "%-15s %-17s %-11s %8.4f %8.4f %8.4f %7.0f %-7s %8.1e%n",
                    work,
                    series.workload.size(),
                    series.name,
                    1e3 * series.seconds(0.5),
                    1e3 * series.seconds(0),
                    1e3 * series.seconds(1),
                    series.rate() / 1e9,
                    work.isArithmetic() ? "GFLOP/s" : "GB/s",
                    series.error);
        }
        return all;
    }

    private static boolean judge(List<Series> all, PrintWriter out) {
        Map<Work, Double> ours = new EnumMap<>(Work.class);
        Map<Work, Double> rivals = new EnumMap<>(Work.class);
        all.forEach(series -> (series.name.equals(OURS) ? ours : rivals).put(series.workload.work(), series.rate()));
        List<Target> targets = Target.all(ours, rivals);
        out.println();
        for (Target target : targets) {
            out.printf(
                    Locale.ROOT,
                    "%-46s %6.3f  %-14s %s%n",
                    target.name(),
                    target.ratio(),
                    target.wanted(),
                    target.met() ? "met" : "MISSED");
        }
        return targets.stream().allMatch(Target::met);
    }

    /** Holds 1.5 GiB while the benchmark runs. */
    private static final class ScratchFolder implements AutoCloseable {
        final Path path;

        ScratchFolder() throws IOException {
            path = Files.createTempDirectory("metal-java-benchmark");
        }

        @Override
        public void close() throws IOException {
            try (Stream<Path> files = Files.list(path)) {
                for (Path file : files.toList()) {
                    Files.delete(file);
                }
            }
            Files.delete(path);
        }
    }
}

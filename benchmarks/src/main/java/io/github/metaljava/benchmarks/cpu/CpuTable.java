package io.github.metaljava.benchmarks.cpu;

import io.github.metaljava.benchmarks.timing.Figure;
import io.github.metaljava.benchmarks.timing.Schedule;
import io.github.metaljava.benchmarks.timing.Schedule.Heat;
import io.github.metaljava.benchmarks.timing.Table;
import io.github.metaljava.benchmarks.timing.Table.Row;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalDouble;
import org.openjdk.jmh.runner.RunnerException;

/** The speed of the CPU device, beside its targets. */
public final class CpuTable {
    private final Schedule schedule = new Schedule();
    private final Table table = new Table("CPU device, us");
    private final Path pocl;

    /** One method of PoCL, and the unchecked device's share of its time. */
    private record Rival(String method, Figure time, Figure share) {}

    private CpuTable(Path pocl) {
        this.pocl = pocl;
        add(Work.SAXPY, 1.25, OptionalDouble.empty());
        addSecondCore(add(Work.MATMUL, 3, OptionalDouble.of(0.2)));
        add(Work.SOFTMAX, 1.25, OptionalDouble.of(1));
        // Its time is all Java's, which has to be compiled first.
        Figure empty =
                schedule.inTurns(EmptyBenchmark.class, 5, "empty").time("empty").dividedBy(1e3);
        table.add(() -> Row.of("an empty kernel's `run`", empty).below(empty, 30));
    }

    /** The device has a thread for each core that its JVM counts. */
    private Heat heat(Work work, int cores, String... contenders) {
        return schedule.inTurns(KernelBenchmark.class, 0.5, contenders)
                .with("work", work.name())
                .with("pocl", pocl)
                .onCores(cores);
    }

    /** Returns the unchecked device's time over C's. */
    private Figure add(Work work, double timesC, OptionalDouble timesPocl) {
        Heat heat = heat(work, 1, "c", "unchecked", "checked");
        Figure c = heat.time("c").dividedBy(1e3);
        Figure unchecked = heat.time("unchecked").dividedBy(1e3);
        Figure checked = heat.time("checked").dividedBy(1e3);
        table.add(() -> Row.of(work.title + ": C", c));
        table.add(work.title + ": unchecked", unchecked, unchecked.over(c), "x C", timesC);
        table.add(work.title + ": checked", checked, checked.over(unchecked), "x unchecked", 1.5);
        Heat slow = heat(work, 1, "checked", "thorough");
        Figure thorough = slow.time("thorough");
        Figure cost = thorough.over(slow.time("checked"));
        table.add(() -> Row.of(work.title + ": thorough", thorough.dividedBy(1e3), cost, "x checked"));
        addPocl(work, timesPocl);
        return unchecked.over(c);
    }

    private void addPocl(Work work, OptionalDouble limit) {
        if (!OnPocl.isIn(pocl)) {
            table.add(() -> Row.notMeasured(work.title + ": PoCL"));
            return;
        }
        List<Rival> rivals = OnPocl.METHODS.stream()
                .map(method -> {
                    Heat heat = heat(work, 1, "unchecked", method);
                    return new Rival(
                            method,
                            heat.time(method).dividedBy(1e3),
                            heat.time("unchecked").over(heat.time(method)));
                })
                .toList();
        table.add(() -> {
            Rival best = rivals.stream()
                    .max(Comparator.comparingDouble(each -> each.share.median()))
                    .orElseThrow();
            Row row = Row.of(
                    work.title + ": PoCL's best, `" + best.method + "`", best.time, best.share, "of that, unchecked");
            return limit.isPresent() ? row.below(best.share, limit.getAsDouble()) : row;
        });
    }

    /** One core and two cannot share a JVM, so each is measured against C on one. */
    private void addSecondCore(Figure oneOverC) {
        String title = Work.MATMUL.title + ": unchecked, two cores";
        if (Runtime.getRuntime().availableProcessors() < 2) {
            table.add(() -> Row.notMeasured(title));
            return;
        }
        Heat heat = heat(Work.MATMUL, 2, "c", "unchecked");
        Figure two = heat.time("unchecked");
        Figure gain = oneOverC.over(two.over(heat.time("c")));
        table.add(() ->
                Row.of(title, two.dividedBy(1e3), gain, "x the speed of one").atLeast(gain, 1.7));
    }

    /**
     * Measures and prints the table, and returns whether every target was measured and holds.
     *
     * @param pocl the conda environment that should have PoCL
     */
    public static boolean print(int rounds, Path pocl, PrintWriter out, PrintWriter progress) throws RunnerException {
        if (!OnPocl.isIn(pocl)) {
            progress.printf(
                    "PoCL is not in %s, so its rows stay empty. Install it, or name its environment with --pocl:%n"
                            + "  micromamba create -y -p %1$s -c conda-forge pocl%n",
                    pocl);
        }
        CpuTable cpu = new CpuTable(pocl.toAbsolutePath());
        cpu.schedule.run(rounds, progress);
        return cpu.table.print(out);
    }
}

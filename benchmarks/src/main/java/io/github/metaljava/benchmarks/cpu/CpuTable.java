package io.github.metaljava.benchmarks.cpu;

import io.github.metaljava.benchmarks.overhead.Figure;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.openjdk.jmh.runner.RunnerException;

/** The speed of the CPU device beside its targets, as a Markdown table. */
public final class CpuTable {
    private static final String NOT_MEASURED = "not measured";

    private final Timings timings;
    private final boolean hasPocl;

    /** The text of a row exists once the measurements do. */
    private final List<Supplier<Row>> rows = new ArrayList<>();

    private record Row(String title, String time, String ratio, String target, boolean holds) {
        static Row baseline(String title, Figure time) {
            return new Row(title, time.toString(), "", "", true);
        }

        static Row judged(String title, String time, String ratio, String target, boolean holds) {
            return new Row(title, time, ratio, target + (holds ? ": holds" : ": MISSED"), holds);
        }
    }

    private CpuTable(Path pocl) {
        timings = new Timings(pocl);
        hasPocl = OnPocl.isIn(pocl);
        add(Work.SAXPY, 1.25, Double.POSITIVE_INFINITY);
        add(Work.MATMUL, 3, 0.2);
        addSecondCore();
        add(Work.SOFTMAX, 1.25, 1);
        Figure empty = timings.ofEmptyKernel();
        rows.add(() -> Row.judged("an empty kernel's `run`", empty.toString(), "", "under 30 us", empty.median() < 30));
    }

    private void add(Work work, double timesC, double timesPocl) {
        Figure c = timings.of(work, "c", 1);
        Figure unchecked = timings.of(work, "unchecked", 1);
        Figure checked = timings.of(work, "checked", 1);
        rows.add(() -> Row.baseline(work.title + ": C", c));
        rows.add(() -> atMost(work.title + ": unchecked", unchecked, unchecked.median() / c.median(), "C", timesC));
        rows.add(
                () -> atMost(work.title + ": checked", checked, checked.median() / unchecked.median(), "unchecked", 2));
        if (!hasPocl) {
            rows.add(() -> new Row(work.title + ": PoCL", NOT_MEASURED, "", "", Double.isInfinite(timesPocl)));
            return;
        }
        Map<String, Figure> methods = new HashMap<>();
        OnPocl.METHODS.forEach(method -> methods.put(method, timings.of(work, method, 1)));
        rows.add(() -> {
            Map.Entry<String, Figure> best = methods.entrySet().stream()
                    .min(Comparator.comparingDouble(each -> each.getValue().median()))
                    .orElseThrow();
            double ratio = unchecked.median() / best.getValue().median();
            String title = work.title + ": PoCL, `" + best.getKey() + "`";
            return atMost(title, best.getValue(), ratio, "PoCL, unchecked", timesPocl);
        });
    }

    private void addSecondCore() {
        String title = Work.MATMUL.title + ": unchecked, two cores";
        if (Runtime.getRuntime().availableProcessors() < 2) {
            rows.add(() -> new Row(title, NOT_MEASURED, "", "", false));
            return;
        }
        Figure one = timings.of(Work.MATMUL, "unchecked", 1);
        Figure two = timings.of(Work.MATMUL, "unchecked", 2);
        rows.add(() -> {
            double gain = one.median() / two.median();
            return Row.judged(
                    title, two.toString(), number(gain) + " x the speed of one", "at least 1.70", gain >= 1.7);
        });
    }

    private static Row atMost(String title, Figure time, double ratio, String baseline, double most) {
        String shown = number(ratio) + " x " + baseline;
        return Double.isInfinite(most)
                ? new Row(title, time.toString(), shown, "", true)
                : Row.judged(title, time.toString(), shown, "at most " + number(most), ratio <= most);
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    /**
     * Measures and prints the table, and returns whether every target was measured and holds.
     *
     * @param pocl the conda environment that should have PoCL
     */
    public static boolean print(int rounds, Path pocl, PrintWriter out, PrintWriter progress) throws RunnerException {
        CpuTable table = new CpuTable(pocl.toAbsolutePath());
        if (!table.hasPocl) {
            progress.printf(
                    "PoCL is not in %s, so its rows stay empty. Install it, or name its environment with --pocl:%n"
                            + "  micromamba create -y -p %1$s -c conda-forge pocl%n",
                    pocl);
        }
        table.timings.run(rounds, progress);
        out.println("| CPU device, one thread unless stated | us, median (quartiles) | Ratio | Target |");
        out.println("|---|---|---|---|");
        List<Row> rows = table.rows.stream().map(Supplier::get).toList();
        rows.forEach(row -> out.printf("| %s | %s | %s | %s |%n", row.title, row.time, row.ratio, row.target));
        return rows.stream().allMatch(Row::holds);
    }
}

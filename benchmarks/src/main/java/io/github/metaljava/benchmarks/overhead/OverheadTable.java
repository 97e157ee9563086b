package io.github.metaljava.benchmarks.overhead;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.openjdk.jmh.runner.RunnerException;

/** The library's overhead on the stand-in, beside its targets, as a Markdown table. */
public final class OverheadTable {
    private static final int FEW = 1000;
    private static final int MANY = 100_000;

    /** How much dearer a dispatch may get with scale, and still count as flat. */
    private static final double FLAT = 1.15;

    /** A row, whose text exists once the measurements do. */
    private record Row(String title, Supplier<String> figure, DoubleSupplier value, String unit, double most) {}

    private final Measurements measurements = new Measurements();
    private final List<Row> rows = new ArrayList<>();

    private OverheadTable() {
        Figure raw = dispatch("raw", 1, FEW, Scene.RING);
        Figure lookups = dispatch("lookups", 1, FEW, Scene.RING);
        double none = Double.POSITIVE_INFINITY;
        ratio("(a) C, ns", dispatch("c", 1, FEW, Scene.RING), raw, "x (b)", none);
        ratio("(b) raw bindings, ns", raw, raw, "x (b)", none);
        ratio("(b) with one message for the buffers, ns", dispatch("runs", 1, FEW, Scene.RING), raw, "x (b)", none);
        ratio("(c) lookups in maps, ns", lookups, raw, "x (b)", none);
        for (String way : List.of("encoder", "typed")) {
            String name = way.equals("typed") ? "typed interface" : "Metal's way";
            Figure usual = dispatch(way, 1, FEW, Scene.RING);
            ratio(name + ", ns", usual, raw, "x (b)", 1.5);
            ratio(name + ", ns", usual, lookups, "x (c)", 1);
            ratio(
                    name + ": unchanged bindings, ns",
                    dispatch(way, 0, FEW, Scene.RING),
                    dispatch("raw", 0, FEW, Scene.RING),
                    "x (b)",
                    1);
            ratio(name + ": 100,000 dispatches, ns", dispatch(way, 1, MANY, Scene.RING), usual, "x 1,000", FLAT);
            ratio(name + ": 100,000 live buffers, ns", dispatch(way, 1, FEW, MANY), usual, "x 10", FLAT);
            Figure few = measurements.allocation(Measurements.Case.dispatch(way, 1, FEW, Scene.RING));
            Figure many = measurements.allocation(Measurements.Case.dispatch(way, 1, MANY, Scene.RING));
            rows.add(new Row(
                    name + ": bytes allocated for a command buffer",
                    () -> Long.toString(Math.round(few.median())),
                    () -> Math.max(0, many.median() - few.median()) / (MANY - FEW),
                    "a dispatch",
                    1));
        }
        for (int count : List.of(1 << 18, 1 << 24)) {
            for (String direction : List.of("to", "from")) {
                ratio(
                        "%s MiB %s a buffer, us".formatted(count >> 18, direction),
                        measurements.time(Measurements.Case.copy(direction + "Buffer", count)),
                        measurements.time(Measurements.Case.copy(direction + "Segment", count)),
                        "x segment",
                        1 / 0.9);
            }
        }
        Figure start = measurements.time(Measurements.Case.start());
        rows.add(new Row("first result in a new JVM, ms", start::toString, () -> start.median() / 1000, "s", 1));
    }

    private Figure dispatch(String way, int step, int dispatches, int liveBuffers) {
        return measurements.time(Measurements.Case.dispatch(way, step, dispatches, liveBuffers));
    }

    private void ratio(String title, Figure figure, Figure baseline, String unit, double most) {
        rows.add(new Row(title, figure::toString, () -> figure.median() / baseline.median(), unit, most));
    }

    /** Measures and prints the table, and returns whether every target holds. */
    public static boolean print(int rounds, PrintWriter out, PrintWriter progress) throws RunnerException {
        OverheadTable table = new OverheadTable();
        table.measurements.run(rounds, progress);
        out.println("| On the stand-in | Median (quartiles) | Result | Target |");
        out.println("|---|---|---|---|");
        boolean allHold = true;
        for (Row row : table.rows) {
            double value = row.value.getAsDouble();
            boolean holds = value < row.most;
            String target = Double.isInfinite(row.most)
                    ? ""
                    : String.format(Locale.ROOT, "below %.2f: %s", row.most, holds ? "holds" : "MISSED");
            out.printf(
                    Locale.ROOT, "| %s | %s | %.2f %s | %s |%n", row.title, row.figure.get(), value, row.unit, target);
            allHold &= holds;
        }
        return allHold;
    }
}

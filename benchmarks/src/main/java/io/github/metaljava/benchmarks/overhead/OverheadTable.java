package io.github.metaljava.benchmarks.overhead;

import io.github.metaljava.benchmarks.timing.Figure;
import io.github.metaljava.benchmarks.timing.Schedule;
import io.github.metaljava.benchmarks.timing.Schedule.Heat;
import io.github.metaljava.benchmarks.timing.Table;
import io.github.metaljava.benchmarks.timing.Table.Row;
import java.io.PrintWriter;
import java.util.List;
import org.openjdk.jmh.runner.RunnerException;

/** The library's overhead on the stand-in, beside its targets. */
public final class OverheadTable {
    private static final int FEW = DispatchBenchmark.FEW;
    private static final int MANY = DispatchBenchmark.MANY;

    /** Until about then, the JIT and the collector take the core that a queue's thread needs. */
    private static final double WARM_UP_SECONDS = 12;

    /** How much dearer a dispatch may get with scale, and still count as flat. */
    private static final double FLAT = 1.15;

    private final Schedule schedule = new Schedule();
    private final Table table = new Table("On the stand-in");

    private OverheadTable() {
        addDispatches();
        addScaling("prepared", "prepared batch");
        addScaling("typed", "new typed batch");
        Heat run = schedule.inTurns(RunBenchmark.class, WARM_UP_SECONDS, "run").countingAllocation();
        table.add(() -> Row.of("run of one small kernel, bytes allocated", run.allocation("run"))
                .below(run.allocation("run"), 1024));
        List.of(1 << 18, 1 << 24).forEach(this::addCopies);
        // This comes last, since the heats before it build the stand-in and fill the kernel cache.
        Figure start = schedule.firstCall(StartBenchmark.class).dividedBy(1e6);
        table.add(() -> Row.of("first result in a new JVM, ms", start).below(start, 1000));
    }

    private Heat dispatches(String... contenders) {
        return schedule.inTurns(DispatchBenchmark.class, WARM_UP_SECONDS, contenders)
                .withSettledHeap();
    }

    private void addDispatches() {
        Heat heat = dispatches("raw", "lookups", "prepared", "typed", "raw/caller", "typed/caller");
        Figure raw = heat.time("raw");
        Figure lookups = heat.time("lookups");
        Figure prepared = heat.time("prepared");
        Figure typed = heat.time("typed");
        Figure caller = heat.time("typed/caller");
        table.add(() -> Row.of("(b) raw bindings, ns", raw.dividedBy(FEW)));
        table.add(() -> Row.of("(c) lookups in maps, ns", lookups.dividedBy(FEW), lookups.over(raw), "x (b)"));
        table.add("prepared batch, ns", prepared.dividedBy(FEW), prepared.over(raw), "x (b)", 1);
        table.add("new typed batch, ns", typed.dividedBy(FEW), typed.over(raw), "x (b)", 2);
        table.add(
                "new typed batch up to the commit, ns",
                caller.dividedBy(FEW),
                caller.over(heat.time("raw/caller")),
                "x (b) up to its commit",
                1.25);
    }

    private void addScaling(String way, String name) {
        Heat scaled = dispatches(way, way + "/long", way + "/crowded").countingAllocation();
        Figure few = scaled.time(way).dividedBy(FEW);
        Figure many = scaled.time(way + "/long").dividedBy(MANY);
        Figure crowded = scaled.time(way + "/crowded").dividedBy(FEW);
        table.add(name + ", 100,000 dispatches, ns", many, many.over(few), "x 1,000", FLAT);
        table.add(name + ", 100,000 live buffers, ns", crowded, crowded.over(few), "x 21", FLAT);
        Figure bytes = scaled.allocation(way);
        Figure further = scaled.allocation(way + "/long")
                .with(bytes, (large, small) -> Math.max(0, large - small) / (MANY - FEW));
        table.add(() -> {
            Row row = Row.of(name + ", bytes allocated for a commit", bytes, further, "for each further dispatch");
            return way.equals("prepared") ? row.below(further, 1) : row;
        });
    }

    private void addCopies(int count) {
        Heat heat = schedule.inTurns(CopyBenchmark.class, 1, "toBuffer", "toSegment", "fromBuffer", "fromSegment")
                .with("count", count);
        for (String direction : List.of("to", "from")) {
            Figure time = heat.time(direction + "Buffer");
            Figure speed = heat.time(direction + "Segment").over(time);
            String title = "%s MiB %s a buffer, us".formatted(count >> 18, direction);
            table.add(() -> Row.of(title, time.dividedBy(1e3), speed, "of a segment's speed")
                    .atLeast(speed, 0.9));
        }
    }

    /** Measures and prints the table, and returns whether every target holds. */
    public static boolean print(int rounds, PrintWriter out, PrintWriter progress) throws RunnerException {
        OverheadTable overhead = new OverheadTable();
        overhead.schedule.run(rounds, progress);
        return overhead.table.print(out);
    }
}

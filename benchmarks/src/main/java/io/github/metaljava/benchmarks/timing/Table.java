package io.github.metaljava.benchmarks.timing;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Figures beside their targets, in Markdown. Rows are added before anything is measured. */
public final class Table {
    /** A row, once its figures exist. */
    public record Row(String title, String value, String ratio, String target, boolean holds) {
        public static Row of(String title, Figure value) {
            return new Row(title, value.show(0), "", "", true);
        }

        public static Row of(String title, Figure value, Figure ratio, String unit) {
            return new Row(title, value.show(0), ratio.show(2) + " " + unit, "", true);
        }

        public static Row notMeasured(String title) {
            return new Row(title, "not measured", "", "", false);
        }

        public Row below(Figure judged, double limit) {
            return judge("below", limit, judged.median() < limit);
        }

        public Row atLeast(Figure judged, double limit) {
            return judge("at least", limit, judged.median() >= limit);
        }

        private Row judge(String relation, double limit, boolean met) {
            String number = BigDecimal.valueOf(limit).stripTrailingZeros().toPlainString();
            return new Row(title, value, ratio, relation + " " + number + (met ? ": holds" : ": MISSED"), met);
        }
    }

    private final String subject;
    private final List<Supplier<Row>> rows = new ArrayList<>();

    public Table(String subject) {
        this.subject = subject;
    }

    public void add(Supplier<Row> row) {
        rows.add(row);
    }

    /** Adds a ratio that should be below a limit. */
    public void add(String title, Figure value, Figure ratio, String unit, double limit) {
        add(() -> Row.of(title, value, ratio, unit).below(ratio, limit));
    }

    /** Returns whether every target was measured and holds. */
    public boolean print(PrintWriter out) {
        out.printf("| %s | Median (quartiles) | Ratio | Target |%n|---|---|---|---|%n", subject);
        List<Row> all = rows.stream().map(Supplier::get).toList();
        all.forEach(row -> out.printf("| %s | %s | %s | %s |%n", row.title, row.value, row.ratio, row.target));
        return all.stream().allMatch(Row::holds);
    }
}

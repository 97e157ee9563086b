package io.github.metaljava.benchmarks.overhead;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The samples of one measurement. */
public final class Figure {
    private final List<Double> samples = new ArrayList<>();

    public Figure() {}

    public void add(double sample) {
        samples.add(sample);
    }

    public double median() {
        return quantile(0.5);
    }

    private double quantile(double rank) {
        return samples.stream().sorted().toList().get((int) Math.round(rank * (samples.size() - 1)));
    }

    /** Shows the median and the quartiles. */
    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.1f (%.1f to %.1f)", median(), quantile(0.25), quantile(0.75));
    }
}

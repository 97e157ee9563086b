package io.github.metaljava.benchmarks.timing;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The samples of one measurement, in the order in which they were taken. They exist once the {@link Schedule} has run. */
public final class Figure {
    private final Supplier<List<Double>> samples;

    Figure(Supplier<List<Double>> samples) {
        this.samples = samples;
    }

    /** Takes samples that were measured in another way. */
    public static Figure of(List<Double> samples) {
        return new Figure(() -> samples);
    }

    public Figure dividedBy(double scale) {
        return with(this, (own, _) -> own / scale);
    }

    /** Divides each sample by the one that the other took in the same turn. */
    public Figure over(Figure other) {
        return with(other, (own, others) -> own / others);
    }

    public Figure with(Figure other, DoubleBinaryOperator operator) {
        return new Figure(() -> {
            List<Double> own = samples.get();
            List<Double> others = other.samples.get();
            return IntStream.range(0, own.size())
                    .mapToObj(i -> operator.applyAsDouble(own.get(i), others.get(i)))
                    .toList();
        });
    }

    public double median() {
        return quantile(0.5);
    }

    private double quantile(double rank) {
        List<Double> sorted = new ArrayList<>(samples.get());
        sorted.sort(null);
        return sorted.get((int) Math.round(rank * (sorted.size() - 1)));
    }

    /** Shows the median and the quartiles. */
    String show(int decimals) {
        String number = "%." + decimals + "f";
        return String.format(
                Locale.ROOT, number + " (" + number + " to " + number + ")", median(), quantile(0.25), quantile(0.75));
    }
}

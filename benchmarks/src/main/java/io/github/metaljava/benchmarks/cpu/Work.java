package io.github.metaljava.benchmarks.cpu;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.SplittableRandom;

/** A kernel with its sizes. Each takes two inputs, an output and the length of a row, and ignores what it does not need. */
enum Work {
    SAXPY("saxpy, 4M", 1 << 22, 1, new Shape(1 << 22, 1, 256, 1)),
    MATMUL("tiled matmul 512", 512, 512, new Shape(512, 512, 16, 16)),
    SOFTMAX("softmax 1024 x 4096", 4096, 1024, new Shape(1024 * 256, 1, 256, 1));

    /** Relative to the greatest expected value. */
    private static final double TOLERANCE = 1e-5;

    final String title;
    final int columns;
    final int rows;

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of numbers.
    final Shape shape;

    /** The threads of the grid and of a group. */
    record Shape(int width, int height, int groupWidth, int groupHeight) {}

    Work(String title, int columns, int rows, Shape shape) {
        this.title = title;
        this.columns = columns;
        this.rows = rows;
        this.shape = shape;
    }

    static String source(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Work.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    String kernel() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns what one of the three buffers holds at first. */
    float[] contents(int buffer) {
        SplittableRandom random = new SplittableRandom(buffer);
        float[] values = new float[rows * columns];
        for (int i = 0; i < values.length; i++) {
            values[i] = random.nextFloat(-4, 4);
        }
        return values;
    }

    /** Compares the output of one run with plain Java. */
    void verify(String who, float[] output) {
        double[] expected = expected(contents(0));
        double greatest = 0;
        for (double value : expected) {
            greatest = Math.max(greatest, Math.abs(value));
        }
        for (int i = 0; i < expected.length; i++) {
            if (!(Math.abs(output[i] - expected[i]) <= TOLERANCE * greatest)) {
                throw new IllegalStateException("%s gave %s for element %s of %s, and Java %s."
                        .formatted(who, output[i], i, title, expected[i]));
            }
        }
    }

    private double[] expected(float[] x) {
        return switch (this) {
            case SAXPY -> saxpy(x, contents(2));
            case MATMUL -> product(x, contents(1));
            case SOFTMAX -> softmax(x);
        };
    }

    private static double[] saxpy(float[] x, float[] y) {
        double[] sums = new double[x.length];
        for (int i = 0; i < x.length; i++) {
            sums[i] = 0.75 * x[i] + y[i];
        }
        return sums;
    }

    private double[] product(float[] a, float[] b) {
        double[] c = new double[a.length];
        for (int row = 0; row < rows; row++) {
            for (int k = 0; k < columns; k++) {
                double factor = a[row * columns + k];
                for (int column = 0; column < columns; column++) {
                    c[row * columns + column] += factor * b[k * columns + column];
                }
            }
        }
        return c;
    }

    private double[] softmax(float[] x) {
        double[] y = new double[x.length];
        for (int start = 0; start < x.length; start += columns) {
            double sum = 0;
            for (int i = start; i < start + columns; i++) {
                y[i] = Math.exp(x[i]);
                sum += y[i];
            }
            for (int i = start; i < start + columns; i++) {
                y[i] /= sum;
            }
        }
        return y;
    }
}

package io.github.metaljava.samples.ensemble;

import io.github.metaljava.Device;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;

/** Fits an ensemble to a sine, and shows that its members agree only where they have seen data. */
public final class SineFit {
    private static final int EXAMPLES = 32;
    private static final int EPOCHS = 100;
    private static final int RANGE = 3;
    private static final double TOLERANCE = 1e-3;

    private SineFit() {}

    /** Returns whether the two kinds of scratch space gave the same networks, as they should. */
    public static boolean show(Device device, int members, int width, PrintWriter out, PrintWriter err) {
        out.println("Training %s networks of %s hidden units on %s, with sin(x) from -%s to %s"
                .formatted(members, width, device.info(), RANGE, RANGE));
        Ensemble inBuffer = trained(device, members, width, Scratch.BUFFER);
        out.println("    x  sin(x)    mean  spread");
        for (int x = -2 * RANGE; x <= 2 * RANGE; x++) {
            double[] outputs = widen(inBuffer.predict(x));
            double mean = Arrays.stream(outputs).sum() / members;
            double spread = Math.sqrt(
                    Arrays.stream(outputs).map(y -> (y - mean) * (y - mean)).sum() / members);
            out.println(String.format(
                    Locale.ROOT,
                    "%5d %7.3f %7.3f %7.3f%s",
                    x,
                    Math.sin(x),
                    mean,
                    spread,
                    Math.abs(x) > RANGE ? "  no data here" : ""));
        }
        if (width > Scratch.WIDEST_LOCAL) {
            out.println("Only a buffer was used for scratch space: the local array holds at most %s units."
                    .formatted(Scratch.WIDEST_LOCAL));
            return true;
        }

        Ensemble inLocalArray = trained(device, members, width, Scratch.LOCAL);
        double difference = 0;
        for (int x = -RANGE; x <= RANGE; x++) {
            float[] one = inBuffer.predict(x);
            float[] other = inLocalArray.predict(x);
            for (int member = 0; member < members; member++) {
                difference = Math.max(difference, Math.abs(one[member] - other[member]));
            }
        }
        out.println(String.format(
                Locale.ROOT,
                "Largest difference between scratch space in a buffer and in a local array: %.6f",
                difference));
        boolean agree = difference <= TOLERANCE;
        if (!agree) {
            err.println("The two kinds of scratch space should give the same networks, but do not.");
        }
        return agree;
    }

    private static Ensemble trained(Device device, int members, int width, Scratch scratch) {
        float[] inputs = new float[EXAMPLES];
        float[] targets = new float[EXAMPLES];
        for (int i = 0; i < EXAMPLES; i++) {
            // Evenly spaced, in an order that jumps about.
            inputs[i] = RANGE * (2f * (i * 13 % EXAMPLES) / (EXAMPLES - 1) - 1);
            targets[i] = (float) Math.sin(inputs[i]);
        }
        Ensemble ensemble = new Ensemble(device, members, width, scratch, 1);
        // Every unit moves the output, so a wider network needs smaller steps.
        ensemble.train(inputs, targets, EPOCHS, 0.8f / (width + 8));
        return ensemble;
    }

    private static double[] widen(float[] values) {
        return IntStream.range(0, values.length).mapToDouble(i -> values[i]).toArray();
    }
}

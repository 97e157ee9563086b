package io.github.metaljava.samples.ensemble;

import io.github.metaljava.Batch;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Grid;
import io.github.metaljava.Storage;
import io.github.metaljava.samples.kernels.EnsembleKernels;
import io.github.metaljava.samples.kernels.EnsembleKernels.Sizes;
import java.util.Random;

/**
 * Networks with one input, one hidden layer of tanh units and one output. The weights are indexed [weight][member], so
 * that neighbouring threads use neighbouring floats. A member's are its output's bias, and then for each unit its input
 * weight, bias and output weight.
 */
final class Ensemble {
    private interface Epoch {
        void record(Batch batch, OfFloat inputs, OfFloat targets, Sizes sizes, float rate);
    }

    private final Device device;
    private final int members;
    private final int width;
    private final OfFloat weights;
    private final Grid grid;
    private final EnsembleKernels kernels;
    private final Epoch epoch;

    /** Gives each member random weights of its own. */
    Ensemble(Device device, int members, int width, Scratch scratch, long seed) {
        if (scratch == Scratch.LOCAL && width > Scratch.WIDEST_LOCAL) {
            throw new IllegalArgumentException(
                    "Local scratch holds %s units, not %s. Use a buffer.".formatted(Scratch.WIDEST_LOCAL, width));
        }
        this.device = device;
        this.members = members;
        this.width = width;
        weights = randomWeights(device, members, width, new Random(seed));
        grid = Grid.threads(members);
        kernels = EnsembleKernels.load(device).withFixedWidth(width);
        if (scratch == Scratch.LOCAL) {
            epoch = (batch, inputs, targets, sizes, rate) ->
                    kernels.trainWithLocalScratch(batch, grid, weights, inputs, targets, sizes, rate);
        } else {
            OfFloat space = device.allocator(Storage.PRIVATE).newFloats((long) width * members);
            epoch = (batch, inputs, targets, sizes, rate) ->
                    kernels.trainWithBufferScratch(batch, grid, weights, inputs, targets, sizes, rate, space);
        }
    }

    private static int weightsOfAMember(int width) {
        return 1 + 3 * width;
    }

    private static OfFloat randomWeights(Device device, int members, int width, Random random) {
        OfFloat weights = device.newFloats((long) weightsOfAMember(width) * members);
        float[] values = new float[members];
        for (int weight = 1; weight < weightsOfAMember(width); weight++) {
            double spread = weight % 3 == 0 ? 1 / Math.sqrt(width) : 1;
            for (int member = 0; member < members; member++) {
                values[member] = (float) random.nextGaussian(0, spread);
            }
            weights.slice((long) weight * members, members).copyFrom(values);
        }
        return weights;
    }

    /** Makes one step of gradient descent for each example in turn, so many times over. */
    void train(float[] inputs, float[] targets, int epochs, float rate) {
        try (OfFloat x = device.floatsOf(inputs);
                OfFloat y = device.floatsOf(targets)) {
            // A submission for each epoch keeps each far from the limit that macOS sets on a GPU's time.
            for (int i = 0; i < epochs; i++) {
                try (Batch batch = device.newBatch()) {
                    epoch.record(batch, x, y, sizes(inputs.length), rate);
                    batch.commit().await();
                }
            }
        }
    }

    /** Returns each member's output. */
    float[] predict(float input) {
        try (OfFloat outputs = device.newFloats(members)) {
            kernels.predict(grid, weights, outputs, sizes(0), input);
            return outputs.toArray();
        }
    }

    OfFloat weights() {
        return weights;
    }

    private Sizes sizes(int examples) {
        return new Sizes(members, width, weightsOfAMember(width), examples);
    }
}

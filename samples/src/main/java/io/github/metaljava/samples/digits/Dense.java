package io.github.metaljava.samples.digits;

import io.github.metaljava.Batch;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.samples.kernels.LayersKernels;
import io.github.metaljava.samples.nn.Gemm;
import io.github.metaljava.samples.nn.KernelCompiler;
import io.github.metaljava.samples.nn.Product;
import io.github.metaljava.samples.nn.Transposed;
import java.util.random.RandomGenerator;

/** A fully connected layer, {@code y = x * weights + biases}, with one example in each row of x and y. */
final class Dense {
    /** The three products that a layer needs. Each is a kernel of its own, which all layers share. */
    record Gemms(Gemm plain, Gemm transposedA, Gemm transposedB) {
        Gemms(KernelCompiler compiler) {
            this(
                    new Gemm(compiler, Transposed.NEITHER),
                    new Gemm(compiler, Transposed.A),
                    new Gemm(compiler, Transposed.B));
        }
    }

    private final int inputs;
    final int outputs;
    final Trainable weights;
    final Trainable biases;

    private final Gemms gemms;
    private final LayersKernels kernels;

    Dense(Device device, Gemms gemms, LayersKernels kernels, int inputs, int outputs, RandomGenerator random) {
        this.gemms = gemms;
        this.kernels = kernels;
        this.inputs = inputs;
        this.outputs = outputs;
        // He initialisation: this spread keeps the size of the signal steady through a ReLU.
        float[] initial = new float[inputs * outputs];
        for (int i = 0; i < initial.length; i++) {
            initial[i] = (float) (random.nextGaussian() * Math.sqrt(2.0 / inputs));
        }
        this.weights = Trainable.of(device, initial);
        this.biases = Trainable.of(device, new float[outputs]);
    }

    void forward(Batch batch, DeviceBuffer.OfFloat x, DeviceBuffer.OfFloat y, int rows) {
        gemms.plain().multiply(batch, x, weights.values(), y, new Product(rows, outputs, inputs));
        kernels.addBiases(
                batch, Grid.threads(outputs, rows), y, biases.values(), new LayersKernels.Shape(rows, outputs));
    }

    /** Records the gradients of the weights and biases, from the gradients {@code dy} of the output. */
    void backwardToParameters(Batch batch, DeviceBuffer.OfFloat x, DeviceBuffer.OfFloat dy, int rows) {
        gemms.transposedA().multiply(batch, x, dy, weights.gradients(), new Product(inputs, outputs, rows));
        kernels.sumColumns(
                batch, Grid.threads(outputs), dy, biases.gradients(), new LayersKernels.Shape(rows, outputs));
    }

    /** Records the gradients {@code dx} of the input, for the layer before this one. */
    void backwardToInput(Batch batch, DeviceBuffer.OfFloat dy, DeviceBuffer.OfFloat dx, int rows) {
        gemms.transposedB().multiply(batch, dy, weights.values(), dx, new Product(rows, inputs, outputs));
    }
}

package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Grid;
import io.github.metaljava.samples.kernels.SwigluKernels;

/** The gated activation between the two halves of a transformer's feed-forward block. */
public final class SwiGlu {
    private final SwigluKernels kernel;

    public SwiGlu(KernelCompiler compiler) {
        kernel = compiler.load(SwigluKernels::load);
    }

    /** Records {@code output = gate * sigmoid(gate) * up}, for every element of the output. */
    public void apply(Batch batch, OfFloat gate, OfFloat up, OfFloat output) {
        kernel.swiglu(batch, Grid.threads(output.count()), gate, up, output);
    }
}

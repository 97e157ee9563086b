package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;
import java.util.Map;

/** The gated activation between the two halves of a transformer's feed-forward block. */
public final class SwiGlu {
    interface Kernel {
        void swiglu(
                Batch batch,
                Grid grid,
                @Extent(Extent.PER_THREAD) OfFloat gate,
                @Extent(Extent.PER_THREAD) OfFloat up,
                @Extent(Extent.PER_THREAD) OfFloat output);
    }

    private final Kernel kernel;

    public SwiGlu(KernelCompiler compiler) {
        kernel = compiler.bind("swiglu.metal", Kernel.class, Map.of());
    }

    /** Records {@code output = gate * sigmoid(gate) * up}, for every element of the output. */
    public void apply(Batch batch, OfFloat gate, OfFloat up, OfFloat output) {
        kernel.swiglu(batch, Grid.threads(output.count()), gate, up, output);
    }
}

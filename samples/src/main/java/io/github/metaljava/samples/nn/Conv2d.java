package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;
import io.github.metaljava.Int2;
import java.util.Map;

/** A 2D convolution as neural networks mean it: the filters are not flipped. It needs no scratch buffer. */
public final class Conv2d {
    /** Tiles of 64 output channels, since many layers have no more. */
    private static final int LARGEST_SIDE = 8;

    record Geometry(
            int images,
            int inputChannels,
            int outputChannels,
            Int2 input,
            Int2 output,
            Int2 filter,
            Int2 stride,
            Int2 padding,
            Int2 dilation) {}

    interface Kernel extends Tiled.Kernel {
        void conv2d(
                Batch batch,
                Grid grid,
                @Extent("geometry.images * geometry.inputChannels * geometry.input.x * geometry.input.y") OfFloat input,
                @Extent("geometry.outputChannels * geometry.inputChannels * geometry.filter.x * geometry.filter.y")
                        OfFloat filters,
                @Extent("geometry.outputChannels") OfFloat biases,
                @Extent("geometry.images * geometry.outputChannels * geometry.output.x * geometry.output.y")
                        OfFloat output,
                Geometry geometry);

        ComputePipeline conv2d();
    }

    private final Tiled<Kernel> tiled;

    public Conv2d(KernelCompiler compiler) {
        tiled = Tiled.fitting(
                LARGEST_SIDE,
                side -> compiler.bind("conv2d.metal", Kernel.class, Map.of("SIDE", side)),
                kernel -> kernel.conv2d());
    }

    /**
     * Records the work. The input and output are indexed [image][channel][y][x], and the filters
     * [output channel][input channel][y][x], as in PyTorch.
     */
    public void apply(Batch batch, OfFloat input, OfFloat filters, OfFloat biases, OfFloat output, Convolution sizes) {
        Int2 size = sizes.output();
        Geometry geometry = new Geometry(
                sizes.images(),
                sizes.inputChannels(),
                sizes.outputChannels(),
                sizes.input(),
                size,
                sizes.filter(),
                sizes.stride(),
                sizes.padding(),
                sizes.dilation());
        Grid grid = tiled.grid(sizes.outputChannels(), sizes.images() * size.x() * size.y());
        tiled.kernel().conv2d(batch, grid, input, filters, biases, output, geometry);
    }
}

package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;

/** Gives each row of a matrix a mean of 0 and a variance of 1, then weights and shifts each column. */
public final class LayerNorm {
    interface Kernel {
        void layerNorm(
                Batch batch,
                Grid grid,
                @Extent(Shape.ELEMENTS) OfFloat input,
                @Extent("shape.columns") OfFloat weights,
                @Extent("shape.columns") OfFloat biases,
                @Extent(Shape.ELEMENTS) OfFloat output,
                Shape shape,
                float epsilon);

        ComputePipeline layerNorm();
    }

    private final Kernel kernel;
    private final RowGroups groups;

    public LayerNorm(KernelCompiler compiler) {
        kernel = compiler.bind("layer_norm.metal", Kernel.class, RowGroups.macros(compiler));
        groups = new RowGroups(compiler, kernel.layerNorm());
    }

    /** Records {@code output = (input - mean) / sqrt(variance + epsilon) * weights + biases}. */
    public void apply(
            Batch batch, OfFloat input, OfFloat weights, OfFloat biases, OfFloat output, Shape shape, float epsilon) {
        Grid grid = groups.forRows(shape.rows(), shape.columns());
        kernel.layerNorm(batch, grid, input, weights, biases, output, shape, epsilon);
    }
}

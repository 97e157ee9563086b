package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;

/** Divides each row of a matrix by its root mean square, and weights each column. */
public final class RmsNorm {
    interface Kernel {
        void rmsNorm(
                Batch batch,
                Grid grid,
                @Extent(Shape.ELEMENTS) OfFloat input,
                @Extent("shape.columns") OfFloat weights,
                @Extent(Shape.ELEMENTS) OfFloat output,
                Shape shape,
                float epsilon);

        ComputePipeline rmsNorm();
    }

    private final Kernel kernel;
    private final RowGroups groups;

    public RmsNorm(KernelCompiler compiler) {
        kernel = compiler.bind("rms_norm.metal", Kernel.class, RowGroups.macros(compiler));
        groups = new RowGroups(compiler, kernel.rmsNorm());
    }

    /** Records {@code output = input / sqrt(mean(input * input) + epsilon) * weights}. */
    public void apply(Batch batch, OfFloat input, OfFloat weights, OfFloat output, Shape shape, float epsilon) {
        kernel.rmsNorm(batch, groups.forRows(shape.rows(), shape.columns()), input, weights, output, shape, epsilon);
    }
}

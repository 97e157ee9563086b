package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;

/** Turns each row of a matrix into probabilities. */
public final class Softmax {
    interface Kernel {
        void softmax(
                Batch batch,
                Grid grid,
                @Extent(Shape.ELEMENTS) OfFloat input,
                @Extent(Shape.ELEMENTS) OfFloat output,
                Shape shape);

        ComputePipeline softmax();
    }

    private final Kernel kernel;
    private final RowGroups groups;

    public Softmax(KernelCompiler compiler) {
        kernel = compiler.bind("softmax.metal", Kernel.class, RowGroups.macros(compiler));
        groups = new RowGroups(compiler, kernel.softmax());
    }

    /** Records the work. Negative infinity masks an element; a row of nothing else becomes NaN. */
    public void apply(Batch batch, OfFloat input, OfFloat output, Shape shape) {
        kernel.softmax(batch, groups.forRows(shape.rows(), shape.columns()), input, output, shape);
    }
}

package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;

/** Multiplies a matrix by a vector. */
public final class Gemv {
    /** As in {@code gemv.h}. */
    private static final int ROWS_PER_GROUP = 4;

    /** Larger groups would spend more of their time on the final sum. */
    static final int MOST_THREADS = 256;

    interface Kernel {
        void gemv(
                Batch batch,
                Grid grid,
                @Extent(Shape.ELEMENTS) OfFloat matrix,
                @Extent("shape.columns") OfFloat x,
                @Extent("shape.rows") OfFloat y,
                Shape shape,
                float beta);

        ComputePipeline gemv();
    }

    private final Kernel kernel;
    private final RowGroups groups;

    public Gemv(KernelCompiler compiler) {
        kernel = compiler.bind("gemv.metal", Kernel.class, RowGroups.macros(compiler));
        groups = new RowGroups(compiler, kernel.gemv(), MOST_THREADS);
    }

    /** Records {@code y = matrix * x}. */
    public void multiply(Batch batch, OfFloat matrix, OfFloat x, OfFloat y, Shape shape) {
        kernel.gemv(batch, grid(shape), matrix, x, y, shape, 0);
    }

    /** Records {@code y += matrix * x}, as a residual connection or a bias needs. */
    public void multiplyAdd(Batch batch, OfFloat matrix, OfFloat x, OfFloat y, Shape shape) {
        kernel.gemv(batch, grid(shape), matrix, x, y, shape, 1);
    }

    private Grid grid(Shape shape) {
        return groups.forRows(Math.ceilDiv(shape.rows(), ROWS_PER_GROUP), shape.columns());
    }
}

package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer.OfByte;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;

/** Multiplies a matrix of 8-bit weights by a vector of floats. */
public final class QuantizedGemv {
    interface Kernel {
        void quantizedGemv(
                Batch batch,
                Grid grid,
                @Extent("blocks.rows * blocks.columns") OfByte matrix,
                @Extent("shape.rows") OfFloat scales,
                @Extent("shape.columns") OfFloat x,
                @Extent("shape.rows") OfFloat y,
                Shape shape,
                Shape blocks,
                float beta);

        ComputePipeline quantizedGemv();
    }

    private final Kernel kernel;
    private final RowGroups groups;

    public QuantizedGemv(KernelCompiler compiler) {
        kernel = compiler.bind("quantized_gemv.metal", Kernel.class, RowGroups.macros(compiler));
        groups = new RowGroups(compiler, kernel.quantizedGemv(), Gemv.MOST_THREADS);
    }

    /** Records {@code y = matrix * x}. */
    public void multiply(Batch batch, QuantizedMatrix matrix, OfFloat x, OfFloat y) {
        dispatch(batch, matrix, x, y, 0);
    }

    /** Records {@code y += matrix * x}. */
    public void multiplyAdd(Batch batch, QuantizedMatrix matrix, OfFloat x, OfFloat y) {
        dispatch(batch, matrix, x, y, 1);
    }

    private void dispatch(Batch batch, QuantizedMatrix matrix, OfFloat x, OfFloat y, float beta) {
        Shape shape = matrix.shape();
        Shape blocks = QuantizedMatrix.blocks(shape);
        Grid grid = groups.forRows(blocks.rows(), blocks.columns());
        kernel.quantizedGemv(batch, grid, matrix.bytes(), matrix.scales(), x, y, shape, blocks, beta);
    }
}

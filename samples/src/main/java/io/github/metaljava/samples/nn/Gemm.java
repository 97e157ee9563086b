package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;
import java.util.Map;

/** Multiplies matrices of floats. */
public final class Gemm {
    static final int LARGEST_SIDE = 16;

    interface Kernel extends Tiled.Kernel {
        void gemm(
                Batch batch,
                Grid grid,
                @Extent(Product.A) OfFloat a,
                @Extent(Product.B) OfFloat b,
                @Extent(Product.C) OfFloat c,
                Product product);

        ComputePipeline gemm();
    }

    private final Tiled<Kernel> tiled;

    public Gemm(KernelCompiler compiler, Transposed transposed) {
        tiled = Tiled.fitting(
                LARGEST_SIDE,
                side -> compiler.bind(
                        "gemm.metal", Kernel.class, transposed.macrosWith(Map.of("ELEMENT", "float", "SIDE", side))),
                kernel -> kernel.gemm());
    }

    /** Records the work. */
    public void multiply(Batch batch, OfFloat a, OfFloat b, OfFloat c, Product product) {
        tiled.kernel().gemm(batch, tiled.grid(product.rows(), product.columns()), a, b, c, product);
    }
}

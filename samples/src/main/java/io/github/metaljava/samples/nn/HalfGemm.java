package io.github.metaljava.samples.nn;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceBuffer.OfHalf;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Extent;
import io.github.metaljava.Grid;
import java.util.Map;
import java.util.Optional;

/** Multiplies matrices of halves, with sums in float. It uses {@code simdgroup_matrix} where the device has that. */
public final class HalfGemm {
    private static final int TILE = 64;

    /** As {@code half_gemm.metal} arranges them. */
    private static final int SIMD_GROUPS = 4;

    /** The width of every GPU that is known to have {@code simdgroup_matrix}. The pipeline is asked to confirm it. */
    private static final int SIMD_WIDTH = 32;

    interface Kernel extends Tiled.Kernel {
        void gemm(
                Batch batch,
                Grid grid,
                @Extent(Product.A) OfHalf a,
                @Extent(Product.B) OfHalf b,
                @Extent(Product.C) OfHalf c,
                Product product);

        ComputePipeline gemm();
    }

    private final Tiled<Kernel> tiled;
    private final boolean usesSimdgroupMatrices;

    public HalfGemm(KernelCompiler compiler, Transposed transposed) {
        Optional<Tiled<Kernel>> fast = onMatrixUnits(compiler, transposed);
        usesSimdgroupMatrices = fast.isPresent();
        tiled = fast.orElseGet(() -> Tiled.fitting(
                Gemm.LARGEST_SIDE,
                side -> compiler.bind(
                        "gemm.metal", Kernel.class, transposed.macrosWith(Map.of("ELEMENT", "half", "SIDE", side))),
                kernel -> kernel.gemm()));
    }

    private static Optional<Tiled<Kernel>> onMatrixUnits(KernelCompiler compiler, Transposed transposed) {
        if (!compiler.supports(DeviceFeature.SIMDGROUP_MATRICES)) {
            return Optional.empty();
        }
        int threads = SIMD_GROUPS * SIMD_WIDTH;
        Kernel kernel = compiler.bind(
                "half_gemm.metal", Kernel.class, transposed.macrosWith(Map.of("TILE", TILE, "THREADS", threads)));
        if (kernel.gemm().simdWidth() != SIMD_WIDTH || kernel.gemm().maxThreadsPerGroup() < threads) {
            kernel.close();
            return Optional.empty();
        }
        return Optional.of(new Tiled<>(kernel, TILE, threads));
    }

    /** Returns false if this has fallen back on the arithmetic of {@link Gemm}. */
    public boolean usesSimdgroupMatrices() {
        return usesSimdgroupMatrices;
    }

    /** Records the work. */
    public void multiply(Batch batch, OfHalf a, OfHalf b, OfHalf c, Product product) {
        tiled.kernel().gemm(batch, tiled.grid(product.rows(), product.columns()), a, b, c, product);
    }
}

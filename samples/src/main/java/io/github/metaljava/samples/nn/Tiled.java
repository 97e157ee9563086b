package io.github.metaljava.samples.nn;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Grid;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A kernel whose threadgroups each compute one square tile of a matrix, with the sizes that it was compiled for. */
record Tiled<K extends Tiled.Kernel>(K kernel, int tile, int threads) {
    interface Kernel extends AutoCloseable {
        @Override
        void close();
    }

    /**
     * Compiles a kernel that is built on {@code tile.h}, with the largest side that fits. A pipeline may allow fewer
     * threads than its device, and only it can tell.
     */
    static <K extends Kernel> Tiled<K> fitting(
            int largestSide, IntFunction<K> compile, Function<K, ComputePipeline> pipeline) {
        for (int side = largestSide; ; side /= 2) {
            K kernel = compile.apply(side);
            if (side * side <= pipeline.apply(kernel).maxThreadsPerGroup()) {
                return new Tiled<>(kernel, 8 * side, side * side);
            }
            kernel.close();
        }
    }

    Grid grid(int rows, int columns) {
        return Grid.groups(Math.ceilDiv(columns, tile), Math.ceilDiv(rows, tile))
                .groupSize(threads);
    }
}

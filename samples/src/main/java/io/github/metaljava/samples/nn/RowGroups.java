package io.github.metaljava.samples.nn;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Grid;
import java.util.Map;

/** The host's side of {@code group.h} and {@code row.h}: their macros, and the group sizes that they need. */
final class RowGroups {
    /** How many elements of a row a thread keeps in registers, which is also about the work that it is given. */
    private static final int KEPT = 16;

    /** With SIMD reductions each SIMD group has one partial result. Without, each thread has. */
    private static final int SIMD_GROUPS = 32;

    private static final int THREADS_WITHOUT_SIMD = 256;

    private final int smallest;
    private final int largest;

    /** Only a pipeline can tell its SIMD width, and it may allow fewer threads than its device. */
    RowGroups(KernelCompiler compiler, ComputePipeline pipeline, int threadLimit) {
        int width = pipeline.simdWidth();
        int room = hasSimd(compiler) ? Math.min(SIMD_GROUPS, width) * width : THREADS_WITHOUT_SIMD;
        largest = Integer.highestOneBit(Math.min(Math.min(room, threadLimit), pipeline.maxThreadsPerGroup()));
        smallest = Math.min(Integer.highestOneBit(width), largest);
    }

    RowGroups(KernelCompiler compiler, ComputePipeline pipeline) {
        this(compiler, pipeline, Integer.MAX_VALUE);
    }

    /**
     * AMD GPUs have SIMD reductions, but wrong shuffles are reported on them (ggml-org/llama.cpp, issue 20029). Asking
     * for SIMD matrices too leaves Apple's GPUs from the M1 on, and the portable devices.
     */
    private static boolean hasSimd(KernelCompiler compiler) {
        return compiler.supports(DeviceFeature.SIMD_REDUCTIONS) && compiler.supports(DeviceFeature.SIMDGROUP_MATRICES);
    }

    static Map<String, Integer> macros(KernelCompiler compiler) {
        boolean simd = hasSimd(compiler);
        return Map.of(
                "SIMD_REDUCTIONS", simd ? 1 : 0, "PARTIALS", simd ? SIMD_GROUPS : THREADS_WITHOUT_SIMD, "KEPT", KEPT);
    }

    /** Returns so many groups, each just large enough to keep a row of this length. */
    Grid forRows(long groups, int columns) {
        return withThreads(groups, Math.ceilDiv(columns, KEPT));
    }

    /** Returns so many groups, each with the wanted threads if the limits allow, rounded up to a power of two. */
    Grid withThreads(long groups, int wanted) {
        int threads = smallest;
        while (threads < wanted && threads < largest) {
            threads *= 2;
        }
        return Grid.groups(groups).groupSize(threads);
    }
}

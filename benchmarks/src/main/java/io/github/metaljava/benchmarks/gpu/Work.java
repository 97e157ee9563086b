package io.github.metaljava.benchmarks.gpu;

import java.util.Locale;
import java.util.Optional;

/** What is measured. The names in lower case, with hyphens, are those of the report and of {@code rivals.cu}. */
enum Work {
    COPY,
    SAXPY,
    SOFTMAX,
    RMS_NORM,
    GEMV,
    QUANTIZED_GEMV,
    TILED_MATMUL,
    GEMM,
    HALF_GEMM;

    /** Returns whether the work is counted in operations, and not in bytes moved. */
    boolean isArithmetic() {
        return this == TILED_MATMUL || this == GEMM || this == HALF_GEMM;
    }

    /** Returns what does the work in {@code rivals.cu}, if anything does. */
    Optional<String> rival() {
        return switch (this) {
            case COPY -> Optional.of("cudaMemcpy");
            case SAXPY, SOFTMAX, TILED_MATMUL -> Optional.of("nvcc");
            case GEMM -> Optional.of("cuBLAS");
            default -> Optional.empty();
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

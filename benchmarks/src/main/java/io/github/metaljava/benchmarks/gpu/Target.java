package io.github.metaljava.benchmarks.gpu;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A ratio of two medians from one run, and the range in which the project wants it. */
record Target(String name, double ratio, String wanted, boolean met) {
    /** Takes the median rates: bytes or operations in a second. */
    static List<Target> all(Map<Work, Double> ours, Map<Work, Double> rivals) {
        List<Target> targets = new ArrayList<>();
        for (Work work : List.of(Work.SAXPY, Work.SOFTMAX, Work.TILED_MATMUL)) {
            double ratio = rate(rivals, work) / rate(ours, work);
            targets.add(new Target(work + ": time / nvcc's", ratio, "at most 1.05", ratio <= 1.05));
        }
        double copy = Math.max(rate(ours, Work.COPY), rate(rivals, Work.COPY));
        for (Work work : List.of(Work.SOFTMAX, Work.RMS_NORM, Work.GEMV, Work.QUANTIZED_GEMV)) {
            double ratio = rate(ours, work) / copy;
            targets.add(new Target(work + ": bandwidth / the faster copy's", ratio, "at least 0.80", ratio >= 0.8));
        }
        double floats = rate(ours, Work.GEMM) / rate(rivals, Work.GEMM);
        targets.add(new Target(Work.GEMM + ": speed / cuBLAS SGEMM's", floats, "at least 0.60", floats >= 0.6));
        double halves = rate(ours, Work.HALF_GEMM) / rate(rivals, Work.GEMM);
        targets.add(new Target(Work.HALF_GEMM + ": speed / cuBLAS SGEMM's", halves, "above 1", halves > 1));
        return targets;
    }

    private static double rate(Map<Work, Double> rates, Work work) {
        return Objects.requireNonNull(rates.get(work));
    }
}

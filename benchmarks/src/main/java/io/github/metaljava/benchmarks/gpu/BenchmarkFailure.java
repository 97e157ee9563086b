package io.github.metaljava.benchmarks.gpu;

import java.io.Serial;

/** The benchmark cannot give figures that mean anything. The message is for the user. */
public final class BenchmarkFailure extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    BenchmarkFailure(String message) {
        super(message);
    }
}

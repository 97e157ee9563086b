package io.github.metaljava;

import io.github.metaljava.internal.spi.CompileRequest;

/**
 * How far the compiler may stray from IEEE 754 to make a kernel faster.
 *
 * @see CompileOptions#withMathMode
 */
public final class MathMode {
    /** Not at all. This is the default here, although it is not Metal's. */
    public static final MathMode SAFE = new MathMode(CompileRequest.FloatMath.SAFE);

    /** It may reorder arithmetic, but keeps infinities and NaN. Before macOS 15 this is the same as {@link #SAFE}. */
    public static final MathMode RELAXED = new MathMode(CompileRequest.FloatMath.RELAXED);

    /** It may also assume that no value is infinite or NaN, so {@code exp(-INFINITY)} need not be 0. */
    public static final MathMode FAST = new MathMode(CompileRequest.FloatMath.FAST);

    final CompileRequest.FloatMath forBackend;

    private MathMode(CompileRequest.FloatMath forBackend) {
        this.forBackend = forBackend;
    }

    @Override
    public String toString() {
        return forBackend.name();
    }
}

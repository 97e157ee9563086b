package io.github.metaljava.internal.reproducer;

import io.github.metaljava.internal.spi.Scalar;
import java.util.List;

/** A command that stands alone: a dispatch has all of its arguments, whatever came before. */
public sealed interface Command {
    /** Ends any encoder, and begins one for dispatches. */
    record BeginCompute(boolean concurrent) implements Command {}

    record Barrier() implements Command {}

    record Dispatch(int pipeline, Launch launch, Size group, List<Argument> arguments) implements Command {
        public Dispatch {
            arguments = List.copyOf(arguments);
        }
    }

    record Copy(Range source, Range target) implements Command {}

    record Fill(Range target, byte value) implements Command {}

    record CopyTexels(boolean toTexture, int texture, Size origin, Size size, Range bytes, long bytesPerRow)
            implements Command {}

    record Multiply(Matrix left, Matrix right, Matrix result, int batch, double alpha, double beta)
            implements Command {}

    record Size(long x, long y, long z) {}

    record Matrix(
            Range bytes, Scalar scalar, int rows, int columns, long rowBytes, long matrixBytes, boolean transposed) {}

    /** How many threads a dispatch has. */
    sealed interface Launch {
        record Threads(Size count) implements Launch {}

        record Groups(Size count) implements Launch {}

        record Indirect(Range counts) implements Launch {}
    }
}

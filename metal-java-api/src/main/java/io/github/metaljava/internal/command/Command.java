package io.github.metaljava.internal.command;

import io.github.metaljava.internal.msl.Scalar;
import java.util.List;

/**
 * One step of a command buffer, as a backend runs it and as a reproducer stores it. Each command sees the writes of those
 * before it, except inside a concurrent encoder. An encoder lasts until {@link EndEncoding}.
 */
public sealed interface Command {
    Command BEGIN_COMPUTE = new BeginCompute(false);
    Command BEGIN_BLIT = new BeginBlit();
    Command END_ENCODING = new EndEncoding();

    /** Names a buffer, a texture, a sampler, a pipeline or a fence: a backend's own object, or in a reproducer a number. */
    interface Ref {}

    /** At least one byte of a buffer. */
    record Range(Ref buffer, long offset, long length) {}

    record Size(long x, long y, long z) {}

    /** Begins a compute encoder. If it is concurrent, its dispatches may overlap up to the next {@link Barrier}. */
    record BeginCompute(boolean concurrent) implements Command {}

    record BeginBlit() implements Command {}

    record EndEncoding() implements Command {}

    /** Names the open encoder, or the command buffer if none is open. */
    record Label(String text) implements Command {}

    /** Runs a kernel. It has all of its arguments, and inherits none from an earlier dispatch. */
    record Dispatch(Ref pipeline, Launch launch, Size group, List<Argument> arguments) implements Command {}

    /** How many threads a dispatch has. */
    sealed interface Launch {
        /** Exactly this many, so the groups at the grid's far edges may be smaller. No side is 0. */
        record Threads(Size count) implements Launch {}

        /** This many whole groups. No side is 0. */
        record Groups(Size count) implements Launch {}

        /** As many groups as three {@code uint}s say when the work runs. Any of them may be 0. */
        record Indirect(Range counts) implements Launch {}
    }

    /** Orders the accesses to buffers and textures. It comes only in a concurrent encoder. */
    record Barrier() implements Command {}

    record UpdateFence(Ref fence) implements Command {}

    /** Waits for the updates that earlier encoders of this queue made, of which there may be none. */
    record WaitForFence(Ref fence) implements Command {}

    /** Copies at most 2 GiB between ranges that do not overlap. */
    record Copy(Range source, Range target) implements Command {}

    /** Fills at most 2 GiB. */
    record Fill(Range target, byte value) implements Command {}

    /**
     * Copies a box of texels, which is not empty, to or from a buffer. In an array, {@code z} counts layers.
     *
     * @param bytes starts at a multiple of the texel's size, and reaches to the last texel
     * @param bytesPerRow a multiple of the texel's size. Slices follow each other with no further gap
     */
    record CopyTexels(boolean toTexture, Ref texture, Size origin, Size size, Range bytes, long bytesPerRow)
            implements Command {
        public long bytesPerImage() {
            return bytesPerRow * size.y();
        }
    }

    /** A blit that brings the host's copy of a managed buffer up to date. */
    record Synchronize(Ref buffer) implements Command {}

    /**
     * {@code result = alpha * left * right + beta * result} for each matrix of a batch, between encoders. The types are float
     * for all, half for all, half and half into float, or float and half into float. The result overlaps neither input, and
     * is not read if beta is 0.
     */
    record Multiply(Matrix left, Matrix right, Matrix result, int batch, double alpha, double beta)
            implements Command {}

    /**
     * A batch of row-major matrices as they lie in memory, before any transposing.
     *
     * @param bytes starts at a multiple of the scalar's size, and reaches to the last element
     * @param rowBytes a multiple of the scalar's size that covers a row
     * @param matrixBytes a multiple of {@code rowBytes} that covers all rows
     */
    record Matrix(
            Range bytes, Scalar scalar, int rows, int columns, long rowBytes, long matrixBytes, boolean transposed) {}
}

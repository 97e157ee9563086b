package io.github.metaljava.apple;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.Scalar;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A product of single matrices, {@code result = alpha * left * right + beta * result}, which can be split into products
 * of their blocks.
 *
 * <p>MPS accepts any matrix whose buffer reaches its last element. But on some GPUs each operand then becomes an
 * {@code MPSNDArray}, and on others the right one can become a texture (a public decompilation of iOS 26.1's MPSMatrix).
 * Both have stricter rules, and abort the process if one is broken. Splitting keeps to them without a copy.
 */
record BlockProduct(Block left, Block right, Block result, double beta) {
    /** An array aborts above 2^32 bytes (pytorch/pytorch, issue 143859), and MPS has signed 32-bit offsets. */
    private static final long MAX_BYTES = 1L << 31;

    /** MPS makes a texture only of rows that are a multiple of this apart. */
    private static final long TEXTURE_ROW_ALIGNMENT = 64;

    /** Metal aborts on a texture at any other offset (KhronosGroup/MoltenVK, issue 1318), and MPS does not check. */
    private static final long TEXTURE_OFFSET_ALIGNMENT = 16;

    /** MPS makes no texture of fewer columns. */
    private static final int TEXEL_COLUMNS = 4;

    /** A matrix as it lies in memory, before any transposing. A single row has no padding. */
    record Block(
            AppleBuffer buffer, long offset, Scalar scalar, int rows, int columns, long rowBytes, boolean transposed) {
        Block {
            rowBytes = rows == 1 ? (long) columns * scalar.byteSize() : rowBytes;
        }

        int height() {
            return transposed ? columns : rows;
        }

        int width() {
            return transposed ? rows : columns;
        }

        /** Takes a range of rows and one of columns, as the product sees them. */
        private Block part(int top, int bottom, int start, int end) {
            return transposed ? storedPart(start, end, top, bottom) : storedPart(top, bottom, start, end);
        }

        private Block storedPart(int top, int bottom, int start, int end) {
            long first = offset + top * rowBytes + (long) start * scalar.byteSize();
            return new Block(buffer, first, scalar, bottom - top, end - start, rowBytes, transposed);
        }
    }

    /** Returns the product at a position of a batch. */
    static BlockProduct of(Command.Multiply batch, int position) {
        return new BlockProduct(
                block(batch.left(), position),
                block(batch.right(), position),
                block(batch.result(), position),
                batch.beta());
    }

    private static Block block(Command.Matrix matrix, int position) {
        return new Block(
                (AppleBuffer) matrix.bytes().buffer(),
                matrix.bytes().offset() + position * matrix.matrixBytes(),
                matrix.scalar(),
                matrix.rows(),
                matrix.columns(),
                matrix.rowBytes(),
                matrix.transposed());
    }

    /** Returns products that MPS survives, which have the effect of this one if they run in order. */
    Stream<BlockProduct> split() {
        List<BlockProduct> parts = splitOnce();
        return parts.isEmpty() ? Stream.of(this) : parts.stream().flatMap(BlockProduct::split);
    }

    private List<BlockProduct> splitOnce() {
        int misaligned = misalignedColumns();
        if (misaligned > 0) {
            return splitColumns(Math.min(misaligned, TEXEL_COLUMNS - 1));
        }
        List<BlockProduct> parts = splitFor(result, this::splitRows, this::splitColumns);
        if (parts.isEmpty()) {
            parts = splitFor(left, this::splitRows, this::splitSum);
        }
        return parts.isEmpty() ? splitFor(right, this::splitSum, this::splitColumns) : parts;
    }

    /** Returns how many columns of the right operand precede an aligned one, or 0 if that does not matter. */
    private int misalignedColumns() {
        boolean mayBeTexture = !left.transposed
                && !right.transposed
                && right.columns >= TEXEL_COLUMNS
                && right.rowBytes % TEXTURE_ROW_ALIGNMENT == 0;
        return mayBeTexture
                ? (int) Math.floorMod(-right.offset, TEXTURE_OFFSET_ALIGNMENT) / right.scalar.byteSize()
                : 0;
    }

    /** Halves an operand that is too large, and takes off a last row whose padding lies outside the buffer. */
    private static List<BlockProduct> splitFor(
            Block operand, IntFunction<List<BlockProduct>> byHeight, IntFunction<List<BlockProduct>> byWidth) {
        var byRows = operand.transposed ? byWidth : byHeight;
        var byColumns = operand.transposed ? byHeight : byWidth;
        long paddedBytes = operand.rows * operand.rowBytes;
        if (paddedBytes > MAX_BYTES) {
            return operand.rows > 1 ? byRows.apply(operand.rows / 2) : byColumns.apply(operand.columns / 2);
        }
        return paddedBytes > operand.buffer.byteSize() - operand.offset ? byRows.apply(operand.rows - 1) : List.of();
    }

    private List<BlockProduct> splitRows(int at) {
        return List.of(rows(0, at), rows(at, result.rows));
    }

    private List<BlockProduct> splitColumns(int at) {
        return List.of(columns(0, at), columns(at, result.columns));
    }

    /** The later terms come first. They are often only one, so little is lost when they are rounded to the result's type. */
    private List<BlockProduct> splitSum(int at) {
        return List.of(terms(at, left.width(), beta), terms(0, at, 1));
    }

    private BlockProduct rows(int from, int to) {
        return new BlockProduct(
                left.part(from, to, 0, left.width()), right, result.part(from, to, 0, result.columns), beta);
    }

    private BlockProduct columns(int from, int to) {
        return new BlockProduct(
                left, right.part(0, right.height(), from, to), result.part(0, result.rows, from, to), beta);
    }

    private BlockProduct terms(int from, int to, double factor) {
        return new BlockProduct(
                left.part(0, result.rows, from, to), right.part(from, to, 0, result.columns), result, factor);
    }
}

package io.github.metaljava;

/**
 * A buffer of {@code float} or {@code half}, seen as row-major matrices. Immutable.
 *
 * <p>On a Mac, Metal Performance Shaders multiply them. The types of left, right and result may be float for all, half
 * for all, half and half into float, or float and half into float.
 *
 * {@snippet class=snippets.Running region=multiply}
 *
 * @metal MPSMatrixDescriptor matrixDescriptorWithRows:columns:rowBytes:dataType:
 * @metal MPSMatrix initWithBuffer:offset:descriptor:
 * @see Batch#multiply(MatrixView, MatrixView, MatrixView)
 * @see CommandBuffer#multiply(MatrixView, MatrixView, MatrixView)
 * @see DeviceFeature#MATRIX_MULTIPLICATION
 */
public final class MatrixView {
    final BufferView view;
    final int rows;
    final int columns;
    final long rowStride;
    final int count;
    final boolean transposed;

    /** 0 if each matrix follows the rows of the one before. */
    private final long matrixStride;

    private MatrixView(
            BufferView view, int rows, int columns, long rowStride, int count, long matrixStride, boolean transposed) {
        if (Math.min(count, Math.min(rows, columns)) < 1) {
            throw Rule.MATRIX_EMPTY.broken(
                    "%s matrices of %s x %s hold nothing. Make each size at least 1.".formatted(count, rows, columns));
        }
        this.view = view;
        this.rows = rows;
        this.columns = columns;
        this.rowStride = rowStride;
        this.count = count;
        this.matrixStride = matrixStride;
        this.transposed = transposed;
    }

    /**
     * {@return one matrix at the start of a buffer or slice, with no gap between its rows}
     *
     * @param buffer the elements
     * @param rows how many rows lie there
     * @param columns how many elements each has
     * @rule matrix-empty
     */
    public static MatrixView of(DeviceBuffer buffer, int rows, int columns) {
        return new MatrixView(buffer.view, rows, columns, columns, 1, 0, false);
    }

    /**
     * {@return a copy whose rows are further apart}
     *
     * @param elements the distance between the starts of two rows
     */
    public MatrixView withRowStride(long elements) {
        return new MatrixView(view, rows, columns, elements, count, matrixStride, transposed);
    }

    /**
     * {@return a copy that stands for several matrices, each after the rows of the one before}
     *
     * @param count how many
     * @rule matrix-empty
     */
    public MatrixView withBatch(int count) {
        return new MatrixView(view, rows, columns, rowStride, count, 0, transposed);
    }

    /**
     * {@return a copy that stands for several matrices, at a fixed distance}
     *
     * @param count how many
     * @param elements the distance between the starts of two: a whole number of rows that covers a matrix
     * @rule matrix-empty matrix-stride-invalid
     */
    public MatrixView withBatch(int count, long elements) {
        if (elements < 1) {
            throw Rule.MATRIX_STRIDE_INVALID.broken(
                    "Matrices cannot be %s elements apart. Pass a whole number of rows that covers one."
                            .formatted(elements));
        }
        return new MatrixView(view, rows, columns, rowStride, count, elements, transposed);
    }

    /** {@return a copy that a multiplication reads with rows and columns exchanged} Nothing moves in memory. */
    public MatrixView transposed() {
        return new MatrixView(view, rows, columns, rowStride, count, matrixStride, !transposed);
    }

    int height() {
        return transposed ? columns : rows;
    }

    int width() {
        return transposed ? rows : columns;
    }

    long matrixStride() {
        return matrixStride != 0 ? matrixStride : Sizes.times(rows, rowStride);
    }

    /** Returns the bytes from the first element to just after the last. */
    long span() {
        long before = Sizes.plus(Sizes.times(count - 1, matrixStride()), Sizes.times(rows - 1, rowStride));
        return Sizes.times(Sizes.plus(before, columns), view.element.byteSize());
    }

    @Override
    public String toString() {
        return (count == 1 ? "" : count + " of ") + height() + " x " + width() + " " + view.element
                + (transposed ? " (transposed)" : "");
    }
}

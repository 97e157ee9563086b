package io.github.metaljava.internal.model;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.context.Sizes;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.schedule.Access;
import io.github.metaljava.internal.schedule.MemoryAccess;

/**
 * What is inside a {@code MatrixView}. Strides count elements.
 *
 * @param rows as they lie in memory, before any transposing
 * @param batchStride the distance between two matrices, or 0 for one that follows the rows of the last
 */
public record MatrixSpec(
        BufferView view, int rows, int columns, long rowStride, int count, long batchStride, boolean transposed) {
    public int height() {
        return transposed ? columns : rows;
    }

    public int width() {
        return transposed ? rows : columns;
    }

    public long matrixStride() {
        return batchStride != 0 ? batchStride : Sizes.times(rows, rowStride);
    }

    /** Returns the bytes from the first element to just after the last. */
    public long span() {
        long before = Sizes.plus(Sizes.times(count - 1, matrixStride()), Sizes.times(rows - 1, rowStride));
        return Sizes.times(Sizes.plus(before, columns), view.element.byteSize());
    }

    public Scalar scalar() {
        return ((Layout.Numeric) view.element).scalar();
    }

    /** A distance that nothing steps over may be anything, so it is not passed on. */
    public Command.Matrix operand() {
        long size = view.element.byteSize();
        long rowBytes = size * (rows == 1 && count == 1 ? columns : rowStride);
        long matrixBytes = count == 1 ? rowBytes * rows : size * matrixStride();
        return new Command.Matrix(
                view.range(view.offset, span()), scalar(), rows, columns, rowBytes, matrixBytes, transposed);
    }

    @Override
    public String toString() {
        return (count == 1 ? "" : count + " of ") + height() + " x " + width() + " " + view.element
                + (transposed ? " (transposed)" : "");
    }

    public MemoryAccess access(Access access) {
        return view.access(view.offset, span(), access);
    }
}

package io.github.metaljava.samples.nn;

import io.github.metaljava.Allocator;
import io.github.metaljava.DeviceBuffer.OfByte;
import io.github.metaljava.DeviceBuffer.OfFloat;

/**
 * A matrix in a quarter of the memory. Each element is a signed byte times its row's scale.
 *
 * @param bytes in blocks of 4 x 4, padded to whole blocks. Both the blocks and the bytes of each go row by row. A slice
 *     must start at a multiple of 16 bytes
 * @param scales one for each row
 * @param shape the size without the padding
 */
public record QuantizedMatrix(OfByte bytes, OfFloat scales, Shape shape) {
    /** Rounds each row to 255 evenly spaced levels, of which the outermost fits its largest magnitude. */
    public static QuantizedMatrix of(Allocator allocator, float[] elements, Shape shape) {
        int columns = shape.columns();
        if (elements.length != (long) shape.rows() * columns) {
            throw new IllegalArgumentException(
                    "%s elements do not make a matrix of %s x %s.".formatted(elements.length, shape.rows(), columns));
        }
        Shape blocks = blocks(shape);
        byte[] bytes = new byte[Sizes.product("number of padded elements", blocks.rows(), blocks.columns(), 16)];
        float[] scales = new float[shape.rows()];
        for (int row = 0; row < shape.rows(); row++) {
            double largest = 0;
            for (int column = 0; column < columns; column++) {
                largest = Math.max(largest, Math.abs(elements[row * columns + column]));
            }
            if (!Double.isFinite(largest)) {
                throw new IllegalArgumentException(
                        "Row " + row + " holds an infinity or NaN, which no byte can stand for.");
            }
            scales[row] = (float) (largest / Byte.MAX_VALUE);
            double perUnit = largest == 0 ? 0 : Byte.MAX_VALUE / largest;
            for (int column = 0; column < columns; column++) {
                int block = row / 4 * blocks.columns() + column / 4;
                bytes[16 * block + row % 4 * 4 + column % 4] =
                        (byte) Math.round(elements[row * columns + column] * perUnit);
            }
        }
        return new QuantizedMatrix(allocator.bytesOf(bytes), allocator.floatsOf(scales), shape);
    }

    static Shape blocks(Shape shape) {
        return new Shape(Math.ceilDiv(shape.rows(), 4), Math.ceilDiv(shape.columns(), 4));
    }
}

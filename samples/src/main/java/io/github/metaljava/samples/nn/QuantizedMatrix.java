package io.github.metaljava.samples.nn;

import io.github.metaljava.Allocator;
import io.github.metaljava.DeviceBuffer.OfByte;
import io.github.metaljava.DeviceBuffer.OfFloat;

/**
 * A matrix in a quarter of the memory. Each element is a signed byte times its row's scale.
 *
 * @param bytes the rows, each padded to a multiple of 4 bytes. A slice must start at such a multiple too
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
        int pitch = 4 * quadsPerRow(shape);
        byte[] bytes = new byte[Sizes.product("number of padded elements", shape.rows(), pitch)];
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
                bytes[row * pitch + column] = (byte) Math.round(elements[row * columns + column] * perUnit);
            }
        }
        return new QuantizedMatrix(allocator.bytesOf(bytes), allocator.floatsOf(scales), shape);
    }

    static int quadsPerRow(Shape shape) {
        return Math.ceilDiv(shape.columns(), 4);
    }
}

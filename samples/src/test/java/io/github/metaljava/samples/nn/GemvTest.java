package io.github.metaljava.samples.nn;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.DeviceBuffer.OfFloat;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GemvTest extends KernelFixture {
    private static final List<Shape> SHAPES = List.of(
            new Shape(1, 1),
            new Shape(2, 2),
            new Shape(3, 7),
            new Shape(4, 128),
            new Shape(13, 129),
            new Shape(6, 1030),
            new Shape(5, 17_003));

    @ParameterizedTest
    @EnumSource
    void floatsMatchTheDefinition(Form form) {
        Gemv gemv = new Gemv(compiler(form));
        for (Shape shape : SHAPES) {
            float[] matrix = randomFloats(shape.rows() * shape.columns(), -1, 1);
            float[] x = randomFloats(shape.columns(), -1, 1);
            float[] before = randomFloats(shape.rows(), -1, 1);
            OfFloat product = poisoned(shape.rows());
            OfFloat sum = buffer(before);

            run(batch -> {
                gemv.multiply(batch, buffer(matrix), buffer(x), product, shape);
                gemv.multiplyAdd(batch, buffer(matrix), buffer(x), sum, shape);
            });

            assertProduct(i -> matrix[i], x, new float[shape.rows()], product);
            assertProduct(i -> matrix[i], x, before, sum);
        }
        assertTooShort(
                "matrix", batch -> gemv.multiply(batch, buffer(1, 2, 3), buffer(1, 2), poisoned(2), new Shape(2, 2)));
    }

    @ParameterizedTest
    @EnumSource
    void bytesMatchTheDefinitionWhateverThePaddingHolds(Form form) {
        QuantizedGemv gemv = new QuantizedGemv(compiler(form));
        for (Shape shape : SHAPES) {
            int columns = shape.columns();
            int pitch = (columns + 3) / 4 * 4;
            byte[] bytes = new byte[(shape.rows() + 3) / 4 * 4 * pitch];
            random.nextBytes(bytes);
            float[] scales = randomFloats(shape.rows(), 0.002f, 0.008f);
            QuantizedMatrix matrix = new QuantizedMatrix(device.bytesOf(bytes), buffer(scales), shape);
            float[] x = randomFloats(columns, -1, 1);
            float[] before = randomFloats(shape.rows(), -1, 1);
            OfFloat product = poisoned(shape.rows());
            OfFloat sum = buffer(before);

            run(batch -> {
                gemv.multiply(batch, matrix, buffer(x), product);
                gemv.multiplyAdd(batch, matrix, buffer(x), sum);
            });

            IntToDoubleFunction element = i -> {
                int row = i / columns;
                int column = i % columns;
                return bytes[row / 4 * 4 * pitch + column / 4 * 16 + row % 4 * 4 + column % 4] * (double) scales[row];
            };
            assertProduct(element, x, new float[shape.rows()], product);
            assertProduct(element, x, before, sum);
        }
        QuantizedMatrix unpadded = new QuantizedMatrix(device.newBytes(16), buffer(1, 1), new Shape(2, 5));
        assertTooShort("matrix", batch -> gemv.multiply(batch, unpadded, buffer(1, 2, 3, 4, 5), poisoned(2)));
    }

    @Test
    void quantizingRoundsEachRowToItsOwnScale() {
        QuantizedMatrix matrix =
                QuantizedMatrix.of(device, new float[] {254, -101.2f, 0.9f, 0, 0, 0, 1, -2, 0.5f}, new Shape(3, 3));

        assertArrayEquals(
                new byte[] {127, -51, 0, 0, 0, 0, 0, 0, 64, -127, 32, 0, 0, 0, 0, 0},
                matrix.bytes().toArray());
        assertArrayEquals(new float[] {2, 0, 2f / 127}, matrix.scales().toArray());
        float[] corner = new float[25];
        corner[24] = 1;
        assertEquals(
                127, QuantizedMatrix.of(device, corner, new Shape(5, 5)).bytes().get(48));
        assertRefused("Row 1 holds", () -> QuantizedMatrix.of(device, new float[] {1, Float.NaN}, new Shape(2, 1)));
        assertRefused("3 elements", () -> QuantizedMatrix.of(device, new float[3], new Shape(2, 2)));
    }

    private static void assertProduct(IntToDoubleFunction matrix, float[] x, float[] addend, OfFloat actual) {
        double[] expected = new double[addend.length];
        Arrays.setAll(
                expected,
                row -> addend[row]
                        + IntStream.range(0, x.length)
                                .mapToDouble(i -> matrix.applyAsDouble(row * x.length + i) * x[i])
                                .sum());
        assertClose(expected, actual.toArray(), 5e-7 * Math.sqrt(x.length), 0, x.length + " columns");
    }
}

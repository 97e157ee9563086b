package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.Command.Matrix;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.StorageMode;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProductsTest extends BackendFixture {
    @Test
    void aBatchWithOffsetsStridesAndATransposeIsMultipliedBetweenEncoders() throws Exception {
        // Two 2 x 1 matrices with padded rows, each times a 1 x 2 matrix that is stored as its transpose.
        Matrix left = new Matrix(from(floats(9, 1, 9, 2, 9, 3, 9, 4), 4), Scalar.FLOAT, 2, 1, 8, 16, false);
        Matrix right = new Matrix(from(floats(5, 6, 9, 7, 8), 0), Scalar.FLOAT, 2, 1, 4, 12, true);
        BackendBuffer y = floats(new float[8]);
        Matrix result = new Matrix(from(y, 0), Scalar.FLOAT, 2, 2, 8, 16, false);
        List<Command> addOne = encoder(saxpy(pipeline(SAXPY), 1, floats(1, 1, 1, 1, 1, 1, 1, 1), y));
        submit(addOne, List.of(new Command.Multiply(left, right, result, 2, 2, 100)), addOne);
        assertArrayEquals(new float[] {111, 113, 121, 125, 143, 149, 157, 165}, read(y));
    }

    @Test
    void aTransposedLeftMatrixOfHalvesGivesItsRowsToTheSum() throws BackendFailure {
        Matrix left = new Matrix(from(halves(1, 2, 3), 0), Scalar.HALF, 3, 1, 2, 6, true);
        Matrix right = new Matrix(from(halves(4, 5, 6), 0), Scalar.HALF, 3, 1, 2, 6, false);
        BackendBuffer sum = floats(0);
        Matrix result = new Matrix(from(sum, 0), Scalar.FLOAT, 1, 1, 4, 4, false);
        submit(List.of(new Command.Multiply(left, right, result, 1, 1, 0)));
        assertArrayEquals(new float[] {32}, read(sum));
    }

    /** The rows lie far apart, so that few pages of the buffer are touched. */
    @ParameterizedTest
    @CsvSource({"left, false", "left, true", "right, false", "right, true", "result, false"})
    void anOperandAboveFourGibibytesIsMultipliedInBlocks(String role, boolean transposed) throws BackendFailure {
        long stride = 3L << 29;
        BackendBuffer wide = own(device().newBuffer(3 * stride, StorageMode.SHARED));
        float[] values = {1, 2, 3, 4, 5, 6, 7, 8, 9};
        for (int row = 0; row < 3; row++) {
            MemorySegment.copy(values, 3 * row, wide.contents(), ValueLayout.JAVA_FLOAT, row * stride, 3);
        }
        Matrix large = new Matrix(from(wide, 0), Scalar.FLOAT, 3, 3, stride, 3 * stride, transposed);
        Matrix ones = square(1, 1, 1, 0, 1, 1, 0, 0, 1);
        Matrix result = role.equals("result") ? large : square(values);
        submit(List.of(new Command.Multiply(
                role.equals("left") ? large : ones, role.equals("right") ? large : ones, result, 1, 1, 100)));

        float[] expected = switch (role) {
            case "left" ->
                transposed
                        ? new float[] {101, 205, 312, 402, 507, 615, 703, 809, 918}
                        : new float[] {101, 203, 306, 404, 509, 615, 707, 815, 924};
            case "right" ->
                transposed
                        ? new float[] {106, 215, 324, 405, 511, 617, 703, 806, 909}
                        : new float[] {112, 215, 318, 411, 513, 615, 707, 808, 909};
            default -> new float[] {101, 202, 303, 400, 501, 602, 700, 800, 901};
        };
        MemorySegment memory = ((BackendBuffer) result.bytes().buffer()).contents();
        float[] actual = new float[9];
        for (int row = 0; row < 3; row++) {
            MemorySegment.copy(memory, ValueLayout.JAVA_FLOAT, row * result.rowBytes(), actual, 3 * row, 3);
        }
        assertArrayEquals(expected, actual);
    }

    private Matrix square(float... values) throws BackendFailure {
        return new Matrix(from(floats(values), 0), Scalar.FLOAT, 3, 3, 12, 36, false);
    }

    private BackendBuffer halves(float... values) throws BackendFailure {
        BackendBuffer buffer = own(device().newBuffer(2L * values.length, StorageMode.SHARED));
        for (int i = 0; i < values.length; i++) {
            buffer.contents().setAtIndex(ValueLayout.JAVA_SHORT, i, Float.floatToFloat16(values[i]));
        }
        return buffer;
    }
}

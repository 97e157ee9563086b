package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.Command.Matrix;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.StorageMode;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The elements are small multiples of a quarter, so every float sum is exact in any order. */
@Tag("slow")
class MultiplyTest extends Rig {
    private static final int[] SIDES = {1, 2, 5, 6, 7, 15, 16, 17, 33, 53};

    private final Random random = new Random(3);

    @ParameterizedTest
    @CsvSource({"FLOAT, FLOAT, FLOAT", "HALF, HALF, HALF", "HALF, HALF, FLOAT", "FLOAT, HALF, FLOAT"})
    void productsOfAnyLayoutMatchJavaAndTouchNothingElse(Scalar leftType, Scalar rightType, Scalar resultType)
            throws Exception {
        for (int round = 0; round < 200; round++) {
            int rows = side();
            int columns = side();
            int inner = side();
            int batch = 1 + random.nextInt(3);
            double beta = random.nextInt(3) - 1.0;
            Command.Multiply product = new Command.Multiply(
                    filled(operand(leftType, rows, inner, batch, (round & 1) != 0), batch),
                    filled(operand(rightType, inner, columns, batch, (round & 2) != 0), batch),
                    filled(operand(resultType, rows, columns, batch, false), beta == 0 ? 0 : batch),
                    batch,
                    random.nextBoolean() ? 1 : -0.5,
                    beta);
            byte[] expected = expected(product, inner);

            run(List.of(product));

            assertArrayEquals(expected, memory(product.result()).toArray(JAVA_BYTE), product.toString());
        }
    }

    @Test
    void halvesAreSummedAsFloats() throws Exception {
        int count = 40_000;
        short[] ones = new short[count];
        Arrays.fill(ones, Float.floatToFloat16(1));
        BackendBuffer input = buffer(MemorySegment.ofArray(ones));
        Matrix row = new Matrix(whole(input), Scalar.HALF, 1, count, 2L * count, 2L * count, false);
        Matrix column = new Matrix(whole(input), Scalar.HALF, count, 1, 2, 2L * count, false);
        Matrix sum = new Matrix(new Command.Range(words(1), 0, 2), Scalar.HALF, 1, 1, 2, 2, false);

        run(List.of(new Command.Multiply(row, column, sum, 1, 1, 0)));

        assertEquals(count, get(sum, 0, 0, 0));
    }

    private int side() {
        return SIDES[random.nextInt(SIDES.length)];
    }

    /** Makes matrices with random padding, in a buffer of NaNs that ends with their last element. */
    private Matrix operand(Scalar scalar, int height, int width, int batch, boolean transposed) throws BackendFailure {
        long size = scalar.byteSize();
        int rows = transposed ? width : height;
        int columns = transposed ? height : width;
        long offset = size * random.nextInt(4);
        long rowBytes = size * (columns + random.nextInt(3));
        long matrixBytes = rowBytes * (rows + random.nextInt(2));
        long end = offset + (batch - 1) * matrixBytes + (rows - 1) * rowBytes + columns * size;
        BackendBuffer buffer = own(device.newBuffer(end, StorageMode.SHARED));
        buffer.contents().fill((byte) -1);
        return new Matrix(
                new Command.Range(buffer, offset, end - offset),
                scalar,
                rows,
                columns,
                rowBytes,
                matrixBytes,
                transposed);
    }

    private Matrix filled(Matrix operand, int matrices) {
        for (int matrix = 0; matrix < matrices; matrix++) {
            for (int row = 0; row < operand.rows(); row++) {
                for (int column = 0; column < operand.columns(); column++) {
                    float value = (2 * random.nextInt(16) - 15) / 4f;
                    set(memory(operand), operand, place(operand, matrix, row, column), value);
                }
            }
        }
        return operand;
    }

    private static byte[] expected(Command.Multiply product, int inner) {
        Matrix result = product.result();
        byte[] bytes = memory(result).toArray(JAVA_BYTE);
        for (int matrix = 0; matrix < product.batch(); matrix++) {
            for (int row = 0; row < result.rows(); row++) {
                for (int column = 0; column < result.columns(); column++) {
                    double sum = 0;
                    for (int k = 0; k < inner; k++) {
                        sum += get(product.left(), matrix, row, k) * get(product.right(), matrix, k, column);
                    }
                    double value = product.alpha() * sum;
                    if (product.beta() != 0) {
                        value += product.beta() * get(result, matrix, row, column);
                    }
                    set(MemorySegment.ofArray(bytes), result, place(result, matrix, row, column), (float) value);
                }
            }
        }
        return bytes;
    }

    private static MemorySegment memory(Matrix operand) {
        return ((BackendBuffer) operand.bytes().buffer()).contents();
    }

    private static long place(Matrix operand, int matrix, int row, long column) {
        return operand.bytes().offset()
                + matrix * operand.matrixBytes()
                + row * operand.rowBytes()
                + column * operand.scalar().byteSize();
    }

    /** Reads an element of the matrix as it is after any transposing. */
    private static double get(Matrix operand, int matrix, int row, int column) {
        long at = operand.transposed() ? place(operand, matrix, column, row) : place(operand, matrix, row, column);
        MemorySegment memory = memory(operand);
        return operand.scalar() == Scalar.HALF
                ? Float.float16ToFloat(memory.get(JAVA_SHORT, at))
                : memory.get(JAVA_FLOAT, at);
    }

    private static void set(MemorySegment memory, Matrix operand, long at, float value) {
        if (operand.scalar() == Scalar.HALF) {
            memory.set(JAVA_SHORT_UNALIGNED, at, Float.floatToFloat16(value));
        } else {
            memory.set(JAVA_FLOAT_UNALIGNED, at, value);
        }
    }
}

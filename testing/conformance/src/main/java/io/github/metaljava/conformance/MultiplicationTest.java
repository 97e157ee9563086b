package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.BASICS;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.Allocator;
import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.MatrixView;
import io.github.metaljava.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Matrix products, against sums in double precision. */
@ExtendWith(FreshDevice.class)
@Needs(Capability.MATRIX_MULTIPLICATION)
final class MultiplicationTest {
    private final Random random = new Random(11);

    /** How matrices lie in their buffer: what comes before the first, and the gaps behind each row and each matrix. */
    private record Spacing(int lead, int extraColumns, int extraRows) {
        static final Spacing TIGHT = new Spacing(0, 0, 0);
    }

    /** A batch of matrices in a buffer. Their elements are quarters from -1 to 1, so that even sums of halves are exact. */
    private final class Operand {
        final int rows;
        final int columns;
        final int count;
        final boolean transposed;
        final Spacing spacing;
        final float[] memory;

        Operand(int height, int width, int count, boolean transposed, Spacing spacing) {
            this.rows = transposed ? width : height;
            this.columns = transposed ? height : width;
            this.count = count;
            this.transposed = transposed;
            this.spacing = spacing;
            int rowStride = columns + spacing.extraColumns();
            // The buffer ends with the last element.
            memory = new float
                    [spacing.lead() + ((count - 1) * (rows + spacing.extraRows()) + rows - 1) * rowStride + columns];
            for (int i = 0; i < memory.length; i++) {
                memory[i] = random.nextInt(-4, 5) / 4f;
            }
        }

        int index(int matrix, int row, int column) {
            int storedRow = matrix * (rows + spacing.extraRows()) + (transposed ? column : row);
            return spacing.lead() + storedRow * (columns + spacing.extraColumns()) + (transposed ? row : column);
        }

        DeviceBuffer upload(Allocator allocator, char type) {
            return type == 'h' ? allocator.halvesOf(memory) : allocator.floatsOf(memory);
        }

        MatrixView view(DeviceBuffer buffer) {
            long rowStride = (long) columns + spacing.extraColumns();
            MatrixView view = MatrixView.of(
                            buffer.slice(spacing.lead(), buffer.count() - spacing.lead()), rows, columns)
                    .withRowStride(rowStride);
            view = spacing.extraRows() == 0
                    ? view.withBatch(count)
                    : view.withBatch(count, rowStride * (rows + spacing.extraRows()));
            return transposed ? view.transposed() : view;
        }
    }

    private Operand plain(int height, int width) {
        return new Operand(height, width, 1, false, Spacing.TIGHT);
    }

    /** Returns all of the result's buffer, whose gaps must stay as they were. */
    private static float[] expected(double alpha, Operand a, Operand b, double beta, Operand c) {
        float[] memory = c.memory.clone();
        int depth = a.transposed ? a.rows : a.columns;
        for (int matrix = 0; matrix < c.count; matrix++) {
            for (int row = 0; row < c.rows; row++) {
                for (int column = 0; column < c.columns; column++) {
                    double sum = 0;
                    for (int k = 0; k < depth; k++) {
                        sum += (double) a.memory[a.index(matrix, row, k)] * b.memory[b.index(matrix, k, column)];
                    }
                    int at = c.index(matrix, row, column);
                    memory[at] = (float) (alpha * sum + (beta == 0 ? 0 : beta * memory[at]));
                }
            }
        }
        return memory;
    }

    /** The types are one letter for each operand: f for float, h for half. */
    private static void check(
            Device device, Storage storage, String types, double alpha, Operand a, Operand b, double beta, Operand c) {
        Allocator allocator = device.allocator(storage);
        MatrixView left = a.view(a.upload(allocator, types.charAt(0)));
        MatrixView right = b.view(b.upload(allocator, types.charAt(1)));
        DeviceBuffer result = c.upload(allocator, types.charAt(2));
        Encoders.runCommands(device, commands -> commands.multiply(alpha, left, right, beta, c.view(result)));
        float[] actual = types.charAt(2) == 'h'
                ? result.asHalves().toArray()
                : result.asFloats().toArray();
        assertArrayEquals(expected(alpha, a, b, beta, c), actual, 2e-5f);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 1", "1, 37, 1", "5, 1, 7", "16, 16, 16", "17, 33, 15", "70, 9, 131"})
    void anyShapeIsMultiplied(int m, int k, int n, Device device) {
        check(device, Storage.SHARED, "fff", 1, plain(m, k), plain(k, n), 0, plain(m, n));
    }

    @ParameterizedTest
    @ValueSource(strings = {"fff", "hhh", "hhf", "fhf"})
    void eachMixOfTypesTakesTransposesStridesBatchesAndFactors(String types, Device device) {
        for (int transposes = 0; transposes < 4; transposes++) {
            Operand a = new Operand(5, 19, 3, transposes % 2 == 1, new Spacing(8, 3, 0));
            Operand b = new Operand(19, 7, 3, transposes / 2 == 1, new Spacing(0, 0, 2));
            check(device, Storage.SHARED, types, 1.5, a, b, -0.5, new Operand(5, 7, 3, false, new Spacing(3, 2, 1)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"fff", "hhh", "hhf", "fhf"})
    void theLastRowNeedsNoPadding(String types, Device device) {
        Spacing padded = new Spacing(0, 5, 0);
        for (int transposes = 0; transposes < 4; transposes++) {
            Operand a = new Operand(4, 3, 1, transposes % 2 == 1, padded);
            Operand b = new Operand(3, 5, 1, transposes / 2 == 1, padded);
            check(device, Storage.SHARED, types, 1.5, a, b, -0.5, new Operand(4, 5, 1, false, padded));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"fff", "hhh", "hhf", "fhf"})
    void aMatrixWithAlignedRowsMayStartAtAnyElement(String types, Device device) {
        for (int lead = 1; lead <= 8; lead++) {
            Operand b = new Operand(4, 24, 1, false, new Spacing(lead, 8, 0));
            check(device, Storage.SHARED, types, 1, plain(3, 4), b, 0, plain(3, 24));
        }
    }

    @ParameterizedTest
    @MethodSource("io.github.metaljava.conformance.StorageTest#storages")
    void floatsOfAnyStorageKeepTheirPrecision(Storage storage, Device device) {
        Operand a = plain(9, 20);
        Operand b = plain(20, 6);
        for (float[] memory : List.of(a.memory, b.memory)) {
            IntStream.range(0, memory.length).forEach(i -> memory[i] = random.nextFloat(-1, 1));
        }
        check(device, storage, "fff", 0.3, a, b, 0.7, plain(9, 6));
    }

    @Test
    void withABetaOfZeroTheResultIsNotRead(Device device) {
        Operand c = plain(3, 4);
        Arrays.fill(c.memory, Float.NaN);
        check(device, Storage.SHARED, "fff", 2, plain(3, 5), plain(5, 4), 0, c);
    }

    @Test
    void aProductTakesItsPlaceAmongTheKernelsOfABatch(Device device) {
        ComputePipeline saxpy = BASICS.pipeline(device, "saxpy");
        DeviceBuffer.OfFloat ones = device.floatsOf(1, 1, 1, 1);
        DeviceBuffer.OfFloat square = device.newFloats(4);
        try (Batch batch = device.newBatch()) {
            try (DeviceBuffer.OfFloat a = device.floatsOf(0, 1, 2, 3)) {
                batch.dispatch(saxpy, Grid.threads(4), ones, a, 1f);
                batch.multiply(MatrixView.of(a, 2, 2), MatrixView.of(a, 2, 2), MatrixView.of(square, 2, 2));
            }
            batch.dispatch(saxpy, Grid.threads(4), ones, square, 100f);
            batch.commit();
        }
        assertArrayEquals(new float[] {107, 110, 115, 122}, square.toArray());
    }

    @Test
    void wrongShapesTypesAndStridesAreRefusedAndLeaveTheBatchUsable(Device device) {
        MatrixView a = MatrixView.of(device.floatsOf(1, 2, 3, 4, 5, 6), 2, 3);
        MatrixView b = a.transposed();
        DeviceBuffer.OfFloat result = device.newFloats(4);
        MatrixView c = MatrixView.of(result, 2, 2);
        try (Batch batch = device.newBatch()) {
            assertRefused("matmul-exceeds-matrix", () -> batch.multiply(a, a, c));
            assertRefused("matrix-stride-invalid", () -> batch.multiply(a.withRowStride(2), b, c));
            assertRefused("matrix-buffer-too-small", () -> batch.multiply(a.withRowStride(4), b, c));
            assertRefused(
                    "matmul-input-type-unsupported",
                    () -> batch.multiply(MatrixView.of(device.newInts(6), 2, 3), b, c));
            assertRefused(
                    "matmul-mixed-input-types", () -> batch.multiply(a, b, MatrixView.of(device.newHalves(4), 2, 2)));
            assertRefused("matmul-result-overlaps", () -> batch.multiply(c, c, c));
            batch.multiply(a, b, c);
            batch.commit();
        }
        assertArrayEquals(new float[] {14, 32, 32, 77}, result.toArray());
    }
}

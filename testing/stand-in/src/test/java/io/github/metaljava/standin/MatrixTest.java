package io.github.metaljava.standin;

import static io.github.metaljava.standin.Messages.classNamed;
import static io.github.metaljava.standin.Messages.send;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.junit.jupiter.api.Test;

class MatrixTest extends OnStandIn {
    private static final long FLOAT = 0x10000020;
    private static final long HALF = 0x10000010;
    private static final long BFLOAT = 0x90000010L;

    private long matrix(long buffer, long offset, long rows, long columns, long rowBytes, long type) {
        long descriptor = send(
                classNamed("MPSMatrixDescriptor"),
                "matrixDescriptorWithRows:columns:rowBytes:dataType:",
                rows,
                columns,
                rowBytes,
                type);
        return described(buffer, offset, descriptor);
    }

    private long described(long buffer, long offset, long descriptor) {
        return own(send(
                send(classNamed("MPSMatrix"), "alloc"),
                "initWithBuffer:offset:descriptor:",
                buffer,
                offset,
                descriptor));
    }

    private long matrix(long rows, long columns, long type) {
        return matrix(buffer(4 * rows * columns), 0, rows, columns, 4 * columns, type);
    }

    private long floats(float... values) {
        long buffer = buffer(4L * values.length);
        memory(buffer).copyFrom(MemorySegment.ofArray(values));
        return buffer;
    }

    /** It computes twice the product plus ten times the old result. */
    private long multiplication(int transposesRight, long rows, long columns, long interior) {
        String selector =
                "initWithDevice:transposeLeft:transposeRight:resultRows:resultColumns:interiorColumns:alpha:beta:";
        long blank = send(classNamed("MPSMatrixMultiplication"), "alloc");
        return own(send(blank, selector, device, (byte) 0, (byte) transposesRight, rows, columns, interior, 2.0, 10.0));
    }

    private static long multiply(long kernel, long commands, long left, long right, long result) {
        send(kernel, "encodeToCommandBuffer:leftMatrix:rightMatrix:resultMatrix:", commands, left, right, result);
        return commands;
    }

    private void multiplyOfTypes(long left, long right, long result) {
        multiply(multiplication(0, 1, 1, 1), commands(), matrix(1, 1, left), matrix(1, 1, right), matrix(1, 1, result));
    }

    @Test
    void aProductFollowsOffsetsStridesTransposesAndFactors() {
        long left = matrix(floats(99, 1, 2, 99, 3, 4), 4, 2, 2, 12, FLOAT);
        long right = matrix(floats(5, 6), 0, 1, 2, 8, FLOAT);
        long result = floats(1, 2);
        finish(multiply(multiplication(1, 2, 1, 2), commands(), left, right, matrix(result, 0, 2, 1, 4, FLOAT)));
        assertArrayEquals(new float[] {2 * 17 + 10, 2 * 39 + 20}, memory(result).toArray(ValueLayout.JAVA_FLOAT));
    }

    @Test
    void aBatchIsAllOfTheResultsMatrices() {
        String selector = "matrixDescriptorWithRows:columns:matrices:rowBytes:matrixBytes:dataType:";
        long pair = send(classNamed("MPSMatrixDescriptor"), selector, 1, 1, 2, 4, 8, FLOAT);
        long input = described(floats(3, 99, 4), 0, pair);
        long result = floats(0, 99, 0);
        finish(multiply(multiplication(0, 1, 1, 1), commands(), input, input, described(result, 0, pair)));
        assertArrayEquals(new float[] {18, 99, 32}, memory(result).toArray(ValueLayout.JAVA_FLOAT));
    }

    @Test
    void aMatrixFitsItsStridesAndItsBuffer() {
        long buffer = buffer(32);
        assertBoundary(
                "matrix-stride-invalid",
                () -> matrix(buffer, 0, 2, 3, 8, FLOAT),
                () -> matrix(buffer, 0, 2, 3, 12, FLOAT));
        assertBoundary(
                "matrix-stride-invalid",
                () -> matrix(buffer, 0, 2, 3, 14, FLOAT),
                () -> matrix(buffer, 0, 2, 3, 14, HALF));
        assertBoundary(
                "matrix-buffer-too-small",
                () -> matrix(buffer, 8, 2, 3, 16, FLOAT),
                () -> matrix(buffer, 4, 2, 3, 16, FLOAT));
        assertBoundary(
                "matrix-offset-misaligned",
                () -> matrix(buffer, 2, 1, 1, 4, FLOAT),
                () -> matrix(buffer, 2, 1, 1, 4, HALF));
        assertBoundary(
                "matrix-empty", () -> matrix(buffer, 0, 0, 1, 4, FLOAT), () -> matrix(buffer, 0, 1, 1, 4, FLOAT));
        assertBoundary("matrix-empty", () -> multiplication(0, 1, 1, 0), () -> multiplication(0, 1, 1, 1));
    }

    @Test
    void theMatricesHoldTheProductAndTheResultIsApart() {
        long kernel = multiplication(0, 3, 3, 3);
        long square = matrix(3, 3, FLOAT);
        long larger = matrix(4, 4, FLOAT);
        assertViolates(
                "matmul-exceeds-matrix", () -> multiply(kernel, commands(), matrix(2, 3, FLOAT), square, larger));
        assertViolates(
                "matmul-exceeds-matrix", () -> multiply(kernel, commands(), square, square, matrix(3, 2, FLOAT)));
        assertViolates("matmul-result-overlaps-input", () -> multiply(kernel, commands(), larger, square, square));
        assertLegal(() -> multiply(kernel, commands(), square, square, larger));
        long commands = commands();
        assertViolates(
                "second-encoder-while-open",
                () -> blit(commands, _ -> multiply(kernel, commands, square, square, larger)));
    }

    @Test
    void onlySomeTypesMultiply() {
        assertViolates("matmul-input-type-unsupported", () -> multiplyOfTypes(BFLOAT, BFLOAT, FLOAT));
        assertLegal(() -> multiplyOfTypes(HALF, HALF, FLOAT));
        assertViolates("matmul-mixed-input-types", () -> multiplyOfTypes(HALF, FLOAT, FLOAT));
        assertLegal(() -> multiplyOfTypes(FLOAT, HALF, FLOAT));
    }

    private void multiplyByRows(long bufferBytes, long offset, long columns, long rowBytes) {
        multiply(
                multiplication(0, 1, columns, 4),
                commands(),
                matrix(1, 4, FLOAT),
                matrix(buffer(bufferBytes), offset, 4, columns, rowBytes, FLOAT),
                matrix(1, columns, FLOAT));
    }

    @Test
    void anOperandBecomesAnArrayWithItsLastRowPadded() {
        assertViolates("ndarray-buffer-too-small", () -> multiplyByRows(124, 0, 3, 32));
        assertLegal(() -> multiplyByRows(128, 20, 3, 32));
        assertViolates("ndarray-too-large", () -> multiplyByRows(5L << 30, 0, 3, (1 << 30) + 4));
        assertLegal(() -> multiplyByRows(5L << 30, 0, 3, 1 << 30));
    }

    @Test
    void aRightOperandWithAlignedRowsBecomesATexture() {
        assertViolates("matmul-linear-texture-invalid", () -> multiplyByRows(512, 8, 4, 64));
        assertViolates("matmul-linear-texture-invalid", () -> multiplyByRows(268, 16, 4, 64));
        assertLegal(() -> multiplyByRows(272, 16, 4, 64));
        assertLegal(() -> multiplyByRows(512, 8, 3, 64));
        assertLegal(() -> multiplyByRows(512, 8, 4, 32));
    }

    /** Only the result is large, and as nothing is committed its pages are never touched. */
    private void multiplyTall(long rows) {
        inPool(() -> multiply(
                multiplication(0, rows, 1 << 14, 1),
                commands(),
                matrix(rows, 1, FLOAT),
                matrix(1, 1 << 14, FLOAT),
                matrix(rows, 1 << 14, FLOAT)));
    }

    @Test
    void aProductNearTwoGibibytesIsReportedOnTheFirstAppleSiliconGpus() {
        assertViolates("matmul-offset-overflow", () -> multiplyTall((1 << 15) - 2));
        assertLegal(() -> multiplyTall((1 << 15) - 3));
    }

    @Test
    void theParavirtualGpuHasNoPerformanceShaders() {
        switchTo(Profile.paravirtual());
        assertViolates("mps-unsupported", () -> assertEquals(0, multiplication(0, 1, 1, 1)));
    }
}

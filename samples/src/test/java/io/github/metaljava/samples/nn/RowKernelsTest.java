package io.github.metaljava.samples.nn;

import static io.github.metaljava.samples.Accuracy.EXP;
import static io.github.metaljava.samples.Accuracy.ROUNDING;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.DeviceFeature;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowKernelsTest extends KernelFixture {
    /** Around a SIMD group, around what one keeps in registers, and beyond what the largest group keeps. */
    private static final List<Shape> SHAPES = List.of(
            new Shape(1, 1),
            new Shape(7, 10),
            new Shape(3, 33),
            new Shape(2, 512),
            new Shape(3, 513),
            new Shape(2, 4096),
            new Shape(2, 19_001));

    @ParameterizedTest
    @EnumSource
    void softmaxMatchesItsDefinition(Form form) {
        Softmax softmax = new Softmax(compiler(form));
        for (Shape shape : SHAPES) {
            float[] x = randomFloats(shape.rows() * shape.columns(), -8, 8);
            OfFloat y = poisoned(x.length);

            run(batch -> softmax.apply(batch, buffer(x), y, shape));

            double[] expected = byRow(x, shape, row -> {
                double sum = Arrays.stream(row).map(Math::exp).sum();
                return column -> Math.exp(row[column]) / sum;
            });
            // A difference of up to 16 is rounded before each exp, above and below the line. No term of the sum passes
            // through more additions than a thread of a group of 256 makes, and the 8 that join the threads.
            int additions = Math.max(16, Math.ceilDiv(shape.columns(), 256)) + 8;
            assertClose(expected, y.toArray(), 0, 2 * (8 * ROUNDING + EXP) + (additions + 2) * ROUNDING, shape);
        }

        float lowest = -Float.MAX_VALUE;
        OfFloat extreme = buffer(0, 1000, 1000, -1000, -1000, Float.NEGATIVE_INFINITY, lowest, lowest, lowest);
        OfFloat y = poisoned(9);
        run(batch -> softmax.apply(batch, extreme, y, new Shape(3, 3)));
        assertArrayEquals(new float[] {0, 0.5f, 0.5f, 0.5f, 0.5f, 0, 1 / 3f, 1 / 3f, 1 / 3f}, y.toArray(), 1e-6f);

        // The largest element lies in the part that no thread keeps.
        float[] peaked = new float[19_001];
        peaked[19_000] = 500;
        OfFloat probabilities = poisoned(peaked.length);
        run(batch -> softmax.apply(batch, buffer(peaked), probabilities, new Shape(1, peaked.length)));
        assertEquals(1, probabilities.get(19_000), 1e-6f);

        assertTooShort("output", batch -> softmax.apply(batch, extreme, poisoned(8), new Shape(3, 3)));
    }

    @ParameterizedTest
    @EnumSource
    void rmsNormMatchesItsDefinition(Form form) {
        RmsNorm norm = new RmsNorm(compiler(form));
        for (Shape shape : SHAPES) {
            float[] x = randomFloats(shape.rows() * shape.columns(), -1, 2);
            float[] weights = randomFloats(shape.columns(), -2, 2);
            OfFloat y = poisoned(x.length);

            run(batch -> norm.apply(batch, buffer(x), buffer(weights), y, shape, 0.125f));

            double[] expected = byRow(x, shape, row -> {
                double root = Math.sqrt(Arrays.stream(row).map(v -> v * v).sum() / row.length + 0.125);
                return column -> row[column] / root * weights[column];
            });
            assertClose(expected, y.toArray(), 0, 2e-6, shape);
        }
        assertTooShort("weights", batch -> norm.apply(batch, buffer(1, 2), buffer(1), poisoned(2), new Shape(1, 2), 0));
    }

    @ParameterizedTest
    @EnumSource
    void layerNormMatchesItsDefinitionFarFromZeroToo(Form form) {
        LayerNorm norm = new LayerNorm(compiler(form));
        for (Shape shape : SHAPES) {
            for (float centre : new float[] {0, 1000}) {
                float[] x = randomFloats(shape.rows() * shape.columns(), centre - 2, centre + 2);
                float[] weights = randomFloats(shape.columns(), -2, 2);
                float[] biases = randomFloats(shape.columns(), -1, 1);
                OfFloat y = poisoned(x.length);

                run(batch -> norm.apply(batch, buffer(x), buffer(weights), buffer(biases), y, shape, 0.125f));

                double[] expected = byRow(x, shape, row -> {
                    double mean = Arrays.stream(row).sum() / row.length;
                    double variance =
                            Arrays.stream(row).map(v -> (v - mean) * (v - mean)).sum() / row.length;
                    return column ->
                            (row[column] - mean) / Math.sqrt(variance + 0.125) * weights[column] + biases[column];
                });
                assertClose(expected, y.toArray(), 2e-6 + centre * 1e-6, 0, shape);
            }
        }
    }

    @Test
    void aGpuWithSimdReductionsButNoMatricesReducesThroughMemory() {
        CompileOptions options = CompileOptions.defaults();
        KernelCompiler amd = new KernelCompiler(device, options, DeviceFeature.SIMD_REDUCTIONS::equals);
        assertEquals(0, RowGroups.macros(amd).get("SIMD_REDUCTIONS"));
        assertEquals(
                1,
                RowGroups.macros(new KernelCompiler(device, options, _ -> true)).get("SIMD_REDUCTIONS"));
    }

    @Test
    void aShapeMustHaveElements() {
        assertRefused("'rows' must be at least 1, but is 0.", () -> new Shape(0, 3));
        assertRefused("'columns' must be at least 1, but is -1.", () -> new Shape(3, -1));
    }

    private static double[] byRow(float[] x, Shape shape, Function<double[], IntToDoubleFunction> definition) {
        int columns = shape.columns();
        return IntStream.range(0, shape.rows())
                .mapToObj(row -> IntStream.range(0, columns)
                        .mapToDouble(column -> x[row * columns + column])
                        .toArray())
                .flatMapToDouble(row -> IntStream.range(0, columns).mapToDouble(definition.apply(row)))
                .toArray();
    }
}

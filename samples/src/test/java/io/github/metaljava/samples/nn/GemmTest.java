package io.github.metaljava.samples.nn;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.DeviceBuffer.OfHalf;
import io.github.metaljava.DeviceFeature;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class GemmTest extends KernelFixture {
    /** Less than a tile, whole tiles, and a little more, in each direction. */
    private static final List<Product> PRODUCTS = List.of(
            new Product(1, 1, 1), new Product(64, 128, 32), new Product(131, 7, 67), new Product(5, 133, 9, 0.5f, -2));

    @ParameterizedTest
    @EnumSource
    void floatsMatchTheDefinition(Transposed transposed) {
        Gemm gemm = new Gemm(compiler(Form.BEST), transposed);
        for (Product product : PRODUCTS) {
            float[] a = randomFloats(product.rows() * product.depth(), -1, 1);
            float[] b = randomFloats(product.depth() * product.columns(), -1, 1);
            float[] before = before(product);
            OfFloat c = buffer(before);

            run(batch -> gemm.multiply(batch, buffer(a), buffer(b), c, product));

            assertClose(definition(a, b, before, product, transposed), c.toArray(), 1e-5, 0, product);
        }
        assertTooShort("b", batch -> gemm.multiply(batch, buffer(1, 2), buffer(1), poisoned(1), new Product(1, 1, 2)));
    }

    @ParameterizedTest
    @CsvSource({"BEST, A", "BEST, B", "PLAIN, NEITHER"})
    void halvesAreSummedAsFloatsAndRoundedOnce(Form form, Transposed transposed) {
        HalfGemm gemm = new HalfGemm(compiler(form), transposed);
        assertEquals(
                form == Form.BEST && device.info().supports(DeviceFeature.SIMDGROUP_MATRICES),
                gemm.usesSimdgroupMatrices());
        for (Product product : PRODUCTS) {
            OfHalf a = halves(randomFloats(product.rows() * product.depth(), -1, 1));
            OfHalf b = halves(randomFloats(product.depth() * product.columns(), -1, 1));
            OfHalf c = halves(before(product));
            double[] expected = definition(a.toArray(), b.toArray(), c.toArray(), product, transposed);

            run(batch -> gemm.multiply(batch, a, b, c, product));

            assertClose(expected, c.toArray(), 1e-5, 0x1p-11, product);
        }
    }

    private OfHalf halves(float[] values) {
        OfHalf slice = device.newHalves(values.length + 2).slice(2, values.length);
        slice.copyFrom(values);
        return slice;
    }

    private float[] before(Product product) {
        int count = product.rows() * product.columns();
        return product.beta() == 0 ? nans(count) : randomFloats(count, -1, 1);
    }

    private static double[] definition(float[] a, float[] b, float[] c, Product product, Transposed transposed) {
        boolean transposeA = transposed == Transposed.A || transposed == Transposed.BOTH;
        boolean transposeB = transposed == Transposed.B || transposed == Transposed.BOTH;
        double[] result = new double[c.length];
        for (int i = 0; i < c.length; i++) {
            int row = i / product.columns();
            int column = i % product.columns();
            double sum = 0;
            for (int k = 0; k < product.depth(); k++) {
                sum += (double) a[transposeA ? k * product.rows() + row : row * product.depth() + k]
                        * b[transposeB ? column * product.depth() + k : k * product.columns() + column];
            }
            result[i] = product.alpha() * sum + (product.beta() == 0 ? 0 : product.beta() * c[i]);
        }
        return result;
    }
}

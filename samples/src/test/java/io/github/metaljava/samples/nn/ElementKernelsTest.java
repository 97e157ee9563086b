package io.github.metaljava.samples.nn;

import static io.github.metaljava.samples.Accuracy.EXP;
import static io.github.metaljava.samples.Accuracy.ROUNDING;

import io.github.metaljava.DeviceBuffer.OfFloat;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ElementKernelsTest extends KernelFixture {
    @Test
    void swiGluMatchesItsDefinitionEvenWhereExpOverflows() {
        SwiGlu swiGlu = new SwiGlu(compiler(Form.BEST));
        float[] gate = randomFloats(1031, -10, 10);
        gate[0] = -1000;
        gate[1] = 1000;
        float[] up = randomFloats(gate.length, -2, 2);
        OfFloat output = poisoned(gate.length);

        run(batch -> swiGlu.apply(batch, buffer(gate), buffer(up), output));

        double[] expected = new double[gate.length];
        Arrays.setAll(expected, i -> gate[i] * (0.5 + 0.5 * Math.tanh(gate[i] / 2.0)) * up[i]);
        assertClose(expected, output.toArray(), 0, EXP + 3 * ROUNDING, "SwiGLU");
        assertTooShort("up", batch -> swiGlu.apply(batch, buffer(gate), buffer(1), output));
    }

    @Test
    void twentyStepsOfAdamMatchItsDefinition() {
        Adam adam = new Adam(compiler(Form.BEST));
        for (Adam.Settings s : List.of(new Adam.Settings(0.01), new Adam.Settings(0.02, 0.5, 0.9, 0.1, 0.3))) {
            float[] first = randomFloats(259, -1, 1);
            OfFloat parameters = buffer(first);
            Adam.Moments moments = Adam.Moments.zeros(device, first.length);
            double[] expected =
                    IntStream.range(0, first.length).mapToDouble(i -> first[i]).toArray();
            double[] m = new double[first.length];
            double[] v = new double[first.length];

            for (int t = 1; t <= 20; t++) {
                int step = t;
                float[] g = randomFloats(first.length, -1, 1);
                g[0] = 0;
                run(batch -> adam.step(batch, parameters, buffer(g), moments, s, step));
                for (int i = 0; i < g.length; i++) {
                    m[i] = s.beta1() * m[i] + (1 - s.beta1()) * g[i];
                    v[i] = s.beta2() * v[i] + (1 - s.beta2()) * g[i] * g[i];
                    double direction = m[i]
                            / (1 - Math.pow(s.beta1(), t))
                            / (Math.sqrt(v[i] / (1 - Math.pow(s.beta2(), t))) + s.epsilon());
                    expected[i] -= s.rate() * (direction + s.weightDecay() * expected[i]);
                }
            }

            assertClose(expected, parameters.toArray(), 1e-6, 0, s);
            assertClose(m, moments.means().toArray(), 1e-6, 0, s);
            assertClose(v, moments.squares().toArray(), 0, 2e-6, s);
            assertRefused("'step'", () -> run(batch -> adam.step(batch, parameters, parameters, moments, s, 0)));
        }
        assertRefused("beta", () -> new Adam.Settings(0.1, 0.9, 1, 1e-8, 0));
    }
}

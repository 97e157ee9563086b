package io.github.metaljava.samples.nn;

import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Int2;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class Conv2dTest extends KernelFixture {
    private static Int2 xy(int x, int y) {
        return new Int2(x, y);
    }

    @Test
    void matchesTheDefinition() {
        Conv2d conv = new Conv2d(compiler(Form.BEST));
        for (Convolution sizes : List.of(
                new Convolution(1, 1, 1, xy(1, 1), xy(1, 1)),
                new Convolution(2, 3, 5, xy(13, 9), xy(3, 3), xy(1, 1), xy(1, 1), xy(1, 1)),
                new Convolution(3, 2, 67, xy(11, 14), xy(2, 5), xy(3, 2), xy(4, 1), xy(2, 1)),
                new Convolution(1, 19, 2, xy(2, 7), xy(4, 2), xy(1, 1), xy(1, 0), xy(1, 3)))) {
            float[] input = randomFloats(sizes.images() * sizes.inputChannels() * area(sizes.input()), -1, 1);
            float[] filters =
                    randomFloats(sizes.outputChannels() * sizes.inputChannels() * area(sizes.filter()), -1, 1);
            float[] biases = randomFloats(sizes.outputChannels(), -1, 1);
            double[] expected = definition(input, filters, biases, sizes);
            OfFloat output = poisoned(expected.length);

            run(batch -> conv.apply(batch, buffer(input), buffer(filters), buffer(biases), output, sizes));

            assertClose(expected, output.toArray(), 1e-5, 0, sizes);
        }
        Convolution small = new Convolution(1, 1, 1, xy(2, 1), xy(1, 1));
        assertTooShort("output", batch -> conv.apply(batch, buffer(1, 2), buffer(1), buffer(0), poisoned(1), small));
    }

    @Test
    void sizesThatGiveNoOutputOrTooMuchAreRefused() {
        assertRefused(
                "spans 5 pixels, but the padded input has only 4", () -> new Convolution(1, 1, 1, xy(4, 9), xy(5, 1)));
        assertRefused("'stride'", () -> new Convolution(1, 1, 1, xy(4, 4), xy(1, 1), xy(1, 0), xy(0, 0), xy(1, 1)));
        assertRefused("output pixels", () -> new Convolution(4, 1, 1, xy(1 << 15, 1 << 14), xy(1, 1)));
    }

    private static int area(Int2 size) {
        return size.x() * size.y();
    }

    /** Slides the filter for as long as it fits, and so finds the output's size for itself. */
    private static double[] definition(float[] input, float[] filters, float[] biases, Convolution s) {
        List<Double> result = new ArrayList<>();
        int lastTop = s.input().y()
                - 1
                + s.padding().y()
                - (s.filter().y() - 1) * s.dilation().y();
        int lastLeft = s.input().x()
                - 1
                + s.padding().x()
                - (s.filter().x() - 1) * s.dilation().x();
        for (int image = 0; image < s.images(); image++) {
            for (int filter = 0; filter < s.outputChannels(); filter++) {
                for (int top = -s.padding().y();
                        top <= lastTop;
                        top += s.stride().y()) {
                    for (int left = -s.padding().x();
                            left <= lastLeft;
                            left += s.stride().x()) {
                        result.add(biases[filter] + patch(input, filters, s, image, filter, xy(left, top)));
                    }
                }
            }
        }
        return result.stream().mapToDouble(Double::doubleValue).toArray();
    }

    private static double patch(float[] input, float[] filters, Convolution s, int image, int filter, Int2 corner) {
        double sum = 0;
        int weight = filter * s.inputChannels() * area(s.filter());
        for (int channel = 0; channel < s.inputChannels(); channel++) {
            int plane = (image * s.inputChannels() + channel) * area(s.input());
            for (int i = 0; i < s.filter().y(); i++) {
                for (int j = 0; j < s.filter().x(); j++, weight++) {
                    int y = corner.y() + i * s.dilation().y();
                    int x = corner.x() + j * s.dilation().x();
                    if (x >= 0 && y >= 0 && x < s.input().x() && y < s.input().y()) {
                        sum += (double) filters[weight]
                                * input[plane + y * s.input().x() + x];
                    }
                }
            }
        }
        return sum;
    }
}

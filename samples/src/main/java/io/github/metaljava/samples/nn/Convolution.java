package io.github.metaljava.samples.nn;

import io.github.metaljava.Int2;

/**
 * The sizes of a 2D convolution. In each pair, x runs along a row and y down a column.
 *
 * @param images how many the input holds
 * @param inputChannels the channels of each image
 * @param outputChannels the number of filters
 * @param input the size of an image
 * @param filter the size of a filter
 * @param stride how far the filter moves for each output pixel
 * @param padding how many zeros surround the image, on either side
 * @param dilation the distance between the filter's taps
 */
public record Convolution(
        int images,
        int inputChannels,
        int outputChannels,
        Int2 input,
        Int2 filter,
        Int2 stride,
        Int2 padding,
        Int2 dilation) {
    public Convolution {
        Sizes.atLeast(1, images, "images");
        Sizes.atLeast(1, inputChannels, "inputChannels");
        Sizes.atLeast(1, outputChannels, "outputChannels");
        int width = outputSide(input.x(), filter.x(), stride.x(), padding.x(), dilation.x());
        int height = outputSide(input.y(), filter.y(), stride.y(), padding.y(), dilation.y());
        Sizes.product("number of output pixels in all images", images, width, height);
        Sizes.product("number of weights in a filter", inputChannels, filter.x(), filter.y());
    }

    /** A convolution with a stride and dilation of 1, and no padding. */
    public Convolution(int images, int inputChannels, int outputChannels, Int2 input, Int2 filter) {
        this(images, inputChannels, outputChannels, input, filter, new Int2(1, 1), new Int2(0, 0), new Int2(1, 1));
    }

    /** Returns the size of each channel of the output. */
    public Int2 output() {
        return new Int2(
                outputSide(input.x(), filter.x(), stride.x(), padding.x(), dilation.x()),
                outputSide(input.y(), filter.y(), stride.y(), padding.y(), dilation.y()));
    }

    private static int outputSide(int input, int filter, int stride, int padding, int dilation) {
        Sizes.atLeast(1, input, "input");
        Sizes.atLeast(1, filter, "filter");
        Sizes.atLeast(1, stride, "stride");
        Sizes.atLeast(0, padding, "padding");
        Sizes.atLeast(1, dilation, "dilation");
        int padded = Sizes.product("side of the padded input", input + 2L * padding);
        long reach = (filter - 1L) * dilation + 1;
        if (reach > padded) {
            throw new IllegalArgumentException(
                    "The filter spans %s pixels, but the padded input has only %s.".formatted(reach, padded));
        }
        return (int) ((padded - reach) / stride + 1);
    }
}

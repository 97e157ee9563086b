package io.github.metaljava.samples.blur;

import io.github.metaljava.Batch;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Region;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.ThreadgroupMemory;
import io.github.metaljava.samples.kernels.BlurKernels;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Blurs pictures of any size, block by block. Beyond a picture's edge, its outermost pixels repeat. */
public final class GaussianBlur {
    public static final double SMALLEST_SIGMA = 0.5;
    public static final double LARGEST_SIGMA = 100;

    /** Keeps the textures small, and far below the longest side that Metal allows. */
    private static final int BLOCK_SIDE = 2048;

    private static final int LONGEST_RUN = 128;
    private static final int FLOAT4_BYTES = 16;

    /** One side of a block: the pixels to blur, among the pixels that reach them. */
    private record Span(int start, int length, int readStart, int readLength) {
        static Span at(int start, int total, int radius) {
            int length = Math.min(BLOCK_SIDE, total - start);
            int readStart = Math.max(0, start - radius);
            return new Span(start, length, readStart, Math.min(total, start + length + radius) - readStart);
        }

        int margin() {
            return start - readStart;
        }
    }

    private final Device device;
    private final BlurKernels kernels;
    private final int radius;
    private final float[] weights;

    /** Takes the standard deviation in pixels. The curve is cut off at three times that. */
    public GaussianBlur(Device device, double sigma) {
        this.device = device;
        this.radius = (int) Math.ceil(3 * sigma);
        this.weights = weights(sigma, radius);
        this.kernels = BlurKernels.load(device);
    }

    private static float[] weights(double sigma, int radius) {
        double[] curve = IntStream.rangeClosed(-radius, radius)
                .mapToDouble(distance -> Math.exp(-0.5 * Math.pow(distance / sigma, 2)))
                .toArray();
        double total = Arrays.stream(curve).sum();
        float[] weights = new float[curve.length];
        for (int i = 0; i < weights.length; i++) {
            weights[i] = (float) (curve[i] / total);
        }
        return weights;
    }

    public Picture apply(Picture picture) {
        Picture result = picture.blank();
        for (int y = 0; y < picture.height(); y += BLOCK_SIDE) {
            for (int x = 0; x < picture.width(); x += BLOCK_SIDE) {
                blurBlock(picture, result, Span.at(x, picture.width(), radius), Span.at(y, picture.height(), radius));
            }
        }
        return result;
    }

    private void blurBlock(Picture picture, Picture result, Span across, Span down) {
        int width = across.readLength();
        int height = down.readLength();
        TextureDescriptor stored = TextureDescriptor.of2D(Picture.FORMAT, width, height);
        try (Texture source = device.newTexture(stored.readOnly());
                Texture between = device.newTexture(TextureDescriptor.of2D(PixelFormat.RGBA32_FLOAT, width, height));
                Texture target = device.newTexture(stored.writeOnly());
                DeviceBuffer.OfFloat curve = device.floatsOf(weights);
                Batch batch = device.newBatch()) {
            source.copyFrom(
                    picture.from(across.readStart(), down.readStart()),
                    picture.bytesPerRow(),
                    Region.of(0, 0, width, height));

            int run = Math.min(
                    LONGEST_RUN,
                    Math.min(
                            kernels.blurRows().maxThreadsPerGroup(),
                            kernels.blurColumns().maxThreadsPerGroup()));
            ThreadgroupMemory tile = ThreadgroupMemory.bytes((run + 2L * radius) * FLOAT4_BYTES);
            Grid rows = Grid.groups(Math.ceilDiv(width, run), height).groupSize(run, 1);
            Grid columns = Grid.groups(width, Math.ceilDiv(height, run)).groupSize(1, run);
            kernels.blurRows(batch, rows, curve, radius, tile, source, between);
            kernels.blurColumns(batch, columns, curve, radius, tile, between, target);
            batch.commit().await();

            Region block = Region.of(across.margin(), down.margin(), across.length(), down.length());
            target.copyTo(result.from(across.start(), down.start()), result.bytesPerRow(), block);
        }
    }
}

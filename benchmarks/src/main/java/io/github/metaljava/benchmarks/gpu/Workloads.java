package io.github.metaljava.benchmarks.gpu;

import io.github.metaljava.Allocator;
import io.github.metaljava.Batch;
import io.github.metaljava.BlitEncoder;
import io.github.metaljava.CommandBuffer;
import io.github.metaljava.CommandQueue;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.DeviceBuffer.OfHalf;
import io.github.metaljava.Grid;
import io.github.metaljava.Library;
import io.github.metaljava.Storage;
import io.github.metaljava.samples.nn.Gemm;
import io.github.metaljava.samples.nn.Gemv;
import io.github.metaljava.samples.nn.HalfGemm;
import io.github.metaljava.samples.nn.KernelCompiler;
import io.github.metaljava.samples.nn.Product;
import io.github.metaljava.samples.nn.QuantizedGemv;
import io.github.metaljava.samples.nn.QuantizedMatrix;
import io.github.metaljava.samples.nn.RmsNorm;
import io.github.metaljava.samples.nn.Shape;
import io.github.metaljava.samples.nn.Softmax;
import io.github.metaljava.samples.nn.Transposed;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Sets up each piece of work on a device. All buffers are private, so no time goes to keeping a host copy. */
final class Workloads {
    /** TF32 is about 30 times worse than this, so the check also shows that nobody used it. */
    private static final double FLOAT_TOLERANCE = 1e-5;

    private static final double HALF_TOLERANCE = 0x1p-11;
    private static final byte NAN_BYTE = (byte) 0xFF;
    private static final float FACTOR = 0.75f;
    private static final float EPSILON = 1e-5f;
    private static final int TILE = 16;

    interface Basics {
        void saxpy(Batch batch, Grid grid, OfFloat x, OfFloat y, float a);

        void tiledMatmul(Batch batch, Grid grid, OfFloat a, OfFloat b, OfFloat c, int side);
    }

    private final Device device;
    private final Allocator allocator;
    private final CommandQueue queue;
    private final KernelCompiler compiler;
    private final Basics basics;
    private final Inputs in;
    private final int side;
    private final int count;
    private final OfFloat a;
    private final OfFloat b;
    private final OfFloat output;

    Workloads(Device device, Inputs in) {
        this.device = device;
        this.in = in;
        side = in.side;
        count = in.a.length;
        allocator = device.allocator(Storage.PRIVATE);
        queue = device.newQueue();
        compiler = new KernelCompiler(device);
        try (Library library = device.compileResource(Workloads.class.getResource("basics.metal"))) {
            basics = library.bind(Basics.class, MethodHandles.lookup());
        }
        a = allocator.floatsOf(in.a);
        b = allocator.floatsOf(in.b);
        output = allocator.newFloats(count);
    }

    Workload of(Work work) {
        return switch (work) {
            case COPY -> copy();
            case SAXPY -> saxpy();
            case SOFTMAX -> softmax();
            case RMS_NORM -> rmsNorm();
            case GEMV -> gemv();
            case QUANTIZED_GEMV -> quantizedGemv();
            case TILED_MATMUL -> tiledMatmul();
            case GEMM -> gemm();
            case HALF_GEMM -> halfGemm();
        };
    }

    private Workload copy() {
        Contender blit = new Ours(
                this::poison,
                runs -> blit(encoder -> IntStream.range(0, runs).forEach(_ -> encoder.copy(a, output))),
                this::floats);
        return new Workload(Work.COPY, count + " floats", 8.0 * count, new Reference(count, i -> in.a[i], 0), blit);
    }

    private Workload saxpy() {
        Grid grid = Grid.threads(count).groupSize(256);
        Contender ours = new Ours(
                () -> blit(encoder -> encoder.copy(b, output)),
                repeating(batch -> basics.saxpy(batch, grid, a, output, FACTOR)),
                this::floats);
        Reference reference = new Reference(count, i -> (double) FACTOR * in.a[i] + in.b[i], FLOAT_TOLERANCE);
        return new Workload(Work.SAXPY, count + " floats", 12.0 * count, reference, ours);
    }

    private Workload softmax() {
        Softmax softmax = new Softmax(compiler);
        Shape shape = new Shape(count / side, side);
        IntToDoubleFunction element = i -> Math.exp(in.a[i]) / sum(side, k -> Math.exp(in.a[i / side * side + k]));
        return workload(
                Work.SOFTMAX, shape, 8.0 * count, count, element, batch -> softmax.apply(batch, a, output, shape));
    }

    private Workload rmsNorm() {
        RmsNorm norm = new RmsNorm(compiler);
        Shape shape = new Shape(count / side, side);
        IntToDoubleFunction element = i -> in.a[i]
                / Math.sqrt(sum(side, k -> Math.pow(in.a[i / side * side + k], 2)) / side + EPSILON)
                * in.b[i % side];
        return workload(
                Work.RMS_NORM,
                shape,
                8.0 * count,
                count,
                element,
                batch -> norm.apply(batch, a, b, output, shape, EPSILON));
    }

    private Workload gemv() {
        Gemv gemv = new Gemv(compiler);
        Shape shape = new Shape(count / side, side);
        IntToDoubleFunction element = row -> sum(side, k -> (double) in.a[row * side + k] * in.b[k]);
        return workload(
                Work.GEMV,
                shape,
                4.0 * count,
                shape.rows(),
                element,
                batch -> gemv.multiply(batch, a, b, output, shape));
    }

    private Workload quantizedGemv() {
        QuantizedGemv gemv = new QuantizedGemv(compiler);
        Shape shape = new Shape(count / side, 4 * side);
        QuantizedMatrix matrix = new QuantizedMatrix(allocator.bytesOf(in.bytes), a, shape);
        IntToDoubleFunction element = row -> {
            int first = row / 4 * 4 * shape.columns() + row % 4 * 4;
            return in.a[row] * sum(shape.columns(), k -> (double) in.bytes[first + k / 4 * 16 + k % 4] * in.b[k]);
        };
        return workload(
                Work.QUANTIZED_GEMV,
                shape,
                in.bytes.length,
                shape.rows(),
                element,
                batch -> gemv.multiply(batch, matrix, b, output));
    }

    private Workload tiledMatmul() {
        Grid grid = Grid.groups(side / TILE, side / TILE).groupSize(TILE, TILE);
        return product(Work.TILED_MATMUL, batch -> basics.tiledMatmul(batch, grid, a, b, output, side));
    }

    private Workload gemm() {
        Gemm gemm = new Gemm(compiler, Transposed.NEITHER);
        return product(Work.GEMM, batch -> gemm.multiply(batch, a, b, output, new Product(side, side, side)));
    }

    private Workload halfGemm() {
        HalfGemm gemm = new HalfGemm(compiler, Transposed.NEITHER);
        OfHalf left = allocator.halvesOf(Arrays.copyOf(in.a, side * side));
        OfHalf right = allocator.halvesOf(Arrays.copyOf(in.b, side * side));
        OfHalf result = output.asHalves().slice(0, left.count());
        Contender ours = new Ours(
                this::poison,
                repeating(batch -> gemm.multiply(batch, left, right, result, new Product(side, side, side))),
                _ -> result.toArray());
        IntToDoubleFunction element =
                i -> sum(side, k -> toHalf(in.a[i / side * side + k]) * toHalf(in.b[k * side + i % side]));
        return new Workload(
                Work.HALF_GEMM,
                side + " x " + side,
                2 * Math.pow(side, 3),
                new Reference(side * side, element, HALF_TOLERANCE),
                ours);
    }

    private Workload product(Work work, Consumer<Batch> dispatch) {
        IntToDoubleFunction element =
                i -> sum(side, k -> (double) in.a[i / side * side + k] * in.b[k * side + i % side]);
        return workload(work, new Shape(side, side), 2 * Math.pow(side, 3), side * side, element, dispatch);
    }

    private Workload workload(
            Work work, Shape shape, double amount, int results, IntToDoubleFunction element, Consumer<Batch> dispatch) {
        Contender ours = new Ours(this::poison, repeating(dispatch), this::floats);
        return new Workload(
                work,
                shape.rows() + " x " + shape.columns(),
                amount,
                new Reference(results, element, FLOAT_TOLERANCE),
                ours);
    }

    private static double toHalf(float value) {
        return Float.float16ToFloat(Float.floatToFloat16(value));
    }

    private static double sum(int terms, IntToDoubleFunction term) {
        return IntStream.range(0, terms).mapToDouble(term).sum();
    }

    private void poison() {
        blit(encoder -> encoder.fill(output, NAN_BYTE));
    }

    private float[] floats(int results) {
        return output.slice(0, results).toArray();
    }

    private Duration blit(Consumer<BlitEncoder> blits) {
        try (CommandBuffer commands = queue.newCommandBuffer()) {
            try (BlitEncoder encoder = commands.newBlitEncoder()) {
                blits.accept(encoder);
            }
            return commands.commit().deviceTime();
        }
    }

    private IntFunction<Duration> repeating(Consumer<Batch> dispatch) {
        return runs -> {
            try (Batch batch = device.newBatch()) {
                for (int run = 0; run < runs; run++) {
                    dispatch.accept(batch);
                }
                return batch.commit().deviceTime();
            }
        };
    }

    private record Ours(Runnable prepare, IntFunction<Duration> run, IntFunction<float[]> read) implements Contender {
        @Override
        public float[] result(int count) {
            prepare.run();
            seconds(1);
            return read.apply(count);
        }

        @Override
        public double seconds(int runs) {
            return run.apply(runs).toNanos() / 1e9;
        }
    }
}

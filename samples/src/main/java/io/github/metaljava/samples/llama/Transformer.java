package io.github.metaljava.samples.llama;

import io.github.metaljava.Allocator;
import io.github.metaljava.Batch;
import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.Grid;
import io.github.metaljava.Storage;
import io.github.metaljava.samples.kernels.EmbedKernels;
import io.github.metaljava.samples.nn.Attention;
import io.github.metaljava.samples.nn.Gemv;
import io.github.metaljava.samples.nn.Heads;
import io.github.metaljava.samples.nn.KernelCompiler;
import io.github.metaljava.samples.nn.KvCache;
import io.github.metaljava.samples.nn.RmsNorm;
import io.github.metaljava.samples.nn.Rope;
import io.github.metaljava.samples.nn.Shape;
import io.github.metaljava.samples.nn.SwiGlu;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** A model on a device, and the text that it has read so far. Each token is one submission. */
final class Transformer {
    private static final float EPSILON = 1e-5f;
    private static final float ROPE_BASE = 10_000;

    private record Matrix(OfFloat elements, Shape shape) {}

    private record Layer(
            Matrix attentionNorm,
            Matrix query,
            Matrix key,
            Matrix value,
            Matrix attentionOutput,
            Matrix feedForwardNorm,
            Matrix gate,
            Matrix up,
            Matrix down,
            KvCache cache) {}

    private final Device device;
    private final Heads queryHeads;
    private final Heads cacheHeads;

    private final EmbedKernels embedding;
    private final Gemv gemv;
    private final RmsNorm rmsNorm;
    private final Rope rope;
    private final Attention attention;
    private final SwiGlu swiGlu;

    private final Matrix embeddings;
    private final List<Layer> layers = new ArrayList<>();
    private final Matrix finalNorm;
    private final Matrix classifier;

    private final OfFloat x;
    private final OfFloat normed;
    private final OfFloat query;
    private final OfFloat attended;
    private final OfFloat gate;
    private final OfFloat up;
    private final OfFloat gated;
    private final OfFloat logits;

    private int position;

    /** The caches get room for so many tokens. */
    Transformer(Device device, CompileOptions options, Checkpoint checkpoint, int tokens) {
        this.device = device;
        Dimensions d = checkpoint.dimensions();
        queryHeads = new Heads(1, d.heads(), d.headSize());
        cacheHeads = new Heads(1, d.cacheHeads(), d.headSize());

        embedding = EmbedKernels.load(device, options);
        KernelCompiler compiler = new KernelCompiler(device, options);
        gemv = new Gemv(compiler);
        rmsNorm = new RmsNorm(compiler);
        rope = new Rope(compiler, Rope.Pairing.NEIGHBOURS, ROPE_BASE);
        attention = new Attention(compiler);
        swiGlu = new SwiGlu(compiler);

        // Only the logits are ever read by the host.
        Allocator scratch = device.allocator(Storage.PRIVATE);
        BiFunction<Tensor, Integer, Matrix> map =
                (tensor, layer) -> new Matrix(checkpoint.map(device, tensor, layer), tensor.shape(d));
        embeddings = map.apply(Tensor.EMBEDDINGS, 0);
        for (int layer = 0; layer < d.layers(); layer++) {
            layers.add(new Layer(
                    map.apply(Tensor.ATTENTION_NORM, layer),
                    map.apply(Tensor.QUERY, layer),
                    map.apply(Tensor.KEY, layer),
                    map.apply(Tensor.VALUE, layer),
                    map.apply(Tensor.ATTENTION_OUTPUT, layer),
                    map.apply(Tensor.FEED_FORWARD_NORM, layer),
                    map.apply(Tensor.GATE, layer),
                    map.apply(Tensor.UP, layer),
                    map.apply(Tensor.DOWN, layer),
                    new KvCache(scratch, new Heads(tokens, d.cacheHeads(), d.headSize()))));
        }
        finalNorm = map.apply(Tensor.FINAL_NORM, 0);
        classifier = checkpoint.hasClassifier() ? map.apply(Tensor.CLASSIFIER, 0) : embeddings;

        x = scratch.newFloats(d.width());
        normed = scratch.newFloats(d.width());
        query = scratch.newFloats(d.width());
        attended = scratch.newFloats(d.width());
        gate = scratch.newFloats(d.hidden());
        up = scratch.newFloats(d.hidden());
        gated = scratch.newFloats(d.hidden());
        logits = device.newFloats(d.vocabulary());
    }

    /** Reads a token whose successor is known, as in a prompt. */
    void read(int token) {
        try (Batch batch = device.newBatch()) {
            recordLayers(batch, token);
            batch.commit().await();
        }
        position++;
    }

    /** Reads a token, and returns the logits of the next. */
    float[] predict(int token) {
        try (Batch batch = device.newBatch()) {
            recordLayers(batch, token);
            normalize(batch, finalNorm);
            project(batch, classifier, logits);
            batch.commit().await();
        }
        position++;
        return logits.toArray();
    }

    private void recordLayers(Batch batch, int token) {
        long width = x.count();
        embedding.embed(batch, Grid.threads(width), embeddings.elements().slice(token * width, width), x);
        for (Layer layer : layers) {
            OfFloat key = layer.cache().keys(position, 1);
            normalize(batch, layer.attentionNorm());
            project(batch, layer.query(), query);
            project(batch, layer.key(), key);
            project(batch, layer.value(), layer.cache().values(position, 1));
            rope.apply(batch, query, queryHeads, position);
            rope.apply(batch, key, cacheHeads, position);
            attention.apply(batch, query, layer.cache(), attended, queryHeads, position);
            addToX(batch, layer.attentionOutput(), attended);

            normalize(batch, layer.feedForwardNorm());
            project(batch, layer.gate(), gate);
            project(batch, layer.up(), up);
            swiGlu.apply(batch, gate, up, gated);
            addToX(batch, layer.down(), gated);
        }
    }

    private void normalize(Batch batch, Matrix weights) {
        rmsNorm.apply(batch, x, weights.elements(), normed, weights.shape(), EPSILON);
    }

    private void project(Batch batch, Matrix matrix, OfFloat output) {
        gemv.multiply(batch, matrix.elements(), normed, output, matrix.shape());
    }

    private void addToX(Batch batch, Matrix matrix, OfFloat input) {
        gemv.multiplyAdd(batch, matrix.elements(), input, x, matrix.shape());
    }
}

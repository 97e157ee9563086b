package io.github.metaljava.samples.llama;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A model of awkward sizes with random weights: its two files, and its definition in double precision. */
public final class SmallModel {
    /** Whether a model has a classifier, or uses its embeddings. */
    public enum Classifier {
        OWN,
        SHARED
    }

    static final int WIDTH = 36;
    static final int HIDDEN = 53;
    static final int LAYERS = 2;
    static final int HEADS = 6;
    static final int CACHE_HEADS = 2;
    static final int HEAD_SIZE = WIDTH / HEADS;
    static final int CONTEXT = 40;

    /** The pieces after the special and the byte tokens. An earlier one has a better score. */
    static final List<String> PIECES =
            List.of("bc", "ab", "aa", " a", "abc", " ca", "ca", "fé", " ", "a", "b", "c", "f", "é", "😀");

    static final int FIRST_PIECE = 3 + 256;
    static final int VOCABULARY = FIRST_PIECE + PIECES.size();

    private final Random random = new Random(11);
    private final ByteBuffer bytes = ByteBuffer.allocate(1 << 18).order(ByteOrder.LITTLE_ENDIAN);
    private final Path folder;

    // In the file's order, and indexed [layer][row][column].
    private final double[][] embeddings = tensor(1, VOCABULARY, WIDTH)[0];
    private final double[][][] attentionNorm = tensor(LAYERS, 1, WIDTH);
    private final double[][][] query = tensor(LAYERS, WIDTH, WIDTH);
    private final double[][][] key = tensor(LAYERS, CACHE_HEADS * HEAD_SIZE, WIDTH);
    private final double[][][] value = tensor(LAYERS, CACHE_HEADS * HEAD_SIZE, WIDTH);
    private final double[][][] output = tensor(LAYERS, WIDTH, WIDTH);
    private final double[][][] feedForwardNorm = tensor(LAYERS, 1, WIDTH);
    private final double[][][] gate = tensor(LAYERS, HIDDEN, WIDTH);
    private final double[][][] down = tensor(LAYERS, WIDTH, HIDDEN);
    private final double[][][] up = tensor(LAYERS, HIDDEN, WIDTH);
    private final double[] finalNorm = tensor(1, 1, WIDTH)[0][0];
    private final double[][] classifier;

    public SmallModel(Path folder, Classifier kind) throws IOException {
        this(folder, kind, CONTEXT);
    }

    /** The tables for the positions are a hole in the file, so a huge context takes no room on the disk. */
    SmallModel(Path folder, Classifier kind, int context) throws IOException {
        this.folder = folder;
        try (FileChannel file =
                FileChannel.open(checkpoint(), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            int vocabulary = kind == Classifier.OWN ? -VOCABULARY : VOCABULARY;
            file.write(ByteBuffer.wrap(ints(WIDTH, HIDDEN, LAYERS, HEADS, CACHE_HEADS, vocabulary, context)));
            file.write(bytes.flip());
            file.position(file.position() + 4L * context * HEAD_SIZE - 4);
            bytes.clear().putFloat(0);
            classifier = kind == Classifier.OWN ? tensor(1, VOCABULARY, WIDTH)[0] : embeddings;
            file.write(bytes.flip());
        }
        writeTokenizer();
    }

    public Path checkpoint() {
        return folder.resolve("model.bin");
    }

    public Path tokenizer() {
        return folder.resolve("tokenizer.bin");
    }

    static byte[] ints(int... values) {
        ByteBuffer buffer = ByteBuffer.allocate(4 * values.length).order(ByteOrder.LITTLE_ENDIAN);
        buffer.asIntBuffer().put(values);
        return buffer.array();
    }

    private void writeTokenizer() throws IOException {
        List<String> pieces = new ArrayList<>(List.of("<unk>", "\n<s>\n", "\n</s>\n"));
        IntStream.range(0, 256).mapToObj("<0x%02X>"::formatted).forEach(pieces::add);
        pieces.addAll(PIECES);
        bytes.clear().putInt(6);
        for (int token = 0; token < pieces.size(); token++) {
            byte[] piece = pieces.get(token).getBytes(StandardCharsets.UTF_8);
            bytes.putFloat(Math.min(0, FIRST_PIECE - token))
                    .putInt(piece.length)
                    .put(piece);
        }
        Files.write(tokenizer(), Arrays.copyOf(bytes.array(), bytes.position()));
    }

    private double[][][] tensor(int layers, int rows, int columns) {
        double[][][] tensor = new double[layers][rows][columns];
        for (double[][] matrix : tensor) {
            for (double[] row : matrix) {
                for (int i = 0; i < columns; i++) {
                    float weight = rows == 1 ? random.nextFloat(0.5f, 1.5f) : random.nextFloat(-0.4f, 0.4f);
                    row[i] = weight;
                    bytes.putFloat(weight);
                }
            }
        }
        return tensor;
    }

    /** Returns the logits after each token, computed a layer at a time over the whole text, with no cache. */
    double[][] logits(int... tokens) {
        double[][] x = IntStream.of(tokens)
                .mapToObj(token -> embeddings[token].clone())
                .toArray(double[][]::new);
        for (int layer = 0; layer < LAYERS; layer++) {
            double[][] keys = new double[x.length][];
            double[][] values = new double[x.length][];
            for (int t = 0; t < x.length; t++) {
                double[] normed = normalized(x[t], attentionNorm[layer][0]);
                keys[t] = turned(times(key[layer], normed), t);
                values[t] = times(value[layer], normed);
                add(x[t], times(output[layer], attended(turned(times(query[layer], normed), t), keys, values, t)));

                normed = normalized(x[t], feedForwardNorm[layer][0]);
                double[] gates = times(gate[layer], normed);
                double[] hidden = times(up[layer], normed);
                Arrays.setAll(hidden, i -> hidden[i] * gates[i] / (1 + Math.exp(-gates[i])));
                add(x[t], times(down[layer], hidden));
            }
        }
        return Stream.of(x)
                .map(row -> times(classifier, normalized(row, finalNorm)))
                .toArray(double[][]::new);
    }

    private static double[] attended(double[] queries, double[][] keys, double[][] values, int last) {
        double[] result = new double[WIDTH];
        for (int head = 0; head < HEADS; head++) {
            int own = head * HEAD_SIZE;
            int cached = head * CACHE_HEADS / HEADS * HEAD_SIZE;
            double[] weights = IntStream.rangeClosed(0, last)
                    .mapToDouble(t -> dot(part(queries, own), part(keys[t], cached)))
                    .map(score -> Math.exp(score / Math.sqrt(HEAD_SIZE)))
                    .toArray();
            double total = Arrays.stream(weights).sum();
            for (int t = 0; t <= last; t++) {
                for (int i = 0; i < HEAD_SIZE; i++) {
                    result[own + i] += weights[t] / total * values[t][cached + i];
                }
            }
        }
        return result;
    }

    private static double[] part(double[] heads, int start) {
        return Arrays.copyOfRange(heads, start, start + HEAD_SIZE);
    }

    private static double[] turned(double[] heads, int position) {
        double[] result = new double[heads.length];
        for (int i = 0; i < heads.length; i += 2) {
            double angle = position / Math.pow(10_000, (double) (i % HEAD_SIZE) / HEAD_SIZE);
            result[i] = heads[i] * Math.cos(angle) - heads[i + 1] * Math.sin(angle);
            result[i + 1] = heads[i] * Math.sin(angle) + heads[i + 1] * Math.cos(angle);
        }
        return result;
    }

    private static double[] normalized(double[] x, double[] weights) {
        double root = Math.sqrt(dot(x, x) / x.length + 1e-5);
        return IntStream.range(0, x.length)
                .mapToDouble(i -> x[i] / root * weights[i])
                .toArray();
    }

    private static double[] times(double[][] matrix, double[] x) {
        return Stream.of(matrix).mapToDouble(row -> dot(row, x)).toArray();
    }

    private static double dot(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    }

    private static void add(double[] sum, double[] addend) {
        Arrays.setAll(sum, i -> sum[i] + addend[i]);
    }
}

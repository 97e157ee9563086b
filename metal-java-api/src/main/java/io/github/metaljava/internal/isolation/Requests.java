package io.github.metaljava.internal.isolation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendGraph;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TensorShape;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes the requests to a helper, and executes them there. A request is a list of fields, each after its length. Both ends
 * run the same classes, so the format is free to change.
 */
final class Requests {
    private enum Kind {
        SOURCE,
        METALLIB,
        PIPELINE,
        GRAPH,
        RUN
    }

    private final BackendDevice device;

    /** The library or graph that was opened last, on which the following steps work. */
    private @Nullable BackendObject opened;

    Requests(BackendDevice device) {
        this.device = device;
    }

    static byte[] source(CompileRequest request) {
        return fields(List.of(
                Kind.SOURCE,
                request.source(),
                request.language().major(),
                request.language().minor(),
                request.math(),
                request.checks()));
    }

    static byte[] metallib(byte[] metallib) {
        return fields(List.of(Kind.METALLIB, metallib));
    }

    static byte[] pipeline(String kernel, List<ConstantValue> values) {
        List<Object> fields = new ArrayList<>(List.of(Kind.PIPELINE, kernel));
        // Reflection has no order, and the same values must give the same cache key.
        values.stream()
                .sorted(Comparator.comparing(value -> value.constant().name()))
                .forEach(value -> fields.addAll(
                        List.of(value.constant().name(), value.bytes().toArray(ValueLayout.JAVA_BYTE))));
        return fields(fields);
    }

    static byte[] graph(Path folder) {
        return fields(List.of(Kind.GRAPH, folder.toUri()));
    }

    static byte[] run(List<TensorShape> inputs) {
        List<Object> fields = new ArrayList<>(List.of(Kind.RUN));
        for (TensorShape input : inputs) {
            fields.addAll(List.of(input.scalar().name(), input.sides().size()));
            fields.addAll(input.sides());
        }
        return fields(fields);
    }

    private static byte[] fields(List<Object> fields) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (Object field : fields) {
            byte[] bytes = field instanceof byte[] raw ? raw : field.toString().getBytes(UTF_8);
            out.writeBytes(
                    ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
            out.writeBytes(bytes);
        }
        return out.toByteArray();
    }

    void execute(byte[] request) throws CompileFailure {
        ByteBuffer in = ByteBuffer.wrap(request);
        switch (Kind.valueOf(text(in))) {
            case SOURCE -> {
                releaseInput();
                inspect(device.compile(new CompileRequest(
                        text(in),
                        new MslVersion(Integer.parseInt(text(in)), Integer.parseInt(text(in))),
                        CompileRequest.FloatMath.valueOf(text(in)),
                        CompileRequest.Checks.valueOf(text(in)))));
            }
            case METALLIB -> {
                releaseInput();
                inspect(device.load(bytes(in), Checks.BOUNDS));
            }
            case PIPELINE -> buildPipeline((BackendLibrary) Objects.requireNonNull(opened), text(in), in);
            case GRAPH -> {
                releaseInput();
                opened = device.loadGraph(Path.of(URI.create(text(in))));
            }
            case RUN -> {
                try {
                    runOnZeros((BackendGraph) Objects.requireNonNull(opened), tensors(in));
                } finally {
                    // The caller is about to load the same weights.
                    releaseInput();
                }
            }
        }
    }

    private void releaseInput() {
        if (opened != null) {
            opened.release();
            opened = null;
        }
    }

    /** Reads every kernel's function constants, because the parent will do so without asking a helper first. */
    private void inspect(BackendLibrary library) {
        opened = library;
        for (String kernel : library.kernelNames()) {
            try {
                library.functionConstants(kernel);
            } catch (CompileFailure _) {
                // That is no crash, and concerns only a caller who wants this kernel.
            }
        }
    }

    private static void buildPipeline(BackendLibrary library, String kernel, ByteBuffer in) throws CompileFailure {
        Map<String, byte[]> given = new TreeMap<>();
        while (in.hasRemaining()) {
            given.put(text(in), bytes(in));
        }
        List<ConstantValue> values = new ArrayList<>();
        for (FunctionConstant constant : library.functionConstants(kernel)) {
            byte[] value = given.get(constant.name());
            if (value != null) {
                values.add(new ConstantValue(constant, MemorySegment.ofArray(value)));
            }
        }
        library.newPipeline(kernel, values).release();
    }

    private static List<TensorShape> tensors(ByteBuffer in) {
        List<TensorShape> tensors = new ArrayList<>();
        while (in.hasRemaining()) {
            Scalar scalar = Scalar.valueOf(text(in));
            List<Long> sides = new ArrayList<>();
            for (int rank = Integer.parseInt(text(in)); sides.size() < rank; ) {
                sides.add(Long.valueOf(text(in)));
            }
            tensors.add(new TensorShape(scalar, sides));
        }
        return tensors;
    }

    private void runOnZeros(BackendGraph graph, List<TensorShape> inputs) throws CompileFailure {
        List<TensorShape> tensors = new ArrayList<>(inputs);
        tensors.addAll(graph.specialise(inputs));
        List<BackendBuffer> buffers = new ArrayList<>();
        try {
            for (TensorShape tensor : tensors) {
                if (tensor.byteSize() > device.description().maxBufferBytes()) {
                    throw new BackendFailure(tensor + " is larger than any buffer of the device.");
                }
                buffers.add(device.newBuffer(tensor.byteSize(), StorageMode.SHARED));
            }
            // The zeros may cause a GPU fault, which ends no process, so only real runs report faults.
            graph.run(buffers.subList(0, inputs.size()), buffers.subList(inputs.size(), buffers.size()));
        } catch (BackendFailure e) {
            throw new CompileFailure(CompileFailure.Culprit.SOURCE, String.valueOf(e.getMessage()));
        } finally {
            buffers.forEach(BackendBuffer::release);
        }
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] field = new byte[in.getInt()];
        in.get(field);
        return field;
    }

    private static String text(ByteBuffer in) {
        return new String(bytes(in), UTF_8);
    }
}

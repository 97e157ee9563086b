package io.github.metaljava.internal.reproducer;

import io.github.metaljava.internal.spi.SamplerState;
import io.github.metaljava.internal.spi.Scalar;
import java.io.IOException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the commands of one step. Whether they are legal is for the library's rules to say, when they are replayed. */
record CommandReader(List<Recipe> pipelines, List<Step.Buffer> buffers, List<Step.Texture> textures)
        implements Node.Reader<Command> {
    @Override
    public Command read(Node node) throws IOException {
        String operation = node.get("op").text();
        return switch (operation) {
            case "compute" -> new Command.BeginCompute(node.get("concurrent").flag());
            case "barrier" -> new Command.Barrier();
            case "dispatch" ->
                new Command.Dispatch(
                        node.get("pipeline").indexIn(pipelines),
                        launch(node),
                        node.get("groupSize").size(Integer.MAX_VALUE),
                        node.get("arguments").list(this::argument));
            case "copy" -> new Command.Copy(range(node.get("source")), range(node.get("target")));
            case "fill" ->
                new Command.Fill(
                        range(node.get("target")), (byte) node.get("value").number(0, 255));
            case "to_texture", "from_texture" ->
                new Command.CopyTexels(
                        operation.equals("to_texture"),
                        node.get("texture").indexIn(textures),
                        node.get("origin").size(Integer.MAX_VALUE),
                        node.get("size").size(Integer.MAX_VALUE),
                        range(node.get("bytes")),
                        node.get("bytesPerRow").number(1, Long.MAX_VALUE));
            case "multiply" ->
                new Command.Multiply(
                        matrix(node.get("left")),
                        matrix(node.get("right")),
                        matrix(node.get("result")),
                        node.get("batch").count(),
                        node.get("alpha").fraction(),
                        node.get("beta").fraction());
            default -> throw node.get("op").isNot("a known command");
        };
    }

    private Command.Launch launch(Node node) throws IOException {
        if (node.has("indirect")) {
            return new Command.Launch.Indirect(range(node.get("indirect")));
        }
        return node.has("groups")
                ? new Command.Launch.Groups(node.get("groups").size(Long.MAX_VALUE))
                : new Command.Launch.Threads(node.get("threads").size(Long.MAX_VALUE));
    }

    private Argument argument(Node node) throws IOException {
        int index = node.get("index").count();
        return switch (node.get("kind").text()) {
            case "buffer" -> new Argument.Buffer(index, range(node.get("bytes")));
            case "value" -> value(index, node);
            case "threadgroup" ->
                new Argument.ThreadgroupMemory(index, node.get("length").count());
            case "texture" -> new Argument.Texture(index, node.get("texture").indexIn(textures));
            case "sampler" ->
                new Argument.Sampler(
                        index,
                        new SamplerState(
                                node.get("linear").flag(),
                                node.get("addressing").choice(SamplerState.Addressing.class),
                                node.get("normalized").flag()));
            default -> throw node.get("kind").isNot("a known kind of argument");
        };
    }

    private Argument value(int index, Node node) throws IOException {
        String hex = node.get("hex").hex();
        SortedMap<Long, Range> pointers = new TreeMap<>();
        for (Node pointer : node.get("pointers").list(each -> each)) {
            pointers.put(pointer.get("at").number(0, hex.length() / 2 - Long.BYTES), range(pointer.get("to")));
        }
        return new Argument.Value(index, hex, pointers);
    }

    private Command.Matrix matrix(Node node) throws IOException {
        Scalar scalar = node.get("scalar").choice(Scalar.class);
        if (scalar != Scalar.FLOAT && scalar != Scalar.HALF) {
            throw node.get("scalar").isNot("float or half");
        }
        return new Command.Matrix(
                range(node.get("bytes")),
                scalar,
                node.get("rows").count(),
                node.get("columns").count(),
                node.get("rowBytes").number(1, Long.MAX_VALUE),
                node.get("matrixBytes").number(1, Long.MAX_VALUE),
                node.get("transposed").flag());
    }

    private Range range(Node node) throws IOException {
        int buffer = node.get("buffer").indexIn(buffers);
        long size = buffers.get(buffer).byteSize();
        long offset = node.get("offset").number(0, size);
        return new Range(buffer, offset, node.get("length").number(0, size - offset));
    }
}

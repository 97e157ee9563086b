package io.github.metaljava.cli.archive;

import io.github.metaljava.internal.archive.Numbering.Numbered;
import io.github.metaljava.internal.archive.PipelineSpec;
import io.github.metaljava.internal.archive.Step;
import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.Command.Range;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.Scalar;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;

/** Reads the commands of one step. Whether they are legal is for the library's rules to say, when they are replayed. */
record CommandReader(List<PipelineSpec> pipelines, List<Step.Buffer> buffers, List<Step.Texture> textures)
        implements Node.Reader<Command> {
    /** A file does not number its samplers, since their state says all about them. */
    private static final Command.Ref ANY_SAMPLER = new Numbered(0);

    @Override
    public Command read(Node node) throws IOException {
        String operation = node.get("op").text();
        return switch (operation) {
            case "compute" -> new Command.BeginCompute(node.get("concurrent").flag());
            case "barrier" -> new Command.Barrier();
            case "dispatch" ->
                new Command.Dispatch(
                        new Numbered(node.get("pipeline").indexIn(pipelines)),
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
                        texture(node),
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
                        node.get("alpha").decimal(),
                        node.get("beta").decimal());
            default -> throw node.get("op").shouldBe("a known command");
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
            case "buffer" -> new Argument.Buffer(index, range(node.get("bytes")), List.of());
            case "value" -> value(index, node);
            case "threadgroup" ->
                new Argument.ThreadgroupMemory(index, node.get("length").count());
            case "texture" -> new Argument.Texture(index, texture(node));
            case "sampler" ->
                new Argument.Sampler(
                        index,
                        ANY_SAMPLER,
                        new SamplerState(
                                node.get("linear").flag(),
                                node.get("addressing").choice(SamplerState.Addressing.class),
                                node.get("normalized").flag()));
            default -> throw node.get("kind").shouldBe("a known kind of argument");
        };
    }

    private Argument value(int index, Node node) throws IOException {
        byte[] bytes = HexFormat.of().parseHex(node.get("hex").hex());
        // A file does not say which pointers the kernel writes through, so any of them may be.
        List<Argument.Pointer> pointers = node.get("pointers")
                .list(pointer -> new Argument.Pointer(
                        pointer.get("at").number(0, bytes.length - Long.BYTES), range(pointer.get("to")), true));
        return new Argument.Value(index, bytes, pointers);
    }

    private Command.Ref texture(Node node) throws IOException {
        return new Numbered(node.get("texture").indexIn(textures));
    }

    private Command.Matrix matrix(Node node) throws IOException {
        Scalar scalar = node.get("scalar").choice(Scalar.class);
        if (scalar != Scalar.FLOAT && scalar != Scalar.HALF) {
            throw node.get("scalar").shouldBe("float or half");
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
        return new Range(new Numbered(buffer), offset, node.get("length").number(0, size - offset));
    }
}

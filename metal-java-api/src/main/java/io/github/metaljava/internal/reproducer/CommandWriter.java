package io.github.metaljava.internal.reproducer;

import static io.github.metaljava.internal.reproducer.Json.object;

import io.github.metaljava.internal.spi.SamplerState;
import java.util.List;
import java.util.Map;

/** Spells commands for the manifest. */
final class CommandWriter {
    private CommandWriter() {}

    static Object command(Command command) {
        return switch (command) {
            case Command.BeginCompute begin -> object("op", "compute", "concurrent", begin.concurrent());
            case Command.Barrier _ -> object("op", "barrier");
            case Command.Dispatch dispatch -> dispatch(dispatch);
            case Command.Copy copy ->
                object("op", "copy", "source", range(copy.source()), "target", range(copy.target()));
            case Command.Fill fill ->
                object("op", "fill", "target", range(fill.target()), "value", Byte.toUnsignedInt(fill.value()));
            case Command.CopyTexels copy ->
                object(
                        "op", copy.toTexture() ? "to_texture" : "from_texture",
                        "texture", copy.texture(),
                        "origin", size(copy.origin()),
                        "size", size(copy.size()),
                        "bytes", range(copy.bytes()),
                        "bytesPerRow", copy.bytesPerRow());
            case Command.Multiply product ->
                object(
                        "op", "multiply",
                        "left", matrix(product.left()),
                        "right", matrix(product.right()),
                        "result", matrix(product.result()),
                        "batch", product.batch(),
                        "alpha", Double.toString(product.alpha()),
                        "beta", Double.toString(product.beta()));
        };
    }

    private static Object dispatch(Command.Dispatch dispatch) {
        Map<String, Object> members = object("op", "dispatch", "pipeline", dispatch.pipeline());
        switch (dispatch.launch()) {
            case Command.Launch.Threads(Command.Size count) -> members.put("threads", size(count));
            case Command.Launch.Groups(Command.Size count) -> members.put("groups", size(count));
            case Command.Launch.Indirect(Range counts) -> members.put("indirect", range(counts));
        }
        members.put("groupSize", size(dispatch.group()));
        members.put(
                "arguments",
                dispatch.arguments().stream().map(CommandWriter::argument).toList());
        return members;
    }

    private static Object argument(Argument argument) {
        return switch (argument) {
            case Argument.Buffer(int index, Range bytes) ->
                object("kind", "buffer", "index", index, "bytes", range(bytes));
            case Argument.Value value -> {
                List<?> pointers = value.pointers().entrySet().stream()
                        .map(pointer -> object("at", pointer.getKey(), "to", range(pointer.getValue())))
                        .toList();
                yield object("kind", "value", "index", value.index(), "hex", value.hex(), "pointers", pointers);
            }
            case Argument.ThreadgroupMemory(int index, int length) ->
                object("kind", "threadgroup", "index", index, "length", length);
            case Argument.Texture(int index, int texture) ->
                object("kind", "texture", "index", index, "texture", texture);
            case Argument.Sampler(int index, SamplerState state) ->
                object(
                        "kind", "sampler",
                        "index", index,
                        "linear", state.linear(),
                        "addressing", state.addressing(),
                        "normalized", state.normalized());
        };
    }

    private static Object matrix(Command.Matrix matrix) {
        return object(
                "bytes", range(matrix.bytes()),
                "scalar", matrix.scalar(),
                "rows", matrix.rows(),
                "columns", matrix.columns(),
                "rowBytes", matrix.rowBytes(),
                "matrixBytes", matrix.matrixBytes(),
                "transposed", matrix.transposed());
    }

    private static Object range(Range range) {
        return object("buffer", range.buffer(), "offset", range.offset(), "length", range.length());
    }

    private static Object size(Command.Size size) {
        return List.of(size.x(), size.y(), size.z());
    }
}

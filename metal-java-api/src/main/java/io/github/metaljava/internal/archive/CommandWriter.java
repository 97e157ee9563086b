package io.github.metaljava.internal.archive;

import static io.github.metaljava.internal.archive.Json.object;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.Command.Range;
import io.github.metaljava.internal.command.SamplerState;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns commands into JSON values for the manifest. */
record CommandWriter(Numbering numbering) {
    /** Returns null for a command that changes no result: a replay runs in order, and reads through the library. */
    @Nullable
    Object command(Command command) {
        return switch (command) {
            case Command.BeginCompute begin -> object("op", "compute", "concurrent", begin.concurrent());
            case Command.BeginBlit _,
                    Command.EndEncoding _,
                    Command.Label _,
                    Command.UpdateFence _,
                    Command.WaitForFence _,
                    Command.Synchronize _ -> null;
            case Command.Barrier _ -> object("op", "barrier");
            case Command.Dispatch dispatch -> dispatch(dispatch);
            case Command.Copy copy ->
                object("op", "copy", "source", range(copy.source()), "target", range(copy.target()));
            case Command.Fill fill ->
                object("op", "fill", "target", range(fill.target()), "value", Byte.toUnsignedInt(fill.value()));
            case Command.CopyTexels copy ->
                object(
                        "op", copy.toTexture() ? "to_texture" : "from_texture",
                        "texture", numbering.numberOf(copy.texture()),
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

    private Object dispatch(Command.Dispatch dispatch) {
        Map<String, Object> members = object("op", "dispatch", "pipeline", numbering.numberOf(dispatch.pipeline()));
        switch (dispatch.launch()) {
            case Command.Launch.Threads(Command.Size count) -> members.put("threads", size(count));
            case Command.Launch.Groups(Command.Size count) -> members.put("groups", size(count));
            case Command.Launch.Indirect(Range counts) -> members.put("indirect", range(counts));
        }
        members.put("groupSize", size(dispatch.group()));
        members.put(
                "arguments", dispatch.arguments().stream().map(this::argument).toList());
        return members;
    }

    private Object argument(Argument argument) {
        return switch (argument) {
            case Argument.Buffer(int index, Range bytes, List<Argument.Pointer> _) ->
                object("kind", "buffer", "index", index, "bytes", range(bytes));
            case Argument.Value value -> {
                // An address means nothing in another process.
                byte[] bytes = value.bytes().clone();
                value.pointers()
                        .forEach(pointer ->
                                Arrays.fill(bytes, (int) pointer.at(), (int) pointer.at() + Long.BYTES, (byte) 0));
                List<?> pointers = value.pointers().stream()
                        .map(pointer -> object("at", pointer.at(), "to", range(pointer.target())))
                        .toList();
                yield object(
                        "kind",
                        "value",
                        "index",
                        value.index(),
                        "hex",
                        HexFormat.of().formatHex(bytes),
                        "pointers",
                        pointers);
            }
            case Argument.ThreadgroupMemory(int index, int length) ->
                object("kind", "threadgroup", "index", index, "length", length);
            case Argument.Texture(int index, Command.Ref texture) ->
                object("kind", "texture", "index", index, "texture", numbering.numberOf(texture));
            case Argument.Sampler(int index, Command.Ref _, SamplerState state) ->
                object(
                        "kind", "sampler",
                        "index", index,
                        "linear", state.linear(),
                        "addressing", state.addressing(),
                        "normalized", state.normalized());
        };
    }

    private Object matrix(Command.Matrix matrix) {
        return object(
                "bytes", range(matrix.bytes()),
                "scalar", matrix.scalar(),
                "rows", matrix.rows(),
                "columns", matrix.columns(),
                "rowBytes", matrix.rowBytes(),
                "matrixBytes", matrix.matrixBytes(),
                "transposed", matrix.transposed());
    }

    private Object range(Range range) {
        return object(
                "buffer",
                numbering.numberOf(range.buffer()),
                "offset",
                numbering.startOf(range.buffer()) + range.offset(),
                "length",
                range.length());
    }

    private Object size(Command.Size size) {
        return List.of(size.x(), size.y(), size.z());
    }
}

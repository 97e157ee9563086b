package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendPipeline;
import java.util.List;
import java.util.stream.Stream;

/** A dispatch that still lacks its pipeline and the buffers that it takes whole. */
record Call(Command.Launch launch, Command.Size group, List<Argument> arguments) {
    /** Returns this call with one more argument. */
    Call with(Argument argument) {
        return new Call(
                launch,
                group,
                Stream.concat(arguments.stream(), Stream.of(argument)).toList());
    }

    Call withSlice(int index, BackendBuffer buffer, long offset, long length) {
        return with(new Argument.Buffer(index, new Command.Range(buffer, offset, length), List.of()));
    }

    Call withBytes(int index, byte[] bytes) {
        return with(new Argument.Value(index, bytes, List.of()));
    }

    Call withThreadgroupMemory(int index, int length) {
        return with(new Argument.ThreadgroupMemory(index, length));
    }

    /** Binds the buffers whole, in order, to the lowest indices that this call has left free. */
    Command.Dispatch of(BackendPipeline pipeline, BackendBuffer... buffers) {
        Call call = this;
        int index = 0;
        for (BackendBuffer buffer : buffers) {
            while (call.binds(index)) {
                index++;
            }
            call = call.withSlice(index, buffer, 0, buffer.contents().byteSize());
        }
        return new Command.Dispatch(pipeline, launch, group, call.arguments);
    }

    private boolean binds(int index) {
        return arguments.stream()
                .anyMatch(each ->
                        each.index() == index && (each instanceof Argument.Buffer || each instanceof Argument.Value));
    }
}

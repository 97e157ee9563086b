package io.github.metaljava.internal.command;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a chunk back into commands. */
final class Unpacker implements DispatchVisitor {
    private final List<Command> commands = new ArrayList<>();
    private Command.@Nullable Ref pipeline;
    private List<Argument> arguments = List.of();
    private List<Argument.Pointer> pointers = List.of();

    private Unpacker() {}

    static Stream<Command> unpack(CommandChunk chunk) {
        Unpacker unpacker = new Unpacker();
        chunk.accept(unpacker, unpacker.commands::add);
        return unpacker.commands.stream();
    }

    @Override
    public void pipeline(Command.Ref next) {
        pipeline = next;
        arguments = new ArrayList<>();
    }

    @Override
    public void pointers(int index, List<Argument.Pointer> next) {
        pointers = next;
    }

    @Override
    public void buffer(int index, Command.Ref buffer, long offset, long length) {
        argument(new Argument.Buffer(index, new Command.Range(buffer, offset, length), pointers));
    }

    @Override
    public void value(int index, int[] words, int from, int length) {
        MemorySegment bytes = MemorySegment.ofArray(words).asSlice((long) from * Integer.BYTES, length);
        argument(new Argument.Value(index, bytes.toArray(ValueLayout.JAVA_BYTE), pointers));
    }

    @Override
    public void argument(Argument argument) {
        arguments.add(argument);
        pointers = List.of();
    }

    @Override
    public void launch(boolean countsGroups, long x, long y, long z, int groupX, int groupY, int groupZ) {
        Command.Size count = new Command.Size(x, y, z);
        add(
                countsGroups ? new Command.Launch.Groups(count) : new Command.Launch.Threads(count),
                groupX,
                groupY,
                groupZ);
    }

    @Override
    public void launchIndirect(Command.Range counts, int groupX, int groupY, int groupZ) {
        add(new Command.Launch.Indirect(counts), groupX, groupY, groupZ);
    }

    private void add(Command.Launch launch, int x, int y, int z) {
        commands.add(
                new Command.Dispatch(Objects.requireNonNull(pipeline), launch, new Command.Size(x, y, z), arguments));
    }
}

package io.github.metaljava.internal.command;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommandStreamTest {
    private record Named(int number) implements Command.Ref {}

    private static final Command.Size ONE = new Command.Size(1, 1, 1);

    private final Random random = new Random(1);

    private Command.Range range() {
        return new Command.Range(
                new Named(random.nextInt()), random.nextLong(Long.MAX_VALUE), random.nextLong(1, Long.MAX_VALUE));
    }

    private Command.Size size(long most) {
        return new Command.Size(random.nextLong(1, most), random.nextLong(1, most), random.nextLong(1, most));
    }

    private Argument argument() {
        int index = random.nextInt(31);
        List<Argument.Pointer> pointers =
                random.nextBoolean() ? List.of() : List.of(new Argument.Pointer(8, range(), true));
        byte[] bytes = new byte[random.nextInt(10) == 0 ? random.nextInt(4090, 4097) : random.nextInt(1, 20)];
        random.nextBytes(bytes);
        return switch (random.nextInt(4)) {
            case 0 -> new Argument.Buffer(index, range(), pointers);
            case 1 -> new Argument.Value(index, bytes, pointers);
            case 2 -> new Argument.Texture(127, new Named(index));
            default -> new Argument.ThreadgroupMemory(index, bytes.length);
        };
    }

    private Command command() {
        Command.Launch launch = switch (random.nextInt(3)) {
            case 0 -> new Command.Launch.Threads(size(1L << 32));
            case 1 -> new Command.Launch.Groups(size(1L << 32));
            default -> new Command.Launch.Indirect(range());
        };
        List<Argument> arguments =
                Stream.generate(this::argument).limit(random.nextInt(6)).toList();
        return random.nextInt(4) == 0
                ? new Command.Copy(range(), range())
                : new Command.Dispatch(new Named(random.nextInt()), launch, size(Integer.MAX_VALUE), arguments);
    }

    /** Returns what is equal for equal commands, which the arrays of their values are not. */
    private static Object comparable(Command command) {
        return command instanceof Command.Dispatch(var pipeline, var launch, var group, var arguments)
                ? List.of(
                        pipeline,
                        launch,
                        group,
                        arguments.stream()
                                .map(argument ->
                                        argument instanceof Argument.Value(int index, byte[] bytes, var pointers)
                                                ? List.of(index, HexFormat.of().formatHex(bytes), pointers)
                                                : argument)
                                .toList())
                : command;
    }

    @Test
    void commandsComeBackAsTheyWentInWhereverTheChunksEnd() {
        for (int length = 0; length < 200; length++) {
            List<Command> commands =
                    Stream.generate(this::command).limit(length).toList();
            CommandStream stream = CommandStream.of(commands);
            List<Object> read = new ArrayList<>();

            stream.forEach(command -> read.add(comparable(command)));

            assertEquals(commands.stream().map(CommandStreamTest::comparable).toList(), read);
            assertEquals(length, stream.size());
        }
    }

    @Test
    void aDispatchThatBrokeOffIsLeftOutAndLendsTheNextNoArgument() {
        Command whole = new Command.Dispatch(new Named(2), new Command.Launch.Groups(ONE), ONE, List.of());
        CommandStream stream = new CommandStream();

        stream.pipeline(stream.register(new Named(1)));
        stream.argument(argument());
        stream.add(Command.BEGIN_COMPUTE);
        stream.add(whole);

        assertEquals(List.of(Command.BEGIN_COMPUTE, whole), stream.stream().toList());
        assertEquals(2, stream.size());
    }

    @Test
    void aCommandThatComesBeforeALaunchGoesBeforeThatWholeDispatch() {
        CommandStream stream = new CommandStream();
        List<Command> expected = new ArrayList<>();
        for (int i = 0; i < 500; i++) {
            List<Argument> arguments =
                    Stream.generate(this::argument).limit(i % 4).toList();
            expected.add(new Command.Barrier());
            expected.add(new Command.Dispatch(new Named(i), new Command.Launch.Groups(ONE), ONE, arguments));

            stream.pipeline(stream.register(new Named(i)));
            arguments.forEach(stream::argument);
            stream.add(new Command.Barrier());
            stream.launch(true, 1, 1, 1, 1, 1, 1);
        }

        assertEquals(
                expected.stream().map(CommandStreamTest::comparable).toList(),
                stream.stream().map(CommandStreamTest::comparable).toList());
    }

    @Test
    void aChunkThatIsAnnouncedCanBeReadAndNeverChanges() {
        CommandStream stream = new CommandStream();
        CommandChunk[] next = {stream.first};
        List<Object> early = new ArrayList<>();
        stream.whenChunkIsFull(() -> {
            Unpacker.unpack(next[0]).forEach(command -> early.add(comparable(command)));
            next[0] = next[0].next();
        });
        List<Command> commands =
                IntStream.range(0, 2000).mapToObj(_ -> command()).toList();

        commands.forEach(stream::add);
        Unpacker.unpack(next[0]).forEach(command -> early.add(comparable(command)));

        assertEquals(commands.stream().map(CommandStreamTest::comparable).toList(), early);
    }
}

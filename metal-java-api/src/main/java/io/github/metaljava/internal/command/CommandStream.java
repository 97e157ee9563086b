package io.github.metaljava.internal.command;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Commands, packed into {@link CommandChunk}s of words, so that one core can read them as fast as another writes them. The
 * words refer to objects by their numbers in a table. The methods that write a dispatch match those of {@link
 * DispatchVisitor}, and iterating unpacks it. A dispatch counts only from its launch on: until then other commands go before
 * it, and the next dispatch takes its place.
 */
public final class CommandStream implements Iterable<Command> {
    /** In words. The first chunk has room for a {@code run} with three buffers and a number, and the largest for some 70. */
    private static final int FIRST_CHUNK = 30;

    private static final int LARGEST_CHUNK = 2048;

    /** Roughly what an object takes on the heap. So the limit on a recording keeps the table's numbers to 24 bits. */
    private static final int OBJECT_BYTES = 48;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    public final CommandChunk first = new CommandChunk(this, 0, FIRST_CHUNK);

    /** It only grows. Those who read a published chunk may meet a newer copy. */
    volatile Object[] objects = new Object[6];

    private CommandChunk last = first;
    private Runnable chunkListener = () -> {};

    /** Where the next entry goes in the last chunk. The words from its length to here are a dispatch with no launch yet. */
    private int end;

    private int objectCount;
    private int otherObjects;
    private int size;
    private int encoders;

    public static CommandStream of(List<Command> commands) {
        CommandStream stream = new CommandStream();
        commands.forEach(stream::add);
        return stream;
    }

    /** Returns the number of commands. */
    public int size() {
        return size;
    }

    /** Returns how many encoders have ended. A multiplication counts as one. */
    public int encoders() {
        return encoders;
    }

    /** Returns roughly what this takes on the heap. */
    public long byteSize() {
        return ((long) last.start + last.length) * Integer.BYTES + ((long) objectCount + otherObjects) * OBJECT_BYTES;
    }

    /** Counts objects towards that size, which are kept for the commands outside the table. */
    public void countObjects(int count) {
        otherObjects += count;
    }

    /** Sets what the writing thread calls once it has published a chunk. */
    public void whenChunkIsFull(Runnable listener) {
        chunkListener = listener;
    }

    /** Adds an object to the table, and returns its number. */
    public int register(Object object) {
        if (objectCount == objects.length) {
            objects = Arrays.copyOf(objects, 2 * objectCount);
        }
        objects[objectCount] = object;
        return objectCount++;
    }

    public void add(Command command) {
        if (command instanceof Command.Dispatch(var pipeline, var launch, var group, var arguments)) {
            int x = Math.toIntExact(group.x());
            int y = Math.toIntExact(group.y());
            int z = Math.toIntExact(group.z());
            pipeline(register(pipeline));
            arguments.forEach(this::argument);
            switch (launch) {
                case Command.Launch.Threads(var count) -> launch(false, count.x(), count.y(), count.z(), x, y, z);
                case Command.Launch.Groups(var count) -> launch(true, count.x(), count.y(), count.z(), x, y, z);
                case Command.Launch.Indirect(var counts) -> launchIndirect(counts, x, y, z);
            }
        } else {
            reserve(1);
            int at = last.length++;
            System.arraycopy(last.words, at, last.words, at + 1, end++ - at);
            last.words[at] = CommandChunk.head(CommandChunk.COMMAND, 0, register(command));
            size++;
            encoders += command instanceof Command.EndEncoding || command instanceof Command.Multiply ? 1 : 0;
        }
    }

    public void pipeline(int pipeline) {
        end = last.length;
        append(CommandChunk.PIPELINE, 0, pipeline, 0);
    }

    /** Takes an argument of any kind. */
    public void argument(Argument argument) {
        switch (argument) {
            case Argument.Buffer(int index, var range, var pointers) -> {
                pointers(index, pointers);
                buffer(index, register(range.buffer()), range.offset(), range.length());
            }
            case Argument.Value(int index, byte[] bytes, var pointers) -> {
                pointers(index, pointers);
                value(index, bytes);
            }
            default -> append(CommandChunk.ARGUMENT, 0, register(argument), 0);
        }
    }

    private void pointers(int index, List<Argument.Pointer> pointers) {
        if (!pointers.isEmpty()) {
            append(CommandChunk.POINTERS, index, register(pointers), 0);
            countObjects(2 * pointers.size());
        }
    }

    public void buffer(int index, int buffer, long offset, long length) {
        int at = append(CommandChunk.BUFFER, index, buffer, 4);
        last.putLong(at, offset);
        last.putLong(at + 2, length);
    }

    public void value(int index, byte[] bytes) {
        int at = append(CommandChunk.VALUE, index, bytes.length, CommandChunk.wordsFor(bytes.length));
        int[] words = last.words;
        int next = 0;
        for (; next <= bytes.length - Integer.BYTES; next += Integer.BYTES) {
            words[at++] = (int) WORD.get(bytes, next);
        }
        if (next < bytes.length) {
            words[at] = (int) WORD.get(Arrays.copyOfRange(bytes, next, next + Integer.BYTES), 0);
        }
    }

    public void launch(boolean countsGroups, long x, long y, long z, int groupX, int groupY, int groupZ) {
        int at = append(CommandChunk.LAUNCH, countsGroups ? 1 : 0, 0, 9);
        last.putLong(at + 3, x);
        last.putLong(at + 5, y);
        last.putLong(at + 7, z);
        endDispatch(at, groupX, groupY, groupZ);
    }

    public void launchIndirect(Command.Range counts, int groupX, int groupY, int groupZ) {
        endDispatch(append(CommandChunk.LAUNCH_INDIRECT, 0, register(counts), 3), groupX, groupY, groupZ);
    }

    private void endDispatch(int at, int groupX, int groupY, int groupZ) {
        int[] words = last.words;
        words[at] = groupX;
        words[at + 1] = groupY;
        words[at + 2] = groupZ;
        last.length = end;
        size++;
    }

    /** Adds an entry with room for more words after its first, and returns where those start in the last chunk. */
    private int append(int tag, int index, int number, int more) {
        reserve(1 + more);
        int at = end;
        last.words[at] = CommandChunk.head(tag, index, number);
        end = at + 1 + more;
        return at + 1;
    }

    private void reserve(int words) {
        if (words > last.words.length - end) {
            addChunk(words);
        }
    }

    /** Moves the unfinished dispatch to a new chunk, with room for several of its size, so that large values waste little. */
    private void addChunk(int more) {
        CommandChunk full = last;
        int unfinished = end - full.length;
        int capacity = Math.max(4 * (unfinished + more), Math.min(4 * full.words.length, LARGEST_CHUNK));
        last = new CommandChunk(this, full.start + full.length, capacity);
        System.arraycopy(full.words, full.length, last.words, 0, unfinished);
        end = unfinished;
        full.next = last;
        chunkListener.run();
    }

    /** Unpacks the commands, one chunk at a time. */
    public Stream<Command> stream() {
        return Stream.iterate(first, Objects::nonNull, CommandChunk::next).flatMap(Unpacker::unpack);
    }

    @Override
    public Iterator<Command> iterator() {
        return stream().iterator();
    }
}

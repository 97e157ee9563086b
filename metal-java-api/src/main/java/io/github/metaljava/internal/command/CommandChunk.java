package io.github.metaljava.internal.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of a {@link CommandStream}. It has an entry for each call of a {@link DispatchVisitor}, and for each other command.
 * An entry's first word has its tag in the low 3 bits, an index in the next 5, and a number in the other 24. A {@code long} takes two words.
 */
public final class CommandChunk {
    /** Takes the commands that are no dispatches. */
    public interface Sink<E extends Exception> {
        void accept(Command command) throws E;
    }

    // The number of these is that of an object in the stream's table.
    static final int COMMAND = 0;
    static final int PIPELINE = 1;
    static final int POINTERS = 2;
    static final int ARGUMENT = 3;

    /** The offset and the length follow. */
    static final int BUFFER = 4;

    /** The number counts the bytes that follow. */
    static final int VALUE = 5;

    /** The index is 1 if the grid counts groups. The sides of a group follow, and then those of the grid. */
    static final int LAUNCH = 6;

    /** The number is that of the counts' range. The sides of a group follow. */
    static final int LAUNCH_INDIRECT = 7;

    final int[] words;

    /** How many words the chunks before this one have. */
    final int start;

    /** How many words its commands take. It has only whole ones. */
    int length;

    /** Setting this publishes the chunk, which never changes again. */
    volatile @Nullable CommandChunk next;

    private final CommandStream stream;

    CommandChunk(CommandStream stream, int start, int capacity) {
        this.stream = stream;
        this.words = new int[capacity];
        this.start = start;
    }

    static int head(int tag, int index, int number) {
        return number << 8 | index << 3 | tag;
    }

    /** Returns the number of words that so many bytes take. */
    public static int wordsFor(int bytes) {
        return (bytes + Integer.BYTES - 1) >>> 2;
    }

    /** Returns null for the last chunk. Any other may be read while the stream is still being written. */
    public @Nullable CommandChunk next() {
        return next;
    }

    /** Passes the entries on, in their order. */
    @SuppressWarnings("unchecked") // The tag tells the type of the object.
    public <E extends Exception> void accept(DispatchVisitor visitor, Sink<E> others) throws E {
        Object[] objects = stream.objects;
        for (int at = 0; at < length; ) {
            int head = words[at++];
            int index = head >> 3 & 31;
            int number = head >>> 8;
            switch (head & 7) {
                case PIPELINE -> visitor.pipeline((Command.Ref) objects[number]);
                case POINTERS -> visitor.pointers(index, (List<Argument.Pointer>) objects[number]);
                case ARGUMENT -> visitor.argument((Argument) objects[number]);
                case BUFFER -> {
                    visitor.buffer(index, (Command.Ref) objects[number], getLong(at), getLong(at + 2));
                    at += 4;
                }
                case VALUE -> {
                    visitor.value(index, words, at, number);
                    at += wordsFor(number);
                }
                case LAUNCH -> {
                    visitor.launch(
                            index == 1,
                            getLong(at + 3),
                            getLong(at + 5),
                            getLong(at + 7),
                            words[at],
                            words[at + 1],
                            words[at + 2]);
                    at += 9;
                }
                case LAUNCH_INDIRECT -> {
                    visitor.launchIndirect((Command.Range) objects[number], words[at], words[at + 1], words[at + 2]);
                    at += 3;
                }
                default -> others.accept((Command) objects[number]);
            }
        }
    }

    void putLong(int at, long value) {
        words[at] = (int) value;
        words[at + 1] = (int) (value >> Integer.SIZE);
    }

    private long getLong(int at) {
        return (long) words[at + 1] << Integer.SIZE | Integer.toUnsignedLong(words[at]);
    }
}

package io.github.metaljava.portable.aot;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;

/** Reads what {@link FieldWriter} wrote. No length is believed before the bytes for it are known to be there. */
final class FieldReader {
    static final int LARGEST_FILE = 64 << 20;

    private final ByteBuffer bytes;

    /** Reads one item. */
    @FunctionalInterface
    interface Item<T> {
        T read() throws IOException;
    }

    FieldReader(String name, byte[] file) throws IOException {
        byte[] magic = FieldWriter.MAGIC.getBytes(StandardCharsets.US_ASCII);
        int end = file.length - Integer.BYTES;
        if (end < magic.length || !Arrays.equals(magic, 0, magic.length, file, 0, magic.length)) {
            throw new IOException("it is not a file of precompiled kernels");
        }
        if (file.length > LARGEST_FILE) {
            throw new IOException("it has more than " + LARGEST_FILE + " bytes");
        }
        bytes = ByteBuffer.wrap(file, magic.length, end - magic.length);
        int version = need(Integer.BYTES).getInt();
        if (version != FieldWriter.VERSION) {
            throw new IOException("it has format version %s, but this release of metal-java reads only version %s"
                    .formatted(version, FieldWriter.VERSION));
        }
        CRC32 checksum = new CRC32();
        checksum.update(file, 0, end);
        if ((int) checksum.getValue() != ByteBuffer.wrap(file).getInt(end)) {
            throw new IOException(
                    "its checksum is wrong, so it was cut short or changed, perhaps by a build's resource filtering");
        }
        String stated = string();
        if (!stated.equals(name)) {
            throw new IOException("it was written as " + stated);
        }
    }

    private ByteBuffer need(int count) throws IOException {
        if (count > bytes.remaining()) {
            throw new IOException("it ends in the middle of a field");
        }
        return bytes;
    }

    int integer(int least, int most) throws IOException {
        int value = need(Integer.BYTES).getInt();
        if (value < least || value > most) {
            throw new IOException("it has %s where a number from %s to %s belongs".formatted(value, least, most));
        }
        return value;
    }

    long size() throws IOException {
        long value = need(Long.BYTES).getLong();
        if (value < 0) {
            throw new IOException("it has a negative size");
        }
        return value;
    }

    boolean flag() throws IOException {
        return need(1).get() != 0;
    }

    private int count() throws IOException {
        int count = integer(0, LARGEST_FILE);
        need(count);
        return count;
    }

    String string() throws IOException {
        byte[] encoded = new byte[count()];
        bytes.get(encoded);
        return new String(encoded, StandardCharsets.UTF_8);
    }

    <E extends Enum<E>> E word(Class<E> type) throws IOException {
        String word = string();
        try {
            return Enum.valueOf(type, word);
        } catch (IllegalArgumentException e) {
            throw new IOException("it has the unknown word '" + word + "'", e);
        }
    }

    <T> List<T> list(Item<T> item) throws IOException {
        List<T> items = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            items.add(item.read());
        }
        return List.copyOf(items);
    }

    boolean isAtEnd() {
        return !bytes.hasRemaining();
    }

    void finish() throws IOException {
        if (!isAtEnd()) {
            throw new IOException("it goes on after its last field");
        }
    }
}

package io.github.metaljava.internal.graph;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks that a graph file has all of its sections, whole. The framing is that of MLIR's "Bytecode Format". */
final class MlirBytecode {
    private static final byte[] MAGIC = {'M', 'L', (byte) 0xEF, 'R'};
    private static final long NEWEST_VERSION = 6;
    private static final int HAS_ALIGNMENT = 0x80;

    /** Strings, dialects, attributes and types, their offsets, and the operations. */
    private static final List<Integer> REQUIRED = List.of(0, 1, 2, 3, 4);

    private static final int PROPERTIES = 8;
    private static final long FIRST_VERSION_WITH_PROPERTIES = 5;

    private final InputStream in;
    private final long size;
    private long position;

    private MlirBytecode(InputStream in, long size) {
        this.in = in;
        this.size = size;
    }

    /** A file in a format that is newer than this class is left to the helper process. */
    static void check(Path file, String name) throws IOException, MalformedPackageException {
        long size = Files.size(file);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            new MlirBytecode(in, size).check(name);
        } catch (EOFException _) {
            throw new MalformedPackageException(
                    "%s is truncated: its %s bytes end before its last section does.".formatted(name, size));
        }
    }

    private void check(String name) throws IOException, MalformedPackageException {
        byte[] magic = {(byte) read(), (byte) read(), (byte) read(), (byte) read()};
        if (Arrays.equals(magic, new byte[MAGIC.length])) {
            throw new MalformedPackageException(name + " starts with zeros, as if it was never written.");
        }
        long version = Arrays.equals(magic, MAGIC) ? number() : -1;
        if (version < 0 || version > NEWEST_VERSION) {
            return;
        }
        while (read() != 0) {
            // The name of the producer.
        }
        Set<Integer> sections = new HashSet<>();
        while (position < size) {
            int id = read();
            long length = number();
            if ((id & HAS_ALIGNMENT) != 0) {
                long alignment = Math.max(1, number());
                skip(Math.floorMod(-position, alignment));
            }
            skip(length);
            if (!sections.add(id & ~HAS_ALIGNMENT)) {
                throw new MalformedPackageException("%s is damaged: section %s comes again before byte %s."
                        .formatted(name, id & ~HAS_ALIGNMENT, position));
            }
        }
        if (!sections.containsAll(REQUIRED)
                || (version >= FIRST_VERSION_WITH_PROPERTIES && !sections.contains(PROPERTIES))) {
            throw new EOFException();
        }
    }

    /** The zeros at the low end of the first byte count the bytes that follow. */
    private long number() throws IOException {
        int first = read();
        int more = first == 0 ? Long.BYTES : Integer.numberOfTrailingZeros(first);
        long rest = 0;
        for (int i = 0; i < more; i++) {
            rest |= (long) read() << (Byte.SIZE * i);
        }
        return first == 0 ? rest : (rest << Byte.SIZE | first) >>> (more + 1);
    }

    private int read() throws IOException {
        int value = in.read();
        if (value < 0) {
            throw new EOFException();
        }
        position++;
        return value;
    }

    private void skip(long length) throws IOException {
        if (length < 0 || length > size - position) {
            throw new EOFException();
        }
        in.skipNBytes(length);
        position += length;
    }
}

package io.github.metaljava.portable.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.metaljava.internal.spi.CompileFailure;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * Remembers what a tool made of its input. The key is the whole input, so no entry can go stale, and each entry ends
 * with a checksum, so a damaged one is made again. A cache that cannot be read or written only costs time.
 */
public final class ArtifactCache {
    private static final long DEFAULT_CAPACITY = 512L << 20;

    private final CacheFolder folder;
    private final long capacity;

    /** Makes an entry that is missing. */
    @FunctionalInterface
    public interface Maker {
        byte[] make() throws CompileFailure, IOException;
    }

    public ArtifactCache(CacheFolder folder) {
        this(folder, DEFAULT_CAPACITY);
    }

    ArtifactCache(CacheFolder folder, long capacity) {
        this.folder = folder;
        this.capacity = capacity;
    }

    /** Returns a name for these inputs, and for the version of the tools. */
    public static String key(List<String> inputs) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(LlvmArchive.VERSION.getBytes(UTF_8));
            for (String input : inputs) {
                digest.update((input.length() + ":" + input).getBytes(UTF_8));
            }
            return HexFormat.of().formatHex(digest.digest(), 0, 20);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every Java platform has SHA-256", e);
        }
    }

    public byte[] get(List<String> inputs, Maker maker) throws CompileFailure, IOException {
        String key = key(inputs);
        Optional<byte[]> known = read(key);
        if (known.isPresent()) {
            return known.get();
        }
        byte[] made = maker.make();
        // Listing the folder is slow, so one write in 256 pays for it.
        if (write(key, made) && key.startsWith("00")) {
            trim();
        }
        return made;
    }

    private Optional<byte[]> read(String key) {
        try {
            Path file = folder.subfolder("compiled").resolve(key);
            long size = Files.size(file) - Integer.BYTES;
            if (size < 0 || size > DEFAULT_CAPACITY) {
                return Optional.empty();
            }
            // The precompiled header has over 10 MB, so a small heap has room for it only once.
            byte[] content = new byte[(int) size];
            try (InputStream entry = Files.newInputStream(file)) {
                if (entry.readNBytes(content, 0, content.length) < size
                        || !Arrays.equals(entry.readNBytes(Integer.BYTES), seal(key, content))) {
                    return Optional.empty();
                }
            }
            boolean _ = file.toFile().setLastModified(System.currentTimeMillis());
            return Optional.of(content);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private boolean write(String key, byte[] content) {
        try {
            folder.replace(
                    folder.subfolder("compiled").resolve(key),
                    new SequenceInputStream(
                            new ByteArrayInputStream(content), new ByteArrayInputStream(seal(key, content))));
            return true;
        } catch (IOException _) {
            return false;
        }
    }

    private static byte[] seal(String key, byte[] content) {
        CRC32C checksum = new CRC32C();
        checksum.update(key.getBytes(UTF_8));
        checksum.update(content);
        return ByteBuffer.allocate(Integer.BYTES)
                .putInt((int) checksum.getValue())
                .array();
    }

    /** Deletes the entries that were used longest ago, until the rest fit. */
    void trim() throws IOException {
        record Entry(File file, long used, long size) {}
        List<Entry> newestFirst;
        try (Stream<Path> files = Files.list(folder.subfolder("compiled"))) {
            newestFirst = files.map(Path::toFile)
                    .map(file -> new Entry(file, file.lastModified(), file.length()))
                    .sorted(Comparator.comparingLong(Entry::used).reversed())
                    .toList();
        }
        long total = 0;
        for (Entry entry : newestFirst) {
            total += entry.size();
            if (total > capacity) {
                Files.deleteIfExists(entry.file().toPath());
            }
        }
    }
}

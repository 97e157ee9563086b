package io.github.metaljava.internal.reproducer;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** A reproducer's file: a ZIP archive that begins with the manifest. Reading one unpacks nothing to disk. */
public final class ReproducerArchive implements Closeable {
    static final String FORMAT = "metal-java reproducer";
    static final int VERSION = 1;

    private static final String MANIFEST = "reproducer.json";
    private static final int MAX_MANIFEST_BYTES = 64 << 20;

    private final ZipFile archive;
    private final Reproducer contents;

    private ReproducerArchive(ZipFile archive) throws IOException {
        this.archive = archive;
        Blob manifest = find(MANIFEST)
                .orElseThrow(
                        () -> new MalformedReproducerException("is not a reproducer: it has no " + MANIFEST + "."));
        if (manifest.size() > MAX_MANIFEST_BYTES) {
            throw MalformedReproducerException.damaged("its manifest has more than " + MAX_MANIFEST_BYTES + " bytes");
        }
        this.contents = new ManifestReader(this::find).read(new String(manifest.toArray(), StandardCharsets.UTF_8));
    }

    /**
     * Reads the manifest and the source. Data is read when it is asked for, until the archive is closed.
     *
     * @throws MalformedReproducerException if the file is no reproducer, is damaged or is too new
     */
    public static ReproducerArchive open(Path file) throws IOException {
        ZipFile archive;
        try {
            archive = new ZipFile(file.toFile());
        } catch (ZipException | EOFException e) {
            throw new MalformedReproducerException(
                    Files.size(file) == 0
                            ? "is empty."
                            : beginsLikeOne(file)
                                    ? "is truncated or damaged: " + e.getMessage() + "."
                                    : "is not a reproducer.");
        }
        try {
            return new ReproducerArchive(archive);
        } catch (IOException | RuntimeException | Error e) {
            archive.close();
            throw e;
        }
    }

    private Optional<Blob> find(String name) {
        return Optional.ofNullable(archive.getEntry(name))
                .filter(entry -> entry.getSize() >= 0)
                .map(entry -> new EntryBlob(archive, entry));
    }

    public Reproducer contents() {
        return contents;
    }

    @Override
    public void close() throws IOException {
        archive.close();
    }

    private static boolean beginsLikeOne(Path file) throws IOException {
        int nameOffset = 30;
        try (InputStream input = Files.newInputStream(file)) {
            String start = new String(input.readNBytes(nameOffset + MANIFEST.length()), StandardCharsets.ISO_8859_1);
            return start.startsWith("PK") && start.startsWith(MANIFEST, nameOffset);
        }
    }

    /** Fails now if {@link #write} would for want of a folder or a permission, or would destroy some other file. */
    public static void checkWritable(Path file) throws IOException {
        if (Files.exists(file) && !(Files.isRegularFile(file) && (Files.size(file) == 0 || beginsLikeOne(file)))) {
            throw new IOException("it exists and is no reproducer, so it is not replaced");
        }
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder)) {
            throw new IOException("there is no folder " + folder);
        }
        if (!Files.isWritable(folder)) {
            throw new IOException("the folder " + folder + " is read-only");
        }
    }

    /** Writes a file, which appears whole or not at all. What could not be read again is refused. */
    public static void write(Reproducer reproducer, Path file) throws IOException {
        checkWritable(file);
        ManifestWriter writer = new ManifestWriter();
        byte[] manifest = writer.manifest(reproducer).getBytes(StandardCharsets.UTF_8);
        long sourceBytes = writer.entries().entrySet().stream()
                .filter(entry -> entry.getKey().endsWith(".metal"))
                .mapToLong(entry -> entry.getValue().size())
                .sum();
        if (manifest.length > MAX_MANIFEST_BYTES || sourceBytes > ManifestReader.MAX_SOURCE_BYTES) {
            throw new IOException("a reproducer holds 64 MiB of commands and 256 MiB of source; submit less at a time");
        }
        Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
        try {
            try (FileChannel channel =
                            FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
                    ZipOutputStream zip =
                            new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)))) {
                zip.setLevel(Deflater.BEST_SPEED);
                add(zip, MANIFEST, Blob.of(MemorySegment.ofArray(manifest)));
                for (Map.Entry<String, Blob> entry : writer.entries().entrySet()) {
                    add(zip, entry.getKey(), entry.getValue());
                }
                zip.finish();
                zip.flush();
                channel.force(false);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static void add(ZipOutputStream zip, String name, Blob bytes) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        try (InputStream input = bytes.open()) {
            input.transferTo(zip);
        }
    }
}

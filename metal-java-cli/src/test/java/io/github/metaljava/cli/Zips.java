package io.github.metaljava.cli;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Reads and edits archives with the JDK alone, as a user's own tools would. */
final class Zips {
    private Zips() {}

    static Map<String, byte[]> read(Path file) throws IOException {
        Map<String, byte[]> entries = new LinkedHashMap<>();
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                entries.put(entry.getName(), zip.readAllBytes());
            }
        }
        return entries;
    }

    static void write(Path file, Map<String, byte[]> entries) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue());
            }
        }
    }

    static void edit(Path file, String entry, Consumer<ByteBuffer> change) throws IOException {
        Map<String, byte[]> entries = read(file);
        change.accept(ByteBuffer.wrap(entries.get(entry)).order(ByteOrder.LITTLE_ENDIAN));
        write(file, entries);
    }

    static String manifest(Path file) throws IOException {
        return new String(read(file).get("reproducer.json"), StandardCharsets.UTF_8);
    }

    static void replaceInManifest(Path file, String old, String replacement) throws IOException {
        String manifest = manifest(file);
        assertTrue(manifest.contains(old), manifest);
        Map<String, byte[]> entries = read(file);
        entries.put("reproducer.json", manifest.replace(old, replacement).getBytes(StandardCharsets.UTF_8));
        write(file, entries);
    }

    static float[] floats(Path file, String entry) throws IOException {
        return MemorySegment.ofArray(read(file).get(entry)).toArray(ValueLayout.JAVA_FLOAT_UNALIGNED);
    }
}

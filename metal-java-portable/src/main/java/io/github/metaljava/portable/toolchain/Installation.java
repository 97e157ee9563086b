package io.github.metaljava.portable.toolchain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.metaljava.portable.platform.Platform;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Unpacks clang and lld into the cache, once for all the processes of a user. */
final class Installation {
    /** File locks belong to the whole JVM. A string literal is one object even for copies of this class. */
    private static final Object JVM_WIDE = "io.github.metaljava.portable.toolchain.Installation";

    private Installation() {}

    /** Returns the folder with the programs, having unpacked them if they are missing or have changed. */
    static Path ensure(CacheFolder cache, Platform platform, LlvmArchive archive) throws IOException {
        Path folder = cache.subfolder("llvm-" + LlvmArchive.VERSION + "-" + platform.classifier());
        // Names on disk and in the jar. Lld takes its default mode from its name.
        Map<String, String> files = new TreeMap<>(platform.system().llvmLibraries());
        files.putAll(Map.of("clang", "clang", "ld.lld", "lld"));
        if (isIntact(folder, files.keySet())) {
            return folder;
        }
        synchronized (JVM_WIDE) {
            try (FileChannel channel = FileChannel.open(
                            folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock _ = channel.lock()) {
                if (!isIntact(folder, files.keySet())) {
                    unpack(cache, archive, folder, files);
                }
            }
        }
        return folder;
    }

    private static void unpack(CacheFolder cache, LlvmArchive archive, Path folder, Map<String, String> files)
            throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            try (InputStream content = archive.open(file.getValue())) {
                cache.replace(folder.resolve(file.getKey()), content);
            }
        }
        cache.replace(
                folder.resolve("receipt"),
                new ByteArrayInputStream(describe(folder, files.keySet()).getBytes(ISO_8859_1)));
    }

    private static boolean isIntact(Path folder, Set<String> names) throws IOException {
        Path receipt = folder.resolve("receipt");
        return Files.isRegularFile(receipt)
                && Files.readString(receipt, ISO_8859_1).equals(describe(folder, names));
    }

    /** Sizes and times stand in for checksums, which would mean reading 275 MB at every start. */
    private static String describe(Path folder, Set<String> names) {
        StringBuilder description = new StringBuilder();
        for (String name : names) {
            File file = folder.resolve(name).toFile();
            description.append(name + " " + file.length() + " " + file.lastModified() + " " + file.canExecute() + "\n");
        }
        return description.toString();
    }
}

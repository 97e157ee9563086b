package io.github.metaljava.portable.toolchain;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.FileNames;
import io.github.metaljava.portable.platform.Platform;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * A folder that only this user can enter, and from which programs can run. Files appear in it whole or not at all, so
 * any number of processes may share it, and any of them may be killed.
 */
public final class CacheFolder {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");
    private static final FileAttribute<?> PRIVATE = PosixFilePermissions.asFileAttribute(OWNER_ONLY);

    /** No compilation takes this long, so an older scratch file was left by a process that was killed. */
    private static final Duration ABANDONED_AFTER = Duration.ofHours(6);

    private final Path root;

    private CacheFolder(Path root) {
        this.root = root;
    }

    static CacheFolder ofUser() throws BackendFailure {
        String configured = System.getenv("XDG_CACHE_HOME");
        // The XDG specification says to ignore a relative path.
        String home = System.getProperty("user.home", "");
        String usual = Platform.current().system().caches();
        String caches = configured != null && configured.startsWith("/")
                ? configured
                : home.isEmpty() ? usual : home + "/" + usual;
        String temporary = new File(System.getProperty("java.io.tmpdir", "/tmp")).getAbsolutePath();
        String user = System.getProperty("user.name", "").replaceAll("\\P{ASCII}", "_");
        return firstUsable(List.of(caches + "/metal-java", temporary + "/metal-java-" + user));
    }

    static CacheFolder firstUsable(List<String> candidates) throws BackendFailure {
        List<String> refusals = new ArrayList<>();
        for (String candidate : candidates) {
            try {
                CacheFolder folder = new CacheFolder(claim(FileNames.parse(candidate)));
                folder.removeAbandonedScratch();
                return folder;
            } catch (IOException e) {
                refusals.add("  " + candidate + ": " + e);
            }
        }
        throw new BackendFailure("The compiler has no usable cache folder.\n" + String.join("\n", refusals)
                + "\nSet XDG_CACHE_HOME to a writable folder of your own from which programs can run.");
    }

    private static Path claim(Path candidate) throws IOException {
        if (!candidate.isAbsolute()) {
            throw new IOException("the user has no home folder");
        }
        Files.createDirectories(candidate, PRIVATE);
        // A link may lead to a name that Java could use here, but not pass on to clang.
        Path folder = FileNames.parse(candidate.toRealPath().toString());
        // Java cannot ask for the user's id, but a new file has it.
        Path probe = newFile(folder);
        try {
            if (!Files.getOwner(probe).equals(Files.getOwner(folder))
                    || !Files.getOwner(probe).equals(Files.getOwner(candidate, LinkOption.NOFOLLOW_LINKS))) {
                throw new IOException("it belongs to another user");
            }
            if (!Files.isExecutable(probe)) {
                throw new IOException("its file system does not let programs run");
            }
        } finally {
            Files.delete(probe);
        }
        Files.setPosixFilePermissions(folder, OWNER_ONLY);
        return folder;
    }

    /** {@code Files.createTempFile} fails in every folder if it cannot encode {@code java.io.tmpdir}. */
    private static Path newFile(Path folder) throws IOException {
        return Files.createFile(folder.resolve(UUID.randomUUID().toString()), PRIVATE);
    }

    private void removeAbandonedScratch() throws IOException {
        Instant limit = Instant.now().minus(ABANDONED_AFTER);
        try (DirectoryStream<Path> files = Files.newDirectoryStream(subfolder("scratch"))) {
            for (Path file : files) {
                // Unlike Files, File does not throw when another process has just removed the file.
                if (file.toFile().lastModified() < limit.toEpochMilli()) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }

    /** Returns a folder inside this one, which exists even if the user has just emptied the cache. */
    public Path subfolder(String name) throws IOException {
        Path folder = root.resolve(name);
        return Files.isDirectory(folder) ? folder : Files.createDirectories(folder, PRIVATE);
    }

    /** Creates an empty file with a name of its own. */
    public ScratchFile newScratchFile() throws IOException {
        return new ScratchFile(newFile(subfolder("scratch")));
    }

    /** Returns a file with exactly this content, which is written unless it is already there. */
    public Path install(String relativePath, byte[] content) throws IOException {
        int slash = relativePath.lastIndexOf('/');
        Path file = subfolder(relativePath.substring(0, slash)).resolve(relativePath.substring(slash + 1));
        if (!Files.isRegularFile(file) || !holds(file, content)) {
            replace(file, new ByteArrayInputStream(content));
        }
        return file;
    }

    private static boolean holds(Path file, byte[] content) throws IOException {
        int piece = 1 << 16;
        try (InputStream input = Files.newInputStream(file)) {
            for (int at = 0; at < content.length; at += piece) {
                int length = Math.min(piece, content.length - at);
                byte[] found = input.readNBytes(length);
                if (!Arrays.equals(found, 0, found.length, content, at, at + length)) {
                    return false;
                }
            }
            return input.read() < 0;
        }
    }

    void replace(Path file, InputStream content) throws IOException {
        try (ScratchFile draft = newScratchFile()) {
            try (OutputStream out = Files.newOutputStream(draft.path())) {
                content.transferTo(out);
            }
            Files.move(draft.path(), file, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** A file that is deleted when it is closed. */
    public record ScratchFile(Path path) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            Files.deleteIfExists(path);
        }
    }
}

package io.github.metaljava.internal.graph;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A package whose structure is sound, as it was when it was read. */
public final class GraphPackage {
    private static final String MANIFEST = "manifest.plist";
    private static final String REFLECTION = "reflection.fb";
    private static final String GRAPH_SUFFIX = ".mpsgraph";
    private static final List<String> CORE_ML_SUFFIXES = List.of(".mlpackage", ".mlmodelc", ".mlmodel");

    private static final int MOST_ENTRIES = 100_000;
    private static final int DEEPEST = 16;
    private static final int LARGEST_DESCRIPTION = 64 << 20;

    private final Path folder;
    private final SortedMap<String, Stamp> files;

    private record Stamp(long size, FileTime modified) {}

    private GraphPackage(Path folder) throws IOException, MalformedPackageException {
        this.folder = folder;
        this.files = list(folder);
    }

    public static GraphPackage read(Path folder) throws IOException, MalformedPackageException {
        String name = String.valueOf(folder.getFileName());
        if (CORE_ML_SUFFIXES.stream().anyMatch(name::endsWith)) {
            throw new MalformedPackageException("It is a Core ML model, and Core ML is out of this library's scope.");
        }
        if (Files.notExists(folder)) {
            throw new MalformedPackageException("It does not exist.");
        }
        if (!Files.readAttributes(folder, BasicFileAttributes.class).isDirectory()) {
            throw new MalformedPackageException("It is a plain file, but a package is a folder.");
        }
        checkHasManifest(folder);
        GraphPackage found = new GraphPackage(folder);
        found.checkManifest();
        found.checkFiles();
        return found;
    }

    /** This comes before the listing, so that a folder that was named by mistake is not searched. */
    private static void checkHasManifest(Path folder) throws IOException, MalformedPackageException {
        if (Files.isRegularFile(folder.resolve(MANIFEST))) {
            return;
        }
        try (Stream<Path> entries = Files.list(folder)) {
            if (entries.findAny().isEmpty()) {
                throw new MalformedPackageException("The folder is empty.");
            }
        }
        throw new MalformedPackageException("It has no " + MANIFEST + "."
                + (Files.isDirectory(folder.resolve("library.mpsgraphpackage"))
                        ? " The package is the folder library.mpsgraphpackage inside it."
                        : ""));
    }

    /** Links are followed, as Metal follows them: model caches are made of links. */
    private static SortedMap<String, Stamp> list(Path folder) throws IOException, MalformedPackageException {
        List<Path> entries;
        try (Stream<Path> walk = Files.walk(folder, DEEPEST, FileVisitOption.FOLLOW_LINKS)) {
            entries = walk.limit(MOST_ENTRIES + 1).toList();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
        if (entries.size() > MOST_ENTRIES) {
            throw new MalformedPackageException("It holds more than " + MOST_ENTRIES + " files.");
        }
        SortedMap<String, Stamp> files = new TreeMap<>();
        for (Path entry : entries) {
            // A broken link or a pipe counts as absent.
            if (Files.isRegularFile(entry)) {
                files.put(
                        folder.relativize(entry).toString(),
                        new Stamp(Files.size(entry), Files.getLastModifiedTime(entry)));
            }
        }
        return files;
    }

    private void checkManifest() throws IOException, MalformedPackageException {
        String text = new String(description(MANIFEST), UTF_8);
        // Foundation also reads binary property lists, although MPSGraph has not been seen to write one.
        if (text.startsWith("bplist")) {
            return;
        }
        if (!(PropertyList.parse(MANIFEST, text) instanceof Map<?, ?> root
                && root.get("Package Version") instanceof Map<?, ?> versions
                && !versions.isEmpty())) {
            throw new MalformedPackageException(MANIFEST + " lists no 'Package Version'.");
        }
        for (Object version : versions.values()) {
            // A package may hold only graphs that were optimised already.
            if (version instanceof Map<?, ?> entries
                    && entries.get("Original") instanceof String original
                    && !files.containsKey(original)
                    && !files.containsKey(original + GRAPH_SUFFIX)) {
                throw new MalformedPackageException(
                        "%s names the graph file '%s', which is not in the package.".formatted(MANIFEST, original));
            }
        }
    }

    private void checkFiles() throws IOException, MalformedPackageException {
        List<String> graphs = files.keySet().stream()
                // macOS keeps a file's attributes under such a name on foreign disks.
                .filter(name -> name.endsWith(GRAPH_SUFFIX) && !name.startsWith("._"))
                .toList();
        if (graphs.isEmpty()) {
            throw new MalformedPackageException("It has no " + GRAPH_SUFFIX + " file.");
        }
        for (String graph : graphs) {
            checkNotEmpty(graph);
            MlirBytecode.check(folder.resolve(graph), graph);
        }
        if (files.containsKey(REFLECTION) && ReflectionFile.isTruncated(description(REFLECTION))) {
            throw new MalformedPackageException(REFLECTION + " is truncated: it points beyond its end.");
        }
    }

    private byte[] description(String name) throws IOException, MalformedPackageException {
        checkNotEmpty(name);
        try (InputStream in = Files.newInputStream(folder.resolve(name))) {
            byte[] bytes = in.readNBytes(LARGEST_DESCRIPTION + 1);
            if (bytes.length > LARGEST_DESCRIPTION) {
                throw new MalformedPackageException(name + " is larger than 64 MiB.");
            }
            return bytes;
        }
    }

    private void checkNotEmpty(String name) throws IOException, MalformedPackageException {
        if (Files.size(folder.resolve(name)) == 0) {
            throw new MalformedPackageException(name + " is empty.");
        }
    }

    /** Returns a hash of the names and contents of all of its files. */
    public String digest() throws IOException {
        MessageDigest digest;
        try {
            digest = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every Java platform has SHA-256", e);
        }
        for (Map.Entry<String, Stamp> file : files.entrySet()) {
            digest.update((file.getKey() + '\0' + file.getValue().size() + '\0').getBytes(UTF_8));
            try (InputStream in = new DigestInputStream(Files.newInputStream(folder.resolve(file.getKey())), digest)) {
                in.transferTo(OutputStream.nullOutputStream());
            }
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    /** Refuses a package that has changed since it was read, as far as sizes and times tell. */
    public void checkUnchanged() throws IOException, MalformedPackageException {
        if (!list(folder).equals(files)) {
            throw new MalformedPackageException("It changed while it was being checked.");
        }
    }
}

package io.github.metaljava.cli.generate;

import io.github.metaljava.internal.source.HeaderSearch;
import io.github.metaljava.internal.source.SourceFile;
import io.github.metaljava.internal.source.SourceSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the headers of one source on disk, and notes all that it finds and misses. Files get the names that they will have
 * at run time, which do not depend on where the project lies.
 */
final class BuildFiles implements SourceSet {
    private final Path resources;
    private final List<Path> includeFolders;
    private final String main;
    private final Map<String, Path> paths = new LinkedHashMap<>();
    private final Map<Path, String> namesByRealPath = new HashMap<>();
    private final Map<String, String> texts = new LinkedHashMap<>();
    private final Set<Include> includes = new LinkedHashSet<>();
    private final Set<Path> absent = new LinkedHashSet<>();

    /** A directive, and the file that it found. */
    record Include(String from, String operand, String found) {}

    /** Takes absolute, normalised paths. */
    BuildFiles(Path source, Path resources, List<Path> includeFolders) {
        this.resources = resources;
        this.includeFolders = includeFolders;
        this.main = nameOf(source);
    }

    @Override
    public String read(String name) throws IOException {
        String text = texts.get(name);
        if (text == null) {
            text = new SourceFile.OnDisk(path(name)).read();
            texts.put(name, text);
        }
        return text;
    }

    /** Looks where {@link HeaderSearch} does, with the resources in place of the class path. */
    @Override
    public Optional<String> include(String from, String operand) {
        String header = operand.substring(1, operand.length() - 1);
        List<Path> folders = new ArrayList<>(includeFolders);
        if (operand.startsWith("\"")) {
            folders.addFirst(path(from).resolveSibling(""));
        }
        if (!HeaderSearch.isStandard(header)) {
            folders.add(resources);
        }
        try {
            for (Path folder : folders) {
                Path file = folder.resolve(header);
                if (Files.isRegularFile(file)) {
                    String found = nameOf(file);
                    includes.add(new Include(from, operand, found));
                    return Optional.of(found);
                }
                absent.add(file.normalize());
            }
            return Optional.empty();
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    private String nameOf(Path file) {
        Path real = realPath(file);
        return namesByRealPath.computeIfAbsent(real, _ -> {
            // After a link, ".." does not lead where the text of the path says.
            Path path = realPath(file.normalize()).equals(real) ? file.normalize() : real;
            String name =
                    path.startsWith(resources) ? resources.relativize(path).toString() : nameOutside(path);
            paths.put(name, path);
            return name;
        });
    }

    private static Path realPath(Path file) {
        try {
            return file.toRealPath();
        } catch (IOException e) {
            return file;
        }
    }

    private String nameOutside(Path file) {
        String wanted = includeFolders.stream()
                .filter(file::startsWith)
                .map(folder -> folder.relativize(file))
                .findFirst()
                .orElseGet(file::getFileName)
                .toString();
        String name = wanted;
        for (int i = 2; paths.containsKey(name) || Files.exists(resources.resolve(name)); i++) {
            name = i + "/" + wanted;
        }
        return name;
    }

    private Path path(String name) {
        return Objects.requireNonNull(paths.get(name));
    }

    String main() {
        return main;
    }

    boolean isResource(String name) {
        return path(name).startsWith(resources);
    }

    /** Returns the files that were read, the main one first. */
    Map<String, String> texts() {
        return texts;
    }

    Collection<Include> includes() {
        return includes;
    }

    Collection<Path> found() {
        return paths.values();
    }

    Collection<Path> absent() {
        return absent;
    }

    /** Returns a line of the compiler's log with the path of its file, so that an editor can open it. */
    String located(String line) {
        for (int colon = line.indexOf(':'); colon >= 0; colon = line.indexOf(':', colon + 1)) {
            Path path = paths.get(line.substring(0, colon));
            if (path != null) {
                return path + line.substring(colon);
            }
        }
        return line;
    }
}

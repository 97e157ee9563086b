package io.github.metaljava.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the sources in a folder. */
final class MetalFiles {
    private MetalFiles() {}

    /** Returns the {@code .metal} files at any depth, sorted. */
    static List<Path> in(Path folder) {
        try (Stream<Path> files = Files.find(
                folder,
                Integer.MAX_VALUE,
                (file, attributes) ->
                        attributes.isRegularFile() && file.toString().endsWith(".metal"),
                FileVisitOption.FOLLOW_LINKS)) {
            return files.sorted().toList();
        } catch (IOException | UncheckedIOException e) {
            throw new CommandFailure("Cannot read %s: %s".formatted(folder, e));
        }
    }
}

package io.github.metaljava.maven;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Digests of all that decides a source's Java, and of that Java. An instance reads each file once. */
final class Fingerprints {
    private final String settings;
    private final Map<String, String> contents = new HashMap<>();

    Fingerprints(String settings) {
        this.settings = settings;
    }

    /** Covers the options and the generator's own code. That has clang in it, so its size and time stand for its content. */
    static String ofSettings(Generator generator, Sources sources) throws IOException {
        StringBuilder text = new StringBuilder(String.join("\0", generator.options()))
                .append(List.of(generator.resources(), generator.output(), sources.namesakes()));
        for (Path entry : generator.classPath()) {
            try (Stream<Path> files = Files.walk(entry, FileVisitOption.FOLLOW_LINKS)) {
                files.sorted()
                        .map(Path::toFile)
                        .filter(File::isFile)
                        .forEach(file -> text.append(List.of(file, file.length(), file.lastModified())));
            }
        }
        return digest(text.toString());
    }

    /** Covers the settings, the facts, and what is now in each file that they name. */
    String of(List<Depfile.Fact> facts) {
        return digest(facts.stream()
                .map(fact -> fact.kind()
                        + fact.text()
                        + (fact.kind().equals(Depfile.WARNING)
                                ? ""
                                : contents.computeIfAbsent(fact.text(), Fingerprints::ofFile)))
                .collect(Collectors.joining("\n", settings, "")));
    }

    private static String ofFile(String name) {
        File file = new File(name);
        try {
            return file.isFile() && file.canRead() ? digest(Files.readAllBytes(file.toPath())) : "absent";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String digest(String text) {
        return digest(text.getBytes(StandardCharsets.UTF_8));
    }

    private static String digest(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}

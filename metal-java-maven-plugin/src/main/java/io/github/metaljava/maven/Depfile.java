package io.github.metaljava.maven;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Facts about sources, in the format of {@code metal-java generate --depfile}: a kind, a source and a text on each line. */
final class Depfile {
    static final String INPUT = "input";
    static final String ABSENT = "absent";
    static final String OUTPUT = "output";
    static final String WARNING = "warning";

    record Fact(String kind, String text) {}

    private final Map<String, List<Fact>> bySource = new TreeMap<>();

    /** A missing file has no facts, and neither has a damaged line. */
    static Depfile read(Path file) throws IOException {
        Depfile depfile = new Depfile();
        if (!Files.exists(file)) {
            return depfile;
        }
        new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                .lines()
                .map(line -> line.split("\t", 3))
                .filter(fields -> fields.length == 3)
                .forEach(fields -> depfile.add(fields[1], new Fact(fields[0], fields[2])));
        return depfile;
    }

    void write(Path file) throws IOException {
        List<String> lines = new ArrayList<>();
        bySource.forEach(
                (source, facts) -> facts.forEach(fact -> lines.add(fact.kind + "\t" + source + "\t" + fact.text)));
        Files.write(file, lines);
    }

    void add(String source, Fact fact) {
        bySource.computeIfAbsent(source, name -> new ArrayList<>()).add(fact);
    }

    List<Fact> about(String source) {
        return bySource.getOrDefault(source, List.of());
    }

    /** Returns the texts of one kind, of all sources. */
    Stream<String> texts(String kind) {
        return bySource.values().stream()
                .flatMap(List::stream)
                .filter(fact -> fact.kind.equals(kind))
                .map(Fact::text);
    }
}

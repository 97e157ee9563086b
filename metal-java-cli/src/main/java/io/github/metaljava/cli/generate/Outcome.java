package io.github.metaljava.cli.generate;

import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What came of one source.
 *
 * @param inputs the source and its headers
 * @param absent where a header was looked for in vain
 * @param output the interface, unless there are errors
 * @param errors the lines of the compiler's log, and the hints
 */
public record Outcome(
        Path source,
        Collection<Path> inputs,
        Collection<Path> absent,
        Optional<Path> output,
        List<String> warnings,
        List<String> errors) {
    /** Returns its lines of the file from which a build tool decides what is stale. */
    public Stream<String> dependencies() {
        return Stream.of(
                        lines("input", inputs.stream()),
                        lines("absent", absent.stream()),
                        lines("output", output.stream()),
                        lines("warning", warnings.stream()))
                .flatMap(lines -> lines);
    }

    private Stream<String> lines(String kind, Stream<?> facts) {
        return facts.map(fact -> kind + "\t" + field(source) + "\t" + field(fact));
    }

    private static String field(Object value) {
        return value.toString().replaceAll("[\\t\\n\\r]", " ");
    }
}

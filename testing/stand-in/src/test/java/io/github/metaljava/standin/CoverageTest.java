package io.github.metaljava.standin;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Keeps the stand-in in step with the table of Metal's failures, and with the Apple backend's header. */
class CoverageTest extends OnStandIn {
    private static final Set<String> FATAL =
            Set.of("abort-always", "abort-with-validation-layer", "nsexception", "hang", "unknown");

    /** Each needs a message that the stand-in lacks, so trying it is an unknown selector. */
    private static final Set<String> OF_ABSENT_FEATURES = Set.of(
            "paravirtual-argument-encoder",
            "threadgroup-not-multiple-of-simd-width",
            "texture-cpu-region-or-stride",
            "buffer-backed-texture-mismatch",
            "event-with-open-encoder",
            "wait-on-event-of-failed-work",
            "handler-after-commit");

    private static final Pattern DECLARED_MESSAGE =
            Pattern.compile("(?m)^(CLASS_)?MESSAGE\\(MACOS\\([^)]*\\), [^,]+, (\\w+), (\\w+)");

    @Test
    void everyFatalFailureOfAPresentFeatureIsALabel() throws IOException {
        String library = Files.readString(standIn.path(), StandardCharsets.ISO_8859_1);
        Set<String> unlabelled = Evidence.table("failures.tsv").stream()
                .filter(row -> FATAL.contains(row.get("metal_does")))
                .map(row -> row.get("id"))
                .filter(id -> !library.contains(id + "\0"))
                .collect(Collectors.toSet());
        assertEquals(OF_ABSENT_FEATURES, unlabelled);
    }

    @Test
    void everyMessageOfTheAppleBackendIsAnswered() throws IOException {
        Set<String> answered = standIn.library().describe("method").stream()
                .map(row -> row.get(1) + row.get(0) + " " + row.get(2))
                .collect(Collectors.toSet());
        String header =
                Files.readString(Path.of(System.getProperty("project.root"), "metal-java-native/src/main/c/metal.h"));
        List<String> declared = DECLARED_MESSAGE
                .matcher(header)
                .results()
                .map(found -> (found.group(1) == null ? "-" : "+") + found.group(2) + " "
                        + found.group(3).replace('_', ':'))
                .toList();
        assertTrue(declared.contains("-MTLCommandBuffer commit"));
        assertEquals(
                List.of(),
                declared.stream().filter(message -> !answered.contains(message)).toList());
    }
}

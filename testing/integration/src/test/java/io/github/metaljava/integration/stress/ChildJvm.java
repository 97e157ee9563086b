package io.github.metaljava.integration.stress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Runs a program in a JVM of its own. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Runs a class with this JVM's class path. */
    static String run(List<String> options, Class<?> main, String... arguments)
            throws IOException, InterruptedException {
        List<String> line = new ArrayList<>(options);
        line.addAll(List.of(
                "--enable-native-access=ALL-UNNAMED", "-cp", System.getProperty("java.class.path"), main.getName()));
        line.addAll(List.of(arguments));
        return run(line);
    }

    /** Returns what it printed to both streams, and fails unless it ends by itself with status 0. */
    public static String run(List<String> line) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(line);
        command.addFirst(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Path log = Files.createTempFile("child", ".log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(Eventually.DEADLINE.multipliedBy(3));
            String output = Files.readString(log);
            assertTrue(ended, () -> "It did not end:\n" + output);
            assertEquals(0, process.exitValue(), output);
            return output;
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }

    /** Returns a class path or module path of the jars or folders that hold these classes. */
    static String pathOf(Class<?>... classes) throws URISyntaxException {
        StringJoiner path = new StringJoiner(File.pathSeparator);
        for (Class<?> type : classes) {
            path.add(Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString());
        }
        return path.toString();
    }
}

package io.github.metaljava.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.Device;
import io.github.metaljava.Metal;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** A project in a folder, whose interfaces are generated into the package {@code example}, compiled and used. */
record UserProject(Path root) {
    private static final String PROGRAM = """
            package example;
            import static org.junit.jupiter.api.Assertions.*;
            import io.github.metaljava.*;
            import java.util.*;
            public class Program implements java.util.function.Consumer<Device> {
                static final Grid ONE = Grid.threads(1);
                static void assertRefused(String rule, Runnable call, String... parts) {
                    ValidationException refusal = assertThrows(ValidationException.class, call::run);
                    assertEquals(rule, refusal.rule().id(), refusal.getMessage());
                    for (String part : parts) assertTrue(refusal.getMessage().contains(part), refusal.getMessage());
                }
                public void accept(Device device) { %s }
            }
            """;

    Path resources() {
        return root.resolve("resources");
    }

    Path sources() {
        return root.resolve("generated");
    }

    Path classes() {
        return root.resolve("classes");
    }

    Path write(String name, String text) throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    /** Copies a file of the tests into the resources. */
    UserProject with(String name) throws IOException {
        try (InputStream input = UserProject.class.getResourceAsStream("generate/" + name)) {
            write("resources/" + name, new String(input.readAllBytes(), StandardCharsets.UTF_8));
        }
        return this;
    }

    Run generate(Object... options) {
        return Run.of(Stream.concat(
                        Stream.of(
                                "generate", "--package", "example", "--output", sources(), "--resources", resources()),
                        Stream.of(options))
                .toArray());
    }

    String generated(String type) throws IOException {
        return Files.readString(sources().resolve("example/" + type + ".java"));
    }

    static Path home(Class<?> type) throws Exception {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    /** Compiles what was generated against the API alone, and allows no warning. */
    void compile() throws Exception {
        javac(sources(), "-Xlint:all", "-Xdoclint:all", "-Werror", "-encoding", "US-ASCII", "-cp", home(Device.class));
    }

    void javac(Path folder, Object... options) throws IOException {
        List<String> arguments =
                new ArrayList<>(List.of("-proc:none", "-d", classes().toString()));
        Stream.of(options).map(String::valueOf).forEach(arguments::add);
        try (Stream<Path> files = Files.walk(folder)) {
            files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
        }
        StringWriter log = new StringWriter();
        PrintWriter writer = new PrintWriter(log);
        int status =
                ToolProvider.findFirst("javac").orElseThrow().run(writer, writer, arguments.toArray(String[]::new));
        assertEquals(0, status, log::toString);
    }

    /** Runs statements that have a {@code device}, with these folders or jars in front of the resources. */
    @SuppressWarnings("unchecked")
    void run(String statements, Path... first) throws Exception {
        compile();
        Path program = write("program/Program.java", PROGRAM.formatted(statements));
        javac(program, "-encoding", "UTF-8", "-cp", classes() + ":" + System.getProperty("java.class.path"));
        List<URL> path = new ArrayList<>();
        for (Path entry : Stream.concat(Stream.of(first), Stream.of(classes(), resources()))
                .toList()) {
            path.add(entry.toUri().toURL());
        }
        try (URLClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), UserProject.class.getClassLoader());
                Device device = Metal.open("cpu")) {
            ((Consumer<Device>)
                            loader.loadClass("example.Program").getConstructor().newInstance())
                    .accept(device);
        }
    }
}

package io.github.metaljava.benchmarks;

import io.github.metaljava.benchmarks.timing.Figure;
import io.github.metaljava.benchmarks.timing.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run build}. */
@CommandLine.Command(
        name = "build",
        description = "Measures what the installed Maven plugin adds to a build in which nothing has changed.")
final class BuildCommand implements Callable<Integer> {
    private static final double LIMIT_MILLIS = 1000;

    @Spec
    @Nullable
    CommandSpec spec;

    @Option(names = "--files", paramLabel = "N", description = "How many .metal files. Default: ${DEFAULT-VALUE}.")
    int files = 50;

    @Option(names = "--rounds", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    int rounds = 9;

    @Override
    public Integer call() throws IOException {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        if (files < 1 || rounds < 1) {
            throw new ParameterException(command, "--files and --rounds must be at least 1.");
        }
        List<Double> without = new ArrayList<>();
        List<Double> with = new ArrayList<>();
        Path project = Files.createTempDirectory("metal-java-build");
        try {
            write(project);
            build(project, "Generating Java for " + files, "-Pgenerate");
            for (int round = 0; round < rounds; round++) {
                without.add(build(project, "BUILD SUCCESS", "--offline"));
                with.add(build(project, "is up to date", "--offline", "-Pgenerate"));
            }
        } finally {
            try (Stream<Path> made = Files.walk(project)) {
                for (Path file : made.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        Figure plain = Figure.of(without);
        Figure added = Figure.of(with).with(plain, (own, other) -> own - other);
        Table table = new Table("mvn process-resources, %s unchanged files, in ms".formatted(files));
        table.add(() -> Table.Row.of("without the plugin", plain));
        table.add(() -> Table.Row.of("added by the plugin", added, added.over(plain), "x without")
                .below(added, LIMIT_MILLIS));
        return table.print(command.getOut()) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void write(Path project) throws IOException {
        try (InputStream pom = Objects.requireNonNull(BuildCommand.class.getResourceAsStream("build/pom.xml"))) {
            Files.copy(pom, project.resolve("pom.xml"));
        }
        Path resources = Files.createDirectories(project.resolve("src/main/resources"));
        Files.writeString(resources.resolve("common.h"), "constant float scale = 2;\n");
        for (int i = 0; i < files; i++) {
            Files.writeString(resources.resolve("file" + i + ".metal"), """
                    #include "common.h"
                    kernel void k(device float* x, uint i [[thread_position_in_grid]]) { x[i] = x[i] * scale + %s; }
                    """.formatted(i));
        }
    }

    /** Returns the milliseconds of a build, which must say what is expected. */
    private static double build(Path project, String expected, String... options) throws IOException {
        List<String> line = new ArrayList<>(List.of("mvn", "--batch-mode", "process-resources"));
        line.addAll(List.of(options));
        long start = System.nanoTime();
        Process maven = new ProcessBuilder(line)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .start();
        String log = new String(maven.getInputStream().readAllBytes(), Charset.defaultCharset());
        if (maven.onExit().join().exitValue() != 0 || !log.contains(expected)) {
            throw new UncheckedIOException(
                    log + "\nThat build went wrong. The plugin must have been installed with mvn install.",
                    new IOException(String.join(" ", line)));
        }
        return (System.nanoTime() - start) / 1e6;
    }
}

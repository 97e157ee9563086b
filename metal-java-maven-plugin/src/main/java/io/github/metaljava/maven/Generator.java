package io.github.metaljava.maven;

import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.maven.plugin.MojoFailureException;

/** The command {@code metal-java generate}, with all its arguments but the files. */
record Generator(Java java, List<Path> classPath, List<String> options, Path resources, Path output) {
    /** Finds the program {@code java}, which is needed only if there is something to do. */
    interface Java {
        Path find() throws MojoFailureException;
    }

    private static final List<String> JVM_OPTIONS = List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-XX:+IgnoreUnrecognizedVMOptions",
            // Most runs end before the optimising compiler would repay its time.
            "-XX:TieredStopAtLevel=1",
            "-XX:+DisplayVMOutputToStderr",
            "-Dstderr.encoding=UTF-8");

    private static final Pattern PROGRESS = Pattern.compile("\\[\\d+ s] ");

    /** How a run ended. Even after a failure, the depfile may have sources that succeeded. */
    record Result(Depfile depfile, int status, String diagnostics) {}

    /** Generates the Java of some sources. The scratch folder is for the command's own files. */
    Result run(List<String> sources, Path scratch, Consumer<String> progress) throws IOException, MojoFailureException {
        Path depfile = scratch.resolve("depfile");
        Files.deleteIfExists(depfile);
        List<String> arguments = new ArrayList<>(JVM_OPTIONS);
        arguments.addAll(List.of(
                "--class-path=" + classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)),
                "io.github.metaljava.cli.Main",
                "generate",
                "--resources=" + resources,
                "--output=" + output,
                "--depfile=" + depfile));
        arguments.addAll(options);
        arguments.addAll(sources);

        // Thousands of names would not fit on a command line.
        Path argumentFile = scratch.resolve("arguments");
        ProcessBuilder command = new ProcessBuilder(java.find().toString(), "@" + argumentFile)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        Charset charset = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
        if (charset.equals(StandardCharsets.US_ASCII)) {
            // With no locale, the JVM would lose the accents in its arguments, and could open no header that has one.
            charset = StandardCharsets.UTF_8;
            command.environment().put("LC_ALL", "C.UTF-8");
        }
        Files.write(argumentFile, arguments.stream().map(Generator::quote).toList(), charset);

        Process process = command.start();
        // It ends with Maven, or it could overwrite the output of a later build.
        Thread hook = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(hook);
        StringBuilder diagnostics = new StringBuilder();
        try (BufferedReader errors = process.errorReader(StandardCharsets.UTF_8)) {
            errors.lines().forEach(line -> {
                if (PROGRESS.matcher(line).lookingAt()) {
                    progress.accept(line);
                } else {
                    diagnostics.append('\n').append(line);
                }
            });
            int status = process.onExit().join().exitValue();
            return new Result(Depfile.read(depfile), status, diagnostics.toString());
        } finally {
            process.destroy();
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }

    private static String quote(String argument) {
        return '"'
                + argument.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }
}

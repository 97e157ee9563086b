package io.github.metaljava.maven;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
            "-Dstdout.encoding=UTF-8",
            "-Dstderr.encoding=UTF-8");

    /**
     * Generates the Java of some sources, and returns what the command says of each.
     *
     * @param scratch a folder for the command's own files
     * @throws MojoFailureException with the compiler's diagnostics, if it fails
     */
    Depfile run(List<String> sources, Path scratch) throws IOException, MojoFailureException {
        Path depfile = scratch.resolve("depfile");
        Path log = scratch.resolve("log");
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
        sources.forEach(source -> arguments.add(resources.resolve(source).toString()));

        // Thousands of names would not fit on a command line.
        Path argumentFile = scratch.resolve("arguments");
        ProcessBuilder command = new ProcessBuilder(java.find().toString(), "@" + argumentFile)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        Charset charset = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
        if (charset.equals(StandardCharsets.US_ASCII)) {
            // With no locale, the JVM would lose the accents in its arguments, and could open no header that has one.
            charset = StandardCharsets.UTF_8;
            command.environment().put("LC_ALL", "C.UTF-8");
        }
        Files.write(argumentFile, arguments.stream().map(Generator::quote).toList(), charset);

        int status = await(command.start());
        if (status != 0) {
            throw new MojoFailureException("metal-java generate failed%s:\n%s"
                    .formatted(
                            status > 2 ? " with status " + status : "",
                            new String(Files.readAllBytes(log), StandardCharsets.UTF_8).strip()));
        }
        return Depfile.read(depfile);
    }

    private static String quote(String argument) {
        return '"'
                + argument.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + '"';
    }

    /** The process ends with Maven, or it could overwrite the output of a later build. */
    private static int await(Process process) throws InterruptedIOException {
        Thread hook = new Thread(process::destroy);
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            return process.waitFor();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("The build was interrupted.");
        } finally {
            process.destroy();
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }
}

package io.github.metaljava.cli;

import io.github.metaljava.MetalException;
import io.github.metaljava.internal.spi.FileNames;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** Chooses a subcommand, and turns what happens to it into an exit status. */
@CommandLine.Command(
        name = "metal-java",
        description = "Checks Metal kernels and devices, generates Java for kernels, and replays and shrinks failures.",
        footer = "%nExit status: 0 for success, 1 for a failure, 2 for a wrong command line.",
        subcommands = {
            DoctorCommand.class,
            SelftestCommand.class,
            CheckCommand.class,
            InspectCommand.class,
            GenerateCommand.class,
            PrecompileCommand.class,
            ReplayCommand.class,
            ReduceCommand.class
        })
public final class Main {
    /** A logger keeps its filter only while something refers to it. */
    private static final Logger LIBRARY_LOG = Logger.getLogger("io.github.metaljava");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        // Set through JAVA_TOOL_OPTIONS for the failing program, it would save each of reduce's own attempts.
        System.clearProperty("metal.reproducers");
        // The command that is about warnings prints them itself, and reduce would log them for each attempt.
        LIBRARY_LOG.setFilter(entry -> !entry.getMessage().contains(" compiled with warnings:"));
        System.exit(run(writer(System.out), writer(System.err), arguments));
    }

    /** Returns the exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        int status = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Path.class, Main::parsePath)
                .setExecutionExceptionHandler(Main::report)
                .execute(arguments);
        // This also flushes. A result that went to a full disk is no success.
        return out.checkError() && status == ExitCode.OK ? ExitCode.SOFTWARE : status;
    }

    private static Path parsePath(String name) {
        try {
            return FileNames.parse(name);
        } catch (IOException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    /** Where no locale is set the JVM assumes ASCII, and would print a question mark for any other character. */
    static PrintWriter writer(PrintStream stream) {
        Charset charset = stream.charset();
        return new PrintWriter(
                stream, true, charset.equals(StandardCharsets.US_ASCII) ? StandardCharsets.UTF_8 : charset);
    }

    /** Prints a failure that explains itself. Any other is a bug, and keeps its stack trace. */
    private static int report(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!(failure instanceof CommandFailure
                || failure instanceof MetalException
                || failure instanceof UncheckedIOException)) {
            throw failure;
        }
        command.getErr().println(failure.getMessage());
        return ExitCode.SOFTWARE;
    }
}

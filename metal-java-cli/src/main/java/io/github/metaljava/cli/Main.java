package io.github.metaljava.cli;

import io.github.metaljava.MetalException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** Chooses a subcommand, and turns what happens to it into an exit status. */
@CommandLine.Command(
        name = "metal-java",
        description = "Checks Metal kernels and devices, and replays and shrinks failures.",
        footer = "%nExit status: 0 for success, 1 for a failure, 2 for a wrong command line.",
        subcommands = {
            DoctorCommand.class,
            CheckCommand.class,
            InspectCommand.class,
            PrecompileCommand.class,
            ReplayCommand.class,
            ReduceCommand.class
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    public static void main(String[] arguments) {
        PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
        PrintWriter err = new PrintWriter(System.err, true, System.err.charset());
        // Set through JAVA_TOOL_OPTIONS for the failing program, it would save each of reduce's own attempts.
        System.clearProperty("metal.reproducers");
        System.exit(run(out, err, arguments));
    }

    /** Returns the exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        int status = new CommandLine(new Main())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler(Main::reportFailure)
                .execute(arguments);
        // This also flushes. A result that went to a full disk is no success.
        return out.checkError() && status == ExitCode.OK ? ExitCode.SOFTWARE : status;
    }

    /** Anything else is a bug, and keeps its stack trace. */
    private static int reportFailure(Exception e, CommandLine command, ParseResult parsed) throws Exception {
        if (!(e instanceof MetalException || e instanceof UncheckedIOException || e instanceof CommandFailure)) {
            throw e;
        }
        command.getErr().println(e.getMessage());
        return ExitCode.SOFTWARE;
    }
}

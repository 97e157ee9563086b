package io.github.metaljava.benchmarks;

import io.github.metaljava.MetalException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** Chooses a benchmark by its name, and turns what happens to it into an exit status. */
@Command(
        name = "benchmarks/run",
        customSynopsis = "benchmarks/run NAME [ARGUMENT...]",
        description = "Runs a benchmark of metal-java. For its arguments, see benchmarks/run NAME --help.",
        commandListHeading = "Benchmarks:%n",
        subcommands = {LatencyCommand.class, OverheadCommand.class, GpuCommand.class})
public final class Benchmarks {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Benchmarks() {}

    public static void main(String[] arguments) {
        PrintWriter out = new PrintWriter(System.out, true, System.out.charset());
        PrintWriter err = new PrintWriter(System.err, true, System.err.charset());
        System.exit(run(out, err, arguments));
    }

    /** Returns 0 for success, 1 if the benchmark could not do its work, and 2 for a wrong command line. */
    static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new CommandLine(new Benchmarks())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler(Benchmarks::reportFailure)
                .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    }

    /** Anything else is a bug, and keeps its stack trace. */
    private static int reportFailure(Exception e, CommandLine command, ParseResult parsed) throws Exception {
        if (!(e instanceof MetalException || e instanceof UncheckedIOException)) {
            throw e;
        }
        command.getErr().println(e.getMessage());
        return ExitCode.SOFTWARE;
    }
}

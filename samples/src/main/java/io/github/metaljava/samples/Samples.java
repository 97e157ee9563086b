package io.github.metaljava.samples;

import io.github.metaljava.MetalException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Chooses a sample by its name, and turns what happens to it into an exit status. */
@Command(
        name = "samples/run",
        customSynopsis = "samples/run NAME [--device ID] [ARGUMENT...]",
        description = "Runs a sample of metal-java. For its arguments, see samples/run NAME --help.",
        commandListHeading = "Samples:%n",
        subcommands = {
            HelloCommand.class,
            DigitsCommand.class,
            BlurCommand.class,
            LlamaCommand.class,
            EnsembleCommand.class,
            MistakesCommand.class
        })
public final class Samples {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Samples() {}

    public static void main(String[] arguments) {
        System.exit(run(writer(System.out), writer(System.err), arguments));
    }

    /** Where no locale is set the JVM assumes ASCII, and would print a question mark for any other character. */
    private static PrintWriter writer(PrintStream stream) {
        Charset charset = stream.charset();
        return new PrintWriter(
                stream, true, charset.equals(StandardCharsets.US_ASCII) ? StandardCharsets.UTF_8 : charset);
    }

    /** Returns 0 for success, 1 if the sample could not do its work, and 2 for a wrong command line. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new CommandLine(new Samples())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((e, _) -> reportUsage(e))
                .setExecutionExceptionHandler(Samples::reportFailure)
                .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
    }

    private static int reportUsage(ParameterException e) {
        CommandLine command = e.getCommandLine();
        if (e instanceof UnmatchedArgumentException unmatched
                && !unmatched.isUnknownOption()
                && command.getParent() == null) {
            command.getErr()
                    .println("There is no sample '" + unmatched.getUnmatched().getFirst() + "'.");
        } else {
            command.getErr().println(e.getMessage());
        }
        command.usage(command.getErr());
        return ExitCode.USAGE;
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

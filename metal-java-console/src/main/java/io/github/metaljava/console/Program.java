package io.github.metaljava.console;

import io.github.metaljava.MetalException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/**
 * The top command of a program that has subcommands. Its exit status is 0 for success, 1 if the subcommand could not do
 * its work, and 2 for a wrong command line.
 */
public abstract class Program {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    protected Program() {}

    /** Changes how the command line is read. */
    protected void configure(CommandLine line) {}

    /** Whether the message is all that the user needs. Any other exception is a bug, and keeps its stack trace. */
    protected boolean explainsItself(Exception failure) {
        return failure instanceof MetalException || failure instanceof UncheckedIOException;
    }

    /** Runs on the standard streams, and ends the JVM. */
    protected final void executeAndExit(String[] arguments) {
        System.exit(execute(writer(System.out), writer(System.err), arguments));
    }

    /** Returns the exit status. */
    protected final int execute(PrintWriter out, PrintWriter err, String... arguments) {
        CommandLine line = new CommandLine(this)
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler(this::report);
        configure(line);
        int status = line.execute(arguments);
        // This also flushes. A result that went to a full disk is no success.
        return out.checkError() && status == ExitCode.OK ? ExitCode.SOFTWARE : status;
    }

    /** Returns the arguments, or a request for help if there are none. */
    protected static String[] orHelp(String[] arguments) {
        return arguments.length == 0 ? new String[] {"--help"} : arguments;
    }

    /** Where no locale is set the JVM assumes ASCII, and would print a question mark for any other character. */
    static PrintWriter writer(PrintStream stream) {
        Charset charset = stream.charset();
        return new PrintWriter(
                stream, true, charset.equals(StandardCharsets.US_ASCII) ? StandardCharsets.UTF_8 : charset);
    }

    private int report(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!explainsItself(failure)) {
            throw failure;
        }
        command.getErr().println(failure.getMessage());
        return ExitCode.SOFTWARE;
    }
}

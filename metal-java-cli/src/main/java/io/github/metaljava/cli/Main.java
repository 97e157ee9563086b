package io.github.metaljava.cli;

import io.github.metaljava.console.Program;
import java.io.PrintWriter;
import picocli.CommandLine;

/** Chooses a subcommand, and turns what happens to it into an exit status. */
@CommandLine.Command(
        name = "metal-java",
        description = "Checks Metal kernels and devices, and replays and shrinks failures.",
        footer = "%nExit status: 0 for success, 1 for a failure, 2 for a wrong command line.",
        subcommands = {
            DoctorCommand.class,
            SelftestCommand.class,
            CheckCommand.class,
            InspectCommand.class,
            PrecompileCommand.class,
            ReplayCommand.class,
            ReduceCommand.class
        })
public final class Main extends Program {
    private Main() {}

    public static void main(String[] arguments) {
        // Set through JAVA_TOOL_OPTIONS for the failing program, it would save each of reduce's own attempts.
        System.clearProperty("metal.reproducers");
        new Main().executeAndExit(arguments);
    }

    /** Returns the exit status. */
    public static int run(PrintWriter out, PrintWriter err, String... arguments) {
        return new Main().execute(out, err, arguments);
    }

    @Override
    protected boolean explainsItself(Exception failure) {
        return failure instanceof CommandFailure || super.explainsItself(failure);
    }
}

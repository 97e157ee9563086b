package io.github.metaljava.benchmarks;

import io.github.metaljava.benchmarks.cpu.CpuTable;
import io.github.metaljava.benchmarks.overhead.OverheadTable;
import io.github.metaljava.standin.StandIn;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run targets}. */
@CommandLine.Command(
        name = "targets",
        description = "Measures the library's overhead on the stand-in for Metal, and the CPU device beside C and PoCL."
                + " Exits with 1 if a target is missed.")
final class TargetsCommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

    @Option(names = "--only", paramLabel = "TABLE", description = "overhead or cpu. Default: both.")
    @Nullable
    String only;

    @Option(names = "--rounds", paramLabel = "N", description = "JVMs for each figure. Default: ${DEFAULT-VALUE}.")
    int rounds = 3;

    @Option(
            names = "--pocl",
            paramLabel = "FOLDER",
            description = "The conda environment that has PoCL. Default: ${DEFAULT-VALUE}.")
    Path pocl = Path.of(System.getProperty("user.home"), "pocl");

    @Override
    public Integer call() throws RunnerException {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        if (rounds < 1) {
            throw new ParameterException(command, "--rounds must be at least 1.");
        }
        if (only != null && !only.equals("overhead") && !only.equals("cpu")) {
            throw new ParameterException(command, "--only takes overhead or cpu, not '" + only + "'.");
        }
        Optional<String> unavailable = StandIn.whyUnavailable();
        if (unavailable.isPresent()) {
            command.getErr().println(unavailable.get());
            return ExitCode.SOFTWARE;
        }
        boolean allHold = true;
        if (!"cpu".equals(only)) {
            allHold &= OverheadTable.print(rounds, command.getOut(), command.getErr());
        }
        if (only == null) {
            command.getOut().println();
        }
        if (!"overhead".equals(only)) {
            allHold &= CpuTable.print(rounds, pocl, command.getOut(), command.getErr());
        }
        return allHold ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}

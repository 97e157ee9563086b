package io.github.metaljava.benchmarks;

import io.github.metaljava.benchmarks.overhead.OverheadTable;
import io.github.metaljava.standin.StandIn;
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

/** {@code benchmarks/run overhead}. */
@CommandLine.Command(
        name = "overhead",
        description = "Measures what the library adds to a dispatch, a copy and a start, on the stand-in for Metal.")
final class OverheadCommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

    @Option(names = "--rounds", paramLabel = "N", description = "JVMs for each figure. Default: ${DEFAULT-VALUE}.")
    int rounds = 3;

    @Override
    public Integer call() throws RunnerException {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        if (rounds < 1) {
            throw new ParameterException(command, "--rounds must be at least 1.");
        }
        Optional<String> unavailable = StandIn.whyUnavailable();
        unavailable.ifPresent(command.getErr()::println);
        return unavailable.isEmpty() && OverheadTable.print(rounds, command.getOut(), command.getErr())
                ? ExitCode.OK
                : ExitCode.SOFTWARE;
    }
}

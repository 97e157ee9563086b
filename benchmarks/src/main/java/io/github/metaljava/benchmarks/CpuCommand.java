package io.github.metaljava.benchmarks;

import io.github.metaljava.benchmarks.cpu.CpuTable;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code benchmarks/run cpu}. */
@CommandLine.Command(name = "cpu", description = "Measures kernels on the CPU device, beside C and PoCL.")
final class CpuCommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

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
        return CpuTable.print(rounds, pocl, command.getOut(), command.getErr()) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}

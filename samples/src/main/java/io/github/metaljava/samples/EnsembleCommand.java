package io.github.metaljava.samples;

import io.github.metaljava.Device;
import io.github.metaljava.samples.ensemble.SineFit;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(name = "ensemble", description = "Train many small networks at once, one in each thread.")
final class EnsembleCommand extends SampleCommand {
    private static final int MOST_MEMBERS = 1 << 20;
    private static final int WIDEST = 1024;

    @Option(names = "--members", paramLabel = "N", description = "How many networks. Default: ${DEFAULT-VALUE}.")
    int members = 256;

    @Option(
            names = "--width",
            paramLabel = "N",
            description = "The hidden units of each network. Default: ${DEFAULT-VALUE}.")
    int width = 12;

    @Override
    int run(Device device, PrintWriter out, PrintWriter err) {
        require(members >= 1 && members <= MOST_MEMBERS, "--members must be from 1 to " + MOST_MEMBERS + ".");
        require(width >= 1 && width <= WIDEST, "--width must be from 1 to " + WIDEST + ".");
        return SineFit.show(device, members, width, out, err) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}

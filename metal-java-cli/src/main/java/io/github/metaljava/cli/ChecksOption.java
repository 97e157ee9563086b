package io.github.metaljava.cli;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.KernelChecks;
import picocli.CommandLine.Option;

/** How closely the CPU device watches a replay. */
final class ChecksOption {
    @Option(
            names = "--thorough",
            description = "On the CPU device, look for races and undefined values in every thread.")
    boolean thorough;

    /** A replay is never unchecked, whatever the file or a property says. */
    CompileOptions addTo(CompileOptions options) {
        return options.withChecks(thorough ? KernelChecks.THOROUGH : KernelChecks.STANDARD);
    }
}

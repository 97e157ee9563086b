package io.github.metaljava.cli;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.MathMode;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Option;

/** The compiler's options on the command line. It also opens a file as a library. */
final class SourceOptions extends LanguageOptions {
    enum MathChoice {
        SAFE(MathMode.SAFE),
        RELAXED(MathMode.RELAXED),
        FAST(MathMode.FAST);

        @SuppressWarnings("ImmutableEnumChecker") // MathMode has no state but its name.
        private final MathMode mode;

        MathChoice(MathMode mode) {
            this.mode = mode;
        }
    }

    @Option(names = "--math", paramLabel = "MODE", description = "safe (the default), relaxed or fast.")
    MathChoice math = MathChoice.SAFE;

    @Option(
            names = "--constant",
            paramLabel = "NAME=VALUE",
            description =
                    "Set a function constant, such as tile=16, fused=true or scale=0.5,2. To check, a required one that is not"
                            + " set is 1 or true.")
    Map<String, String> constants = new TreeMap<>();

    @Override
    CompileOptions addTo(CompileOptions others) {
        return super.addTo(others.withMathMode(math.mode));
    }

    static Library open(Device device, Path file, CompileOptions options) {
        return switch (FileKind.of(file)) {
            case SOURCE -> device.compile(file, options);
            case METALLIB -> device.load(file, options);
            case REPRODUCER ->
                throw new CommandFailure(
                        "%s is an archive, not source. If it is a reproducer, replay it.".formatted(file));
        };
    }
}

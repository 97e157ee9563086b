package io.github.metaljava.cli;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.ValidationException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that decide what a source means: its headers, its macros and its version of MSL. */
class LanguageOptions {
    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    @Option(names = "-I", paramLabel = "FOLDER", description = "Look for headers in this folder too.")
    List<Path> includeFolders = new ArrayList<>();

    @Option(names = "-D", paramLabel = "NAME[=VALUE]", description = "Define a macro, as 1 if no value is given.")
    List<String> macros = new ArrayList<>();

    @Option(names = "--std", paramLabel = "VERSION", description = "The version of MSL, such as 3.1.")
    @Nullable
    String language;

    /** Adds these options to others. One that is wrong is a wrong command line. */
    CompileOptions addTo(CompileOptions others) {
        try {
            CompileOptions options = others;
            for (Path folder : includeFolders) {
                options = options.withIncludeFolder(folder);
            }
            for (String macro : macros) {
                String[] parts = macro.split("=", 2);
                options = options.withMacro(parts[0], parts.length == 1 ? "1" : parts[1]);
            }
            return language == null ? options : withLanguage(options, language);
        } catch (ValidationException e) {
            throw usage(e.getMessage());
        }
    }

    private CompileOptions withLanguage(CompileOptions options, String text) {
        Matcher version = Pattern.compile("(?:metal)?(\\d)\\.(\\d)").matcher(text);
        if (!version.matches()) {
            throw usage("--std takes a version such as 3.1, not '%s'.".formatted(text));
        }
        return options.withLanguageVersion(Integer.parseInt(version.group(1)), Integer.parseInt(version.group(2)));
    }

    private ParameterException usage(String message) {
        return new ParameterException(Objects.requireNonNull(command).commandLine(), message);
    }
}

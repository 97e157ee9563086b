package io.github.metaljava;

import io.github.metaljava.internal.compile.CompileSettings;
import io.github.metaljava.internal.compile.CompileWatchdog;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.CompileRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to compile source. Immutable: each {@code with} method returns a changed copy.
 *
 * {@snippet class=snippets.Compiling region=options}
 */
public final class CompileOptions {
    private static final CompileOptions DEFAULTS =
            new CompileOptions(null, MathMode.SAFE, Map.of(), List.of(), null, Duration.ofMinutes(5), false);
    private static final List<String> VERSIONS =
            List.of("2.0", "2.1", "2.2", "2.3", "2.4", "3.0", "3.1", "3.2", "4.0", "4.1");
    private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern LEAVES_ITS_LINE = Pattern.compile("[\\n\\r\\x00]|\\\\\\s*$|/\\*");

    final @Nullable MslVersion language;
    private final MathMode mathMode;
    final Map<String, String> macros;
    private final List<Path> includeFolders;
    private final @Nullable KernelChecks checks;
    private final Duration timeLimit;
    private final boolean isolated;

    private CompileOptions(
            @Nullable MslVersion language,
            MathMode mathMode,
            Map<String, String> macros,
            List<Path> includeFolders,
            @Nullable KernelChecks checks,
            Duration timeLimit,
            boolean isolated) {
        this.language = language;
        this.mathMode = mathMode;
        this.macros = macros;
        this.includeFolders = includeFolders;
        this.checks = checks;
        this.timeLimit = timeLimit;
        this.isolated = isolated;
    }

    /** {@return safe math, no macros, no folders, the device's newest MSL up to 3.2, a time limit of 5 minutes, and no isolation} */
    public static CompileOptions defaults() {
        return DEFAULTS;
    }

    /**
     * {@return a copy that compiles this version of MSL} macOS 13 has 3.0, macOS 14 has 3.1, and macOS 15 has 3.2.
     * On a GPU of the family Metal4, macOS 26 has 4.0 and macOS 27 has 4.1.
     *
     * @param major the number before the dot, from 2
     * @param minor the number after it
     * @metal MTLCompileOptions setLanguageVersion:
     * @rule compile-option-invalid
     */
    public CompileOptions withLanguageVersion(int major, int minor) {
        MslVersion version = new MslVersion(major, minor);
        if (!VERSIONS.contains(version.toString())) {
            throw RuleId.COMPILE_OPTION_INVALID.broken(
                    "MSL %s is not a version that can be chosen. Choose one of %s.".formatted(version, VERSIONS));
        }
        return new CompileOptions(version, mathMode, macros, includeFolders, checks, timeLimit, isolated);
    }

    /**
     * {@return a copy with this math mode}
     *
     * @param mode the mode
     * @metal MTLCompileOptions setMathMode: setMathFloatingPointFunctions:
     * @metal MTLCompileOptions setFastMathEnabled: (before macOS 15)
     */
    public CompileOptions withMathMode(MathMode mode) {
        return new CompileOptions(
                language, Objects.requireNonNull(mode, "mode"), macros, includeFolders, checks, timeLimit, isolated);
    }

    /**
     * {@return a copy that defines a macro, in place of any of the same name}
     *
     * @param name an identifier
     * @param value the replacement text, on one line
     * @rule compile-option-invalid
     */
    public CompileOptions withMacro(String name, String value) {
        if (!IDENTIFIER.matcher(Objects.requireNonNull(name, "name")).matches()) {
            throw RuleId.COMPILE_OPTION_INVALID.broken(
                    "'%s' cannot name a macro. Use letters, digits and underscores, and no digit first."
                            .formatted(name));
        }
        if (LEAVES_ITS_LINE.matcher(Objects.requireNonNull(value, "value")).find()) {
            throw RuleId.COMPILE_OPTION_INVALID.broken(
                    "The value of the macro '%s' must be one line, with no /* comment and no backslash at its end."
                            .formatted(name));
        }
        Map<String, String> more = new TreeMap<>(macros);
        more.put(name, value);
        return new CompileOptions(language, mathMode, more, includeFolders, checks, timeLimit, isolated);
    }

    /**
     * {@return a copy that defines a macro as an integer}
     *
     * @param name an identifier
     * @param value the number
     * @rule compile-option-invalid
     */
    public CompileOptions withMacro(String name, long value) {
        return withMacro(name, Long.toString(value));
    }

    /**
     * {@return a copy that also looks for headers in this folder, after the folders that it has}
     *
     * @param folder a folder of any file system
     */
    public CompileOptions withIncludeFolder(Path folder) {
        List<Path> more = new ArrayList<>(includeFolders);
        more.add(Objects.requireNonNull(folder, "folder"));
        return new CompileOptions(language, mathMode, macros, more, checks, timeLimit, isolated);
    }

    /**
     * {@return a copy whose kernels get these checks on the CPU device, whatever {@code -Dmetal.checks} says}
     *
     * @param checks the level
     */
    public CompileOptions withChecks(KernelChecks checks) {
        return new CompileOptions(
                language,
                mathMode,
                macros,
                includeFolders,
                Objects.requireNonNull(checks, "checks"),
                timeLimit,
                isolated);
    }

    /**
     * {@return a copy with this time limit} It holds for the library, and anew for each of its pipelines. Past it the
     * caller gets a {@link CompileException}. A compiler that cannot be stopped goes on in a daemon thread.
     *
     * @param limit above 0
     * @rule compile-option-invalid
     */
    public CompileOptions withTimeLimit(Duration limit) {
        if (!Objects.requireNonNull(limit, "limit").isPositive()) {
            throw RuleId.COMPILE_OPTION_INVALID.broken("A time limit must be above 0, but it is %s.".formatted(limit));
        }
        return new CompileOptions(language, mathMode, macros, includeFolders, checks, limit, isolated);
    }

    /**
     * {@return a copy that tries the library, and later each of its pipelines, in a helper process first} If Apple's code
     * aborts, segfaults or hangs there, the caller gets a {@link CompileException} with the signal and what was printed.
     * What has passed is remembered across runs. The CPU device needs no helper, since its compiler is a process already.
     *
     * @metal NSProcessInfo processInfo operatingSystemVersionString (what has passed holds for one build of macOS)
     */
    public CompileOptions withIsolation() {
        return new CompileOptions(language, mathMode, macros, includeFolders, checks, timeLimit, true);
    }

    CompileSettings settings(OpenDevice device) {
        return new CompileSettings(language, mathMode.forBackend, checks(device), macros, includeFolders);
    }

    CompileRequest.Checks checks(OpenDevice device) {
        return checks == null ? KernelChecks.configured(device.context.defaultChecks) : checks.forBackend;
    }

    CompileWatchdog watchdog(OpenDevice device) {
        return new CompileWatchdog(device.context, timeLimit, isolated);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CompileOptions options
                && Objects.equals(language, options.language)
                && mathMode == options.mathMode
                && macros.equals(options.macros)
                && includeFolders.equals(options.includeFolders)
                && checks == options.checks
                && timeLimit.equals(options.timeLimit)
                && isolated == options.isolated;
    }

    @Override
    public int hashCode() {
        return Objects.hash(language, mathMode, macros, includeFolders, checks, timeLimit, isolated);
    }

    @Override
    public String toString() {
        return "CompileOptions[language=%s, math=%s, macros=%s, includeFolders=%s, checks=%s, timeLimit=%s, isolated=%s]"
                .formatted(
                        language == null ? "default" : language,
                        mathMode,
                        macros,
                        includeFolders,
                        checks == null ? "default" : checks,
                        timeLimit,
                        isolated);
    }
}

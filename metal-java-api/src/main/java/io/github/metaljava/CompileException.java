package io.github.metaljava;

import io.github.metaljava.internal.archive.Reproducer;
import io.github.metaljava.internal.archive.ReproducerFolder;
import io.github.metaljava.internal.compile.FailedCompile;
import io.github.metaljava.internal.source.CompilerLog;
import io.github.metaljava.internal.source.Hints;
import io.github.metaljava.internal.spi.CommandLineAdvice;
import io.github.metaljava.internal.spi.CompileFailure;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Source did not compile, or a kernel could not be specialised or made into a pipeline.
 *
 * <p>The message has the compiler's log, with your own files and lines, and a hint for a classic mistake.
 *
 * @metal NSError domain code localizedDescription
 */
public final class CompileException extends MetalException {
    private static final long serialVersionUID = 1;

    private static final String NEXT_STEPS =
            "If it fails again, run with -Dmetal.reproducers=FOLDER to save a reproducer. Then 'metal-java reduce FILE' finds the lines to rewrite, and to report to the compiler's maker. "
                    + CommandLineAdvice.HOW_TO_RUN;

    /** The entries of the compiler's log. */
    private final CompileDiagnostic[] diagnostics;

    /** Whether the compiler itself is at fault. */
    private final boolean compilerFailure;

    /** What follows the message: where a reproducer was saved, if one was asked for. */
    private String note = "";

    private transient @Nullable FailedCompile origin;

    private CompileException(String message, List<CompilerLog.Entry> log, boolean compilerFailure) {
        super(message, null);
        this.diagnostics = log.stream().map(CompileDiagnostic::new).toArray(CompileDiagnostic[]::new);
        this.compilerFailure = compilerFailure;
    }

    /** Also saves a reproducer, if the user has asked for that. */
    static CompileException of(FailedCompile failed) {
        CompileException exception = describe(failed.failure, failed.task, failed.source());
        exception.origin = failed;
        ReproducerFolder folder = ReproducerFolder.fromSystemProperties();
        exception.note = folder == null ? "" : "\n" + folder.save(exception.reproducer());
        return exception;
    }

    private static CompileException describe(CompileFailure failure, String task, String source) {
        String text = Objects.requireNonNullElse(failure.getMessage(), "").strip();
        List<CompilerLog.Entry> log = CompilerLog.parse(text);
        if (failure.culprit() == CompileFailure.Culprit.COMPILER) {
            return new CompileException(
                    "The compiler itself failed when asked to %s; the source may be valid.\n%s\n%s"
                            .formatted(task, text, NEXT_STEPS),
                    log,
                    true);
        }
        String hints = Hints.forFailure(log, source).stream()
                .map(hint -> "\nHint: " + hint)
                .collect(Collectors.joining());
        return new CompileException("Cannot %s:\n%s%s".formatted(task, text, hints), log, false);
    }

    Reproducer reproducer() {
        if (origin == null) {
            throw new IllegalStateException("This exception was serialised, which leaves its source behind.");
        }
        return origin.reproducer(getMessage());
    }

    /**
     * Saves the source with its headers, the options, the function constants and the names of the device and the system, for
     * {@code metal-java replay} and {@code metal-java reduce}.
     *
     * @param file a new file in a folder that exists, or an earlier reproducer to replace
     * @throws UncheckedIOException if it cannot be written
     * @throws IllegalStateException if this exception has been through serialisation
     */
    public void saveReproducer(Path file) {
        ReproducerFile.at(file).target.write(reproducer());
    }

    @Override
    public String getMessage() {
        return super.getMessage() + note;
    }

    /** {@return the compiler's errors, warnings and notes that have a position, in its order} */
    public List<CompileDiagnostic> diagnostics() {
        return List.of(diagnostics);
    }

    /** {@return whether the compiler crashed, ran out of time or could not be reached, as opposed to finding a fault in the source} */
    public boolean isCompilerFailure() {
        return compilerFailure;
    }
}

package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLLibraryErrorInternal;

import io.github.metaljava.apple.objc.NsError;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who is at fault when Metal makes no library, function or pipeline. */
final class CompileFailures {
    private static final Pattern DIAGNOSTIC = Pattern.compile(":\\d+:\\d+: (fatal )?error: ");

    /**
     * The compiler runs in another process. Its death comes in several domains, and even with the code of an ordinary
     * compile failure (flutter/flutter, issue 68649), so only the words tell. A virtual GPU whose driver has stuck says
     * no more than that compilation failed (Genesis-Embodied-AI/genesis-world, pull request 3054).
     */
    private static final Pattern BROKEN_SERVICE = Pattern.compile(
            "XPC_ERROR|MTLCompilerService|compiler service|internal (compiler )?error|interrupted connection"
                    + "|^Compilation failed\\W*$",
            Pattern.CASE_INSENSITIVE);

    /** The front end accepts every function of MSL on every GPU. It is the driver that lacks one, and does not name it. */
    private static final String MISSING_FUNCTION = "call to an undefined label";

    private static final String MISSING_FUNCTION_HINT =
            "\nHint: The kernel calls a function that is not defined, or that"
                    + " this GPU lacks, such as those of simdgroup_matrix. Ask DeviceInfo.supports first.";

    /** It has no position, because the compiler stops before it reads the source (ml-explore/mlx-lm, issue 697). */
    private static final String UNKNOWN_LANGUAGE = "error: invalid value 'metal";

    private static final String UNKNOWN_LANGUAGE_HINT =
            "\nHint: This Mac lacks that version of MSL. Choose an older one with CompileOptions.withLanguageVersion.";

    private CompileFailures() {}

    /** Explains why {@code what} is nil. */
    static CompileFailure of(String what, @Nullable NsError error) {
        if (error == null) {
            return missing(what);
        }
        if (error.description().lines().anyMatch(line -> line.startsWith(UNKNOWN_LANGUAGE))) {
            return new CompileFailure(Culprit.COMPILER, error.description().strip() + UNKNOWN_LANGUAGE_HINT);
        }
        String log = error.description().isBlank()
                ? "Metal could not make " + what + " (" + error.domain() + ", code " + error.code() + ")."
                : error.description();
        return new CompileFailure(culprit(error), log.contains(MISSING_FUNCTION) ? log + MISSING_FUNCTION_HINT : log);
    }

    static CompileFailure missing(String what) {
        return new CompileFailure(Culprit.COMPILER, "Metal could not make " + what + ", and gave no reason.");
    }

    private static Culprit culprit(NsError error) {
        // Diagnostics quote the user's source, which may hold any words.
        if (DIAGNOSTIC.matcher(error.description()).find()) {
            return Culprit.SOURCE;
        }
        boolean internal = error.domain().equals("MTLLibraryErrorDomain") && error.code() == MTLLibraryErrorInternal();
        return internal || BROKEN_SERVICE.matcher(error.description()).find() ? Culprit.COMPILER : Culprit.SOURCE;
    }
}

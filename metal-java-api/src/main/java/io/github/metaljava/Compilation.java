package io.github.metaljava;

import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.reproducer.Program;
import io.github.metaljava.internal.source.HeaderSearch;
import io.github.metaljava.internal.source.Hints;
import io.github.metaljava.internal.source.SourceFile;
import io.github.metaljava.internal.source.SourceTooLargeException;
import io.github.metaljava.internal.source.TranslationUnit;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.MslVersion;
import java.util.Objects;

/** The way from source to a library. */
final class Compilation {
    /** The default stays put when a new macOS brings a new language, and so does the meaning of a user's source. */
    private static final MslVersion NEWEST_DEFAULT = new MslVersion(3, 2);

    private Compilation() {}

    static Library run(Device device, SourceFile file, CompileOptions options) {
        DeviceContext context = device.context;
        MslVersion language = language(context, Objects.requireNonNull(options, "options"));
        CompileRequest.Checks checks = options.checks == null ? KernelChecks.configured() : options.checks.forBackend;
        Owner held = context.retain(context.family.root(), device);
        try {
            String source = assemble(file, options);
            CompileRequest request = new CompileRequest(source, language, options.mathMode.forBackend, checks);
            Program program = new Program.Source(file.name(), request);
            try {
                BackendLibrary library = context.timeCompile(
                        "compile " + file.name(), () -> GuardedLibrary.compile(context, request, options));
                Library result = new Library(device, library, held.newChild(library::release), program);
                Hints.forSuccess(source)
                        .ifPresent(hint -> System.getLogger("io.github.metaljava")
                                .log(System.Logger.Level.WARNING, file.name() + ": " + hint));
                return result;
            } catch (CompileFailure e) {
                throw CompileException.of(e, "compile " + file.name(), source).during(context, program, null);
            }
        } finally {
            held.release();
        }
    }

    private static MslVersion language(DeviceContext context, CompileOptions options) {
        MslVersion newest = context.description.newestLanguage();
        MslVersion chosen = options.language;
        if (chosen == null) {
            return newest.compareTo(NEWEST_DEFAULT) < 0 ? newest : NEWEST_DEFAULT;
        }
        if (chosen.compareTo(newest) > 0) {
            context.validator.refuse(
                    Rule.LANGUAGE_VERSION_TOO_NEW,
                    "MSL %s was asked for, but the compiler of %s goes up to %s. Ask for that, or leave the version out."
                            .formatted(chosen, context.name(), newest));
        }
        return chosen;
    }

    private static String assemble(SourceFile file, CompileOptions options) {
        ClassLoader loader = Objects.requireNonNullElseGet(
                Thread.currentThread().getContextClassLoader(), ClassLoader::getSystemClassLoader);
        try {
            return TranslationUnit.assemble(file, options.macros, new HeaderSearch(options.includeFolders, loader));
        } catch (SourceTooLargeException e) {
            throw Rule.SOURCE_TOO_LARGE.broken(
                    e.getMessage() + " Split it into several libraries, or move its tables into buffers.");
        }
    }
}

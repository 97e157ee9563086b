package io.github.metaljava.portable.msl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import io.github.metaljava.portable.msl.rewrite.Diagnostics;
import io.github.metaljava.portable.msl.rewrite.FixIts;
import io.github.metaljava.portable.msl.rewrite.MemberFunctions;
import io.github.metaljava.portable.msl.rewrite.Rewriter;
import io.github.metaljava.portable.msl.rewrite.Warnings;
import io.github.metaljava.portable.msl.syntax.PlainSource;
import io.github.metaljava.portable.toolchain.ArtifactCache;
import io.github.metaljava.portable.toolchain.CacheFolder;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.ToolRunner.Result;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compiles MSL to a library: clang preprocesses it, its keywords are respelled, and clang compiles it as C++. */
public final class FrontEnd {
    /**
     * Whatever device will run the code, the target is NVPTX. Only there does clang let a pointer into any address
     * space become {@code this}, which structs in device memory need.
     */
    private static final List<String> LANGUAGE = words("""
            -cc1 -triple nvptx64 -target-cpu sm_90 -target-feature +ptx80 -x c++ -nostdsysteminc
            -nobuiltininc -fdeclspec -fno-rtti -fno-threadsafe-statics -fwrapv -ffp-contract=fast -O1
            -fno-caret-diagnostics -ferror-limit 0 -Wno-unknown-warning-option""");

    /** C++23 has explicit object parameters. The preprocessor does not tell the source so. */
    private static final List<String> TRANSLATION = join(LANGUAGE, words("-std=c++23 -fno-cxx-modules -fno-char8_t"));

    /**
     * Zeroed locals and loops that may run for ever leave the optimiser no undefined behaviour to build on. A local that is
     * too large for any device is not zeroed, since clang would first build its value element by element.
     */
    private static final List<String> CODE_GENERATION = words("""
            -emit-llvm -disable-llvm-passes -disable-lifetime-markers -relaxed-aliasing -ftrivial-auto-var-init=zero
            -debug-info-kind=standalone -gno-column-info -fdebug-compilation-dir=. -fno-validate-pch
            -fdiagnostics-print-source-range-info -ftrivial-auto-var-init-max-size=16777216""");

    private static final List<String> COMPILATION = join(join(TRANSLATION, CODE_GENERATION), Warnings.OPTIONS);

    /** One fix can uncover another in the expression around it. */
    private static final int MAX_FIX_ATTEMPTS = 8;

    private final CacheFolder folder;
    private final ArtifactCache cache;
    private final ToolRunner tools;
    private final StandardLibrary standardLibrary;
    private final String codeFingerprint;
    private final Lock installing = new ReentrantLock();
    private @Nullable Path precompiledHeader;

    /** The preprocessor's output, and its warnings. */
    private record Preprocessed(String text, String warnings) {}

    public FrontEnd(Toolchain toolchain) throws IOException {
        this.folder = toolchain.cache();
        this.cache = new ArtifactCache(folder);
        this.tools = new ToolRunner(toolchain);
        this.standardLibrary = new StandardLibrary();
        this.codeFingerprint = CodeFingerprint.of(FrontEnd.class);
    }

    /** The request has the text of the user's headers and macros, so it and this build decide the result. */
    public CompiledSource compile(CompileRequest request) throws CompileFailure, IOException {
        List<String> options = join(LANGUAGE, macros(request.language(), request.math()));
        byte[] entry = cache.get(
                key(join(options, List.of(codeFingerprint)), request.source()),
                () -> readably(() -> translate(preprocess(options, request.source()), request.language())));
        return new CompiledSource(entry, request.math());
    }

    private Preprocessed preprocess(List<String> options, String source) throws CompileFailure, IOException {
        Optional<PlainSource> plain = PlainSource.of(source, standardLibrary.macros())
                .filter(each -> standardLibrary.provides(each.includes()));
        if (plain.isEmpty()) {
            Result result = runPreprocessor(options, source);
            return new Preprocessed(new String(result.output(), UTF_8), result.log());
        }
        String includes = plain.get().includes();
        byte[] expanded = cache.get(
                key(options, includes), () -> runPreprocessor(options, includes).output());
        return new Preprocessed(new String(expanded, UTF_8) + plain.get().body(), "");
    }

    private Result runPreprocessor(List<String> options, String source) throws CompileFailure, IOException {
        String headers = standardLibrary.install(folder).toString();
        return tools.clangWithLog(
                join(options, List.of("-E", "-I", headers, "-include", "metal_types")), source, Culprit.SOURCE);
    }

    private static List<String> macros(MslVersion language, FloatMath math) {
        List<String> macros = new ArrayList<>(words("-std=c++17 -undef -D__METAL__ -D__METAL_MACOS__ -D__APPLE__"));
        macros.add("-D__METAL_VERSION__=" + (100 * language.major() + 10 * language.minor()));
        if (language.compareTo(new MslVersion(3, 1)) >= 0) {
            macros.add("-D__HAVE_BFLOAT__");
        }
        if (math == FloatMath.FAST) {
            macros.add("-D__FAST_MATH__");
        }
        return macros;
    }

    private byte[] translate(Preprocessed preprocessed, MslVersion language) throws CompileFailure, IOException {
        String attempt = Rewriter.rewrite(preprocessed.text(), language, Set.of());
        List<String> arguments =
                join(COMPILATION, List.of("-include-pch", precompiledHeader().toString()));
        Set<String> constructed = new HashSet<>();
        CompileFailure previous = null;
        for (int attempts = 0; ; attempts++) {
            Result result;
            try {
                result = tools.clangWithLog(arguments, attempt, Culprit.SOURCE);
            } catch (CompileFailure failure) {
                String log = String.valueOf(failure.getMessage());
                Optional<String> fixed = constructed.addAll(FixIts.constructed(log))
                        ? Optional.of(Rewriter.rewrite(preprocessed.text(), language, constructed))
                        : FixIts.attempt(attempt, log, standardLibrary.folderName());
                if (previous != null && log.contains("undeclared identifier '" + MemberFunctions.SELF + "'")) {
                    // It was a static function that named a member, and the first diagnostic was right.
                    throw previous;
                }
                if (fixed.isEmpty() || attempts == MAX_FIX_ATTEMPTS) {
                    throw failure;
                }
                previous = failure;
                attempt = fixed.get();
                continue;
            }
            Diagnostics.refuse(Warnings.refusals(result.log()));
            IrArchive ir = IrArchive.of(result.output());
            Map<String, String> kernels = check(arguments, attempt, ir, result.log());
            String warnings = Warnings.forUser(preprocessed.warnings() + result.log());
            return CompiledSource.encode(Diagnostics.readable(warnings, headers()), kernels, ir);
        }
    }

    /** Returns the kernels. Only IR that passes reaches the cache, so it is checked once. */
    private Map<String, String> check(List<String> arguments, String source, IrArchive ir, String log)
            throws CompileFailure, IOException {
        BfloatConversions bfloats = new BfloatConversions(source);
        Map<String, String> kernels = IrCheck.kernelsOf(ir, standardLibrary.folderName(), bfloats);
        Diagnostics.refuse(bfloats.find(log));
        Optional<String> inexact = bfloats.withInexactLiterals();
        if (inexact.isPresent()) {
            Diagnostics.refuse(bfloats.find(diagnose(arguments, inexact.get())));
        }
        return kernels;
    }

    /** Returns clang's log, whether or not it has errors. */
    private String diagnose(List<String> arguments, String source) throws CompileFailure, IOException {
        List<String> syntaxOnly = arguments.stream()
                .map(each -> each.equals("-emit-llvm") ? "-fsyntax-only" : each)
                .toList();
        try {
            return tools.clangWithLog(syntaxOnly, source, Culprit.SOURCE).log();
        } catch (CompileFailure failure) {
            if (failure.culprit() != Culprit.SOURCE) {
                throw failure;
            }
            return String.valueOf(failure.getMessage());
        }
    }

    private Path precompiledHeader() throws CompileFailure, IOException {
        installing.lock();
        try {
            if (precompiledHeader == null || !Files.exists(precompiledHeader)) {
                String headers = standardLibrary.install(folder).toString();
                List<String> arguments = join(
                        TRANSLATION,
                        List.of("-emit-pch", "-fpch-instantiate-templates", "-fno-pch-timestamp", "-isystem", headers));
                String prelude = "#include <" + StandardLibrary.PRELUDE + ">\n";
                List<String> key = key(arguments, prelude);
                byte[] made = cache.get(key, () -> tools.clang(arguments, prelude, Culprit.COMPILER));
                precompiledHeader =
                        folder.install(standardLibrary.folderName() + "/" + ArtifactCache.key(key) + ".pch", made);
            }
            return precompiledHeader;
        } finally {
            installing.unlock();
        }
    }

    private byte[] readably(ArtifactCache.Maker step) throws CompileFailure, IOException {
        try {
            return step.make();
        } catch (CompileFailure failure) {
            String log = String.valueOf(failure.getMessage());
            throw new CompileFailure(
                    failure.culprit(),
                    Diagnostics.readable(failure.culprit() == Culprit.SOURCE ? Warnings.forUser(log) : log, headers()));
        }
    }

    private Path headers() throws IOException {
        return folder.subfolder(standardLibrary.folderName());
    }

    private List<String> key(List<String> arguments, String input) {
        return join(arguments, List.of(standardLibrary.fingerprint(), input));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }

    private static List<String> join(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}

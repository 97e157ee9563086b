package io.github.metaljava.cli.generate;

import com.palantir.javapoet.ClassName;
import io.github.metaljava.CompileDiagnostic;
import io.github.metaljava.CompileException;
import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.MetalException;
import io.github.metaljava.internal.compile.CompileSettings;
import io.github.metaljava.internal.source.CompilerLog;
import io.github.metaljava.internal.source.SourceFile;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.tools.Internals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Compiles a source on the CPU device, so that it is judged as at run time, and writes its interface. */
public final class Generator {
    /** A class file has 65,535 constants, of which a kernel takes a few for its names and its extents. */
    private static final int MAX_KERNELS = 8000;

    private final Internals internals = Internals.get();
    private final Device device;
    private final Request request;
    private final ExecutorService workers;
    private final Consumer<String> progress;
    private final CompileSettings settings;
    private final Map<Path, String> names;

    /**
     * What to generate. The paths are absolute and normalised.
     *
     * @param sources all that share the package, whether or not they are generated now, since their names must differ
     * @param kernels chooses kernels by name
     */
    public record Request(
            String packageName,
            Path output,
            Path resources,
            Collection<Path> sources,
            CompileOptions options,
            Predicate<String> kernels) {}

    public Generator(Device device, Request request, ExecutorService workers, Consumer<String> progress) {
        this.device = device;
        this.request = request;
        this.workers = workers;
        this.progress = progress;
        this.settings = internals.settingsOf(device, request.options());
        this.names = InterfaceNames.of(
                request.sources().stream().map(request.resources()::relativize).toList());
    }

    /** Generates the interface of one of the request's sources. */
    public Outcome generate(Path source) throws InterruptedException {
        List<Path> folders = settings.includeFolders().stream()
                .map(folder -> folder.toAbsolutePath().normalize())
                .toList();
        BuildFiles files = new BuildFiles(source, request.resources(), folders);
        List<String> warnings = new ArrayList<>();
        List<String> errors = List.of();
        Optional<Path> output = Optional.empty();
        progress.accept("Compiling " + files.main());
        try (Library library =
                internals.compile(device, new SourceFile.Member(files, files.main()), request.options())) {
            library.warnings().stream().map(CompileDiagnostic::toString).forEach(warnings::add);
            ClassName name = ClassName.get(
                    request.packageName(),
                    Objects.requireNonNull(names.get(request.resources().relativize(source))));
            output = Optional.of(save(name, write(name, files, library, warnings)));
        } catch (MetalException | UncheckedIOException | IOException | CompileFailure e) {
            String message = e instanceof IOException ? e.toString() : String.valueOf(e.getMessage());
            errors = e instanceof CompileException failure
                            && !failure.diagnostics().isEmpty()
                    ? message.lines().skip(failure.isCompilerFailure() ? 0 : 1).toList()
                    : (files.main() + ":1:1: error: " + message).lines().toList();
        }
        return new Outcome(
                source,
                files.found(),
                files.absent(),
                output,
                warnings.stream().map(files::located).toList(),
                errors.stream().map(files::located).toList());
    }

    private String write(ClassName name, BuildFiles files, Library library, List<String> warnings)
            throws CompileFailure, IOException, InterruptedException {
        List<String> chosen =
                library.kernelNames().stream().filter(request.kernels()).toList();
        if (chosen.size() > MAX_KERNELS) {
            throw new CompileFailure(
                    CompileFailure.Culprit.SOURCE,
                    "it has %s kernels, but an interface takes at most %s. Choose some with a filter on their names."
                            .formatted(chosen.size(), MAX_KERNELS));
        }
        if (chosen.isEmpty() && !library.kernelNames().isEmpty()) {
            warnings.add("%s:1:1: warning: the filter matches none of its kernels, such as '%s'"
                    .formatted(files.main(), library.kernelNames().getFirst()));
        }
        KernelReader reader = KernelReader.of(library);
        List<Future<KernelModel>> pending = chosen.stream()
                .map(kernel -> workers.submit(() -> reader.read(kernel)))
                .toList();
        List<KernelModel> kernels = new ArrayList<>();
        Map<String, String> unbound = new LinkedHashMap<>();
        for (int i = 0; i < chosen.size(); i++) {
            progress.accept("%s: %s of %s kernels".formatted(files.main(), i, chosen.size()));
            try {
                kernels.add(pending.get(i).get());
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof CompileFailure failure)) {
                    throw new IllegalStateException("Cannot read kernel '%s'".formatted(chosen.get(i)), e.getCause());
                }
                String log = String.valueOf(failure.getMessage());
                CompilerLog.Entry why = CompilerLog.parse(log).stream()
                        .findFirst()
                        .orElse(new CompilerLog.Entry(files.main(), 1, 1, "error", log));
                unbound.put(chosen.get(i), why.message());
                warnings.add("%s:%s:%s: warning: kernel '%s' cannot be bound: %s"
                        .formatted(why.file(), why.line(), why.column(), chosen.get(i), why.message()));
            }
        }
        return new InterfaceWriter(name, files, settings).write(kernels, unbound);
    }

    /** Leaves a file alone that is right already, so that javac need not run. */
    private Path save(ClassName name, String text) throws IOException {
        Path folder = Files.createDirectories(
                request.output().resolve(name.packageName().replace('.', '/')));
        Path file = folder.resolve(name.simpleName() + ".java");
        byte[] bytes = text.getBytes(StandardCharsets.US_ASCII);
        if (!Files.isRegularFile(file) || !Arrays.equals(bytes, Files.readAllBytes(file))) {
            Files.write(file, bytes);
        }
        return file;
    }
}

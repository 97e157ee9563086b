package io.github.metaljava.cli;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.MetalException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code metal-java check}. */
@CommandLine.Command(
        name = "check",
        description = "Compiles each file and builds the pipeline of every kernel. Exits with 0 if all did.")
final class CheckCommand extends Subcommand {
    @Mixin
    DeviceOptions target = new DeviceOptions();

    @Mixin
    SourceOptions source = new SourceOptions();

    @Option(
            names = {"-j", "--jobs"},
            paramLabel = "N",
            converter = PositiveInteger.class,
            description = "How many pipelines to build at once. Default: one for each core.")
    int jobs = Runtime.getRuntime().availableProcessors();

    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description = "A .metal or .metallib file, or a folder with .metal files at any depth.")
    List<Path> paths = new ArrayList<>();

    @Override
    public Integer call() {
        CompileOptions options = source.addTo(target.isolatedOptions());
        ConstantChoices constants = new ConstantChoices(source.constants);
        List<Path> files =
                paths.stream().flatMap(path -> filesOf(path).stream()).toList();
        int failedFiles = 0;
        try (Device device = target.open();
                Progress progress = new Progress(err());
                ExecutorService workers = Executors.newFixedThreadPool(jobs)) {
            for (int i = 0; i < files.size(); i++) {
                Path file = files.get(i);
                String place =
                        files.size() == 1 ? file.toString() : "%s (file %s of %s)".formatted(file, i + 1, files.size());
                progress.set("Compiling " + place);
                try (Library library = SourceOptions.open(device, file, options)) {
                    library.warnings().forEach(err()::println);
                    int built = buildAll(
                            library,
                            constants,
                            workers,
                            done -> progress.set("%s: %s of %s"
                                    .formatted(
                                            place,
                                            done,
                                            counted(library.kernelNames().size(), "kernel"))));
                    int all = library.kernelNames().size();
                    out().printf("%s: %s built%n", file, (built == all ? "" : built + " of ") + counted(all, "kernel"));
                    failedFiles += built == all ? 0 : 1;
                } catch (MetalException | UncheckedIOException | CommandFailure e) {
                    report(e);
                    out().printf("%s: failed%n", file);
                    failedFiles++;
                }
            }
        }
        if (!constants.guessed().isEmpty()) {
            err().printf(
                            "note: %s had no value, and so 1 or true. See --constant.%n",
                            counted(constants.guessed().size(), "required function constant"));
        }
        if (files.size() > 1) {
            out().printf("%s of %s passed%n", files.size() - failedFiles, counted(files.size(), "file"));
        }
        if (failedFiles > 0) {
            return ExitCode.SOFTWARE;
        }
        constants.checkAllUsed();
        return ExitCode.OK;
    }

    private static List<Path> filesOf(Path path) {
        List<Path> files = Files.isDirectory(path) ? MetalFiles.in(path) : List.of(path);
        if (files.isEmpty()) {
            throw new CommandFailure("There is no .metal file in %s.".formatted(path));
        }
        return files;
    }

    /** Returns how many were built. Failures are reported in the kernels' order, whichever thread meets them. */
    private int buildAll(Library library, ConstantChoices constants, Executor workers, IntConsumer progress) {
        List<CompletableFuture<Void>> builds = library.kernelNames().stream()
                .map(kernel -> CompletableFuture.runAsync(
                        () -> constants.pipeline(library, kernel).close(), workers))
                .toList();
        int built = 0;
        for (int i = 0; i < builds.size(); i++) {
            progress.accept(i);
            try {
                builds.get(i).join();
                built++;
            } catch (CompletionException e) {
                if (!(e.getCause() instanceof MetalException || e.getCause() instanceof CommandFailure)) {
                    throw e;
                }
                report(e.getCause());
            }
        }
        return built;
    }

    private void report(Throwable failure) {
        err().println(failure.getMessage());
    }
}

package io.github.metaljava.cli;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.Metal;
import io.github.metaljava.cli.generate.Generator;
import io.github.metaljava.cli.generate.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code metal-java generate}. */
@CommandLine.Command(
        name = "generate",
        description = "Compiles .metal resources, and writes a typed Java interface for each. Exits with 0 if all did.")
final class GenerateCommand extends Subcommand {
    @Mixin
    LanguageOptions language = new LanguageOptions();

    @Option(names = "--package", required = true, paramLabel = "NAME", description = "The package of the interfaces.")
    String packageName = "";

    @Option(names = "--output", required = true, paramLabel = "FOLDER", description = "The root of the Java sources.")
    Path output = Path.of("");

    @Option(
            names = "--resources",
            required = true,
            paramLabel = "FOLDER",
            description = "The root of the resources, such as src/main/resources.")
    Path resources = Path.of("");

    @Option(
            names = "--kernels",
            paramLabel = "GLOB",
            description = "Bind only the kernels of this name, in which * and ? are wildcards. May be repeated.")
    List<String> globs = new ArrayList<>();

    @Option(names = "--depfile", paramLabel = "FILE", description = "List what was read and written, for a build tool.")
    @Nullable
    Path depfile;

    @Option(
            names = "--time-limit",
            paramLabel = "SECONDS",
            converter = PositiveInteger.class,
            description = "The longest that compiling one file may take. Default: ${DEFAULT-VALUE}.")
    int timeLimit = 1800;

    @Parameters(paramLabel = "FILE", description = "A file under the resources. Default: all .metal files there.")
    List<Path> files = new ArrayList<>();

    @Override
    public Integer call() throws InterruptedException {
        if (!SourceVersion.isName(packageName)) {
            throw usage("--package takes the name of a Java package, not '%s'.".formatted(packageName));
        }
        CompileOptions options = language.addTo(CompileOptions.defaults().withTimeLimit(Duration.ofSeconds(timeLimit)));
        Path root = absolute(resources);
        if (!Files.isDirectory(root)) {
            throw new CommandFailure("There is no folder %s.".formatted(resources));
        }
        List<Path> all = MetalFiles.in(root);
        List<Path> chosen = files.isEmpty()
                ? all
                : files.stream().map(file -> source(file, root)).distinct().toList();
        Generator.Request request = new Generator.Request(
                packageName,
                absolute(output),
                root,
                Stream.concat(all.stream(), chosen.stream()).toList(),
                options,
                kernelFilter());
        List<Outcome> outcomes = new ArrayList<>();
        try (Device device = Metal.open("cpu");
                Progress progress = new Progress(err());
                ExecutorService workers =
                        Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            Generator generator = new Generator(device, request, workers, progress::set);
            for (Path file : chosen) {
                Outcome outcome = generator.generate(file);
                Stream.concat(outcome.warnings().stream(), outcome.errors().stream())
                        .map(Listings::printable)
                        .forEach(err()::println);
                outcome.output().ifPresent(written -> out().printf("%s: %s%n", root.relativize(file), written));
                outcomes.add(outcome);
            }
        }
        if (depfile != null) {
            writeDepfile(absolute(depfile), outcomes);
        }
        return outcomes.stream().allMatch(outcome -> outcome.errors().isEmpty()) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private static Path absolute(Path path) {
        return path.toAbsolutePath().normalize();
    }

    private Path source(Path file, Path root) {
        if (FileKind.of(file) != FileKind.SOURCE) {
            throw new CommandFailure("%s is not source, and interfaces are generated only from that.".formatted(file));
        }
        if (!absolute(file).startsWith(root)) {
            throw usage("%s is not under %s, so it is no resource. Move it there.".formatted(file, resources));
        }
        return absolute(file);
    }

    private Predicate<String> kernelFilter() {
        return globs.stream()
                .map(glob -> glob.codePoints()
                        .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)))
                        .collect(Collectors.joining()))
                .map(regex -> Pattern.compile(regex, Pattern.DOTALL).asMatchPredicate())
                .reduce(Predicate::or)
                .orElse(_ -> true);
    }

    private static void writeDepfile(Path file, List<Outcome> outcomes) {
        try {
            Files.createDirectories(file.resolveSibling(""));
            Files.write(file, outcomes.stream().flatMap(Outcome::dependencies).toList());
        } catch (IOException e) {
            throw new CommandFailure("Cannot write %s: %s".formatted(file, e));
        }
    }
}

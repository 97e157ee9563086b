package io.github.metaljava.cli;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.Library;
import io.github.metaljava.MetalException;
import io.github.metaljava.cli.archive.ReproducerReader;
import io.github.metaljava.cli.generate.KernelReader;
import io.github.metaljava.internal.metallib.MalformedMetallibException;
import io.github.metaljava.internal.metallib.Metallib;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.extent.Extents;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code metal-java inspect}. */
@CommandLine.Command(
        name = "inspect",
        description =
                "Shows the kernels, parameters, inferred extents and struct layouts of source, the header and functions of a .metallib, or"
                        + " what a reproducer holds.")
final class InspectCommand extends Subcommand {
    @Mixin
    DeviceOptions target = new DeviceOptions();

    @Mixin
    SourceOptions source = new SourceOptions();

    @Option(
            names = "--kernel",
            paramLabel = "NAME",
            description = "Show the parameters of this kernel only, of a .metallib too.")
    List<String> kernels = new ArrayList<>();

    @Parameters(paramLabel = "FILE", description = "A .metal file, a .metallib or a reproducer.")
    Path file = Path.of("");

    @Override
    public Integer call() {
        CompileOptions options = source.addTo(target.isolatedOptions());
        FileKind kind = FileKind.of(file);
        try {
            if (kind == FileKind.REPRODUCER) {
                try (ReproducerReader archive = ReproducerReader.open(file)) {
                    out().print(Listings.contents(archive.contents()));
                }
            } else if (kind == FileKind.METALLIB && kernels.isEmpty()) {
                try (InputStream input = Files.newInputStream(file)) {
                    out().print(Listings.metallib(Metallib.read(input)));
                }
            } else {
                return showKernels(options);
            }
            return ExitCode.OK;
        } catch (MalformedMetallibException e) {
            throw new CommandFailure(file + " " + e.getMessage());
        } catch (IOException e) {
            throw CommandFailure.reading(file, e);
        }
    }

    private int showKernels(CompileOptions options) {
        ConstantChoices constants = new ConstantChoices(source.constants);
        try (Device device = target.open();
                Progress progress = new Progress(err())) {
            progress.set("Compiling " + file);
            Library library = SourceOptions.open(device, file, options);
            List<String> names = kernels.isEmpty() ? library.kernelNames() : kernels;
            out().printf("%s: %s%n", file, counted(library.kernelNames().size(), "kernel"));
            Optional<KernelReader> reader = readerOf(library);
            int status = ExitCode.OK;
            for (String name : names) {
                progress.set("Building " + name);
                boolean exists = library.kernelNames().contains(name);
                // The library's own refusal of a wrong name suggests the right one.
                try (ComputePipeline pipeline = exists ? constants.pipeline(library, name) : library.pipeline(name)) {
                    out().print("\n"
                            + Listings.kernel(
                                    pipeline,
                                    library.functionConstants(name),
                                    reader.map(each -> extents(each, name)).orElse(Map.of())));
                    out().flush();
                } catch (MetalException e) {
                    err().println(e.getMessage());
                    status = ExitCode.SOFTWARE;
                }
            }
            if (status == ExitCode.OK) {
                constants.checkAllUsed();
            }
            return status;
        }
    }

    /** On a Mac, the portable compiler may be absent, or refuse what Apple's has accepted. */
    private Optional<KernelReader> readerOf(Library library) {
        try {
            return Optional.of(KernelReader.of(library));
        } catch (CompileFailure | IOException e) {
            err().println("note: no extents can be inferred: " + e.getMessage());
            return Optional.empty();
        }
    }

    private Map<String, Extents> extents(KernelReader reader, String kernel) {
        try {
            return reader.extents(kernel);
        } catch (CompileFailure e) {
            err().printf("note: no extents can be inferred for '%s': %s%n", kernel, e.getMessage());
            return Map.of();
        }
    }
}

package io.github.metaljava.portable.aot;

import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CommandLineAdvice;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.ptx.Program;
import io.github.metaljava.portable.ptx.Ptx;
import io.github.metaljava.portable.ptx.PtxCompiler;
import io.github.metaljava.portable.ptx.Variant;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a precompiled library among the application's resources, and compiles whatever is not there with clang. */
public final class AotLoader {
    private final List<ClassLoader> loaders;
    private final Compilers compilers;

    /** Gives the compiler, which an application may lack. */
    @FunctionalInterface
    interface Compilers {
        PtxCompiler get() throws BackendFailure;
    }

    /** Reads one kind of file. */
    @FunctionalInterface
    private interface Format<T> {
        T read(String name, byte[] file) throws IOException;
    }

    AotLoader(List<ClassLoader> loaders, Compilers compilers) {
        this.loaders = loaders;
        this.compilers = compilers;
    }

    /** Looks where the calling thread would, and beside this module. */
    public static AotLoader ofApplication() {
        return new AotLoader(
                Stream.of(Thread.currentThread().getContextClassLoader(), AotLoader.class.getClassLoader())
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList(),
                PtxCompiler::shared);
    }

    public Program find(LibrarySource source) throws CompileFailure {
        Optional<LibraryFile> file = read(source.libraryFile(), LibraryFile::read);
        return file.isPresent()
                ? new PrecompiledProgram(source, file.get())
                : compile(source, "This library was not precompiled, or not from this very text with these options");
    }

    private Program compile(LibrarySource source, String missing) throws CompileFailure {
        try {
            return source.compilation().run(compilers.get());
        } catch (BackendFailure e) {
            throw new CompileFailure(
                    Culprit.COMPILER,
                    missing
                            + ", and there is no compiler. Put the output of 'metal-java precompile' on the class path, or"
                            + " provide the compiler: " + e.getMessage() + "\n" + CommandLineAdvice.HOW_TO_RUN);
        }
    }

    private <T> Optional<T> read(String name, Format<T> format) throws CompileFailure {
        for (ClassLoader loader : loaders) {
            try (InputStream content = loader.getResourceAsStream(name)) {
                if (content != null) {
                    return Optional.of(format.read(name, content.readNBytes(FieldReader.LARGEST_FILE + 1)));
                }
            } catch (IOException e) {
                throw new CompileFailure(
                        Culprit.COMPILER,
                        "Cannot use %s: %s. Precompile the kernels again."
                                .formatted(loader.getResource(name), e.getMessage()));
            }
        }
        return Optional.empty();
    }

    /** A library that the application has precompiled, though perhaps not with every kernel. */
    private final class PrecompiledProgram implements Program {
        private final LibrarySource source;
        private final LibraryFile file;
        private volatile @Nullable Program compiled;

        PrecompiledProgram(LibrarySource source, LibraryFile file) {
            this.source = source;
            this.file = file;
        }

        @Override
        public List<String> kernelNames() {
            return List.copyOf(file.kernels().keySet());
        }

        @Override
        public List<FunctionConstant> functionConstants(String kernel) {
            return file.kernels().getOrDefault(kernel, List.of());
        }

        @Override
        public Ptx build(String kernel, List<ConstantValue> values, Variant variant) throws CompileFailure {
            Optional<KernelFile> precompiled = read(source.kernelFile(kernel, values), KernelFile::read);
            if (precompiled.isPresent()) {
                return precompiled.get().variant(variant);
            }
            Program program = compiled;
            if (program == null) {
                String constants = values.stream()
                        .map(value -> "'" + value.constant().name() + "'")
                        .collect(Collectors.joining(", "));
                program = compile(
                        source,
                        "Kernel '" + kernel + "' was not precompiled"
                                + (values.isEmpty() ? "" : " with these values of " + constants));
                compiled = program;
            }
            return program.build(kernel, values, variant);
        }
    }
}

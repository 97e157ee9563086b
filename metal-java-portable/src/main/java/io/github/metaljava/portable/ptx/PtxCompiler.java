package io.github.metaljava.portable.ptx;

import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.portable.air.AirLibrary;
import io.github.metaljava.portable.kernel.FlatKernel;
import io.github.metaljava.portable.kernel.Flattener;
import io.github.metaljava.portable.kernel.KernelClosure;
import io.github.metaljava.portable.kernel.KernelSource;
import io.github.metaljava.portable.msl.CompiledSource;
import io.github.metaljava.portable.msl.FrontEnd;
import io.github.metaljava.portable.msl.KernelDeclaration;
import io.github.metaljava.portable.msl.MslLibrary;
import io.github.metaljava.portable.msl.StandardLibrary;
import io.github.metaljava.portable.toolchain.ArtifactCache;
import io.github.metaljava.portable.toolchain.CacheFolder;
import io.github.metaljava.portable.toolchain.Resource;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import io.github.metaljava.portable.toolchain.WrapPredicates;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stages from source to PTX, in order. */
public final class PtxCompiler {
    /** The oldest GPUs that reduce a warp in one instruction and multiply bfloat. The driver compiles for newer ones. */
    private static final List<String> TARGET = List.of(
            "-cc1", "-triple", GpuKernel.TRIPLE, "-target-cpu", "sm_80", "-target-feature", "+ptx78", "-O3", "-w");

    private static @Nullable PtxCompiler shared;

    private final Toolchain toolchain;
    private final FrontEnd frontEnd;
    private final Flattener flattener;
    private final ArtifactCache cache;
    private final ToolRunner tools;
    private final String runtime;

    @FunctionalInterface
    private interface Stage<T> {
        T run() throws CompileFailure, IOException;
    }

    private PtxCompiler(Toolchain toolchain) throws IOException {
        this.toolchain = toolchain;
        this.frontEnd = new FrontEnd(toolchain);
        this.flattener = new Flattener(toolchain);
        this.cache = new ArtifactCache(toolchain.cache());
        this.tools = new ToolRunner(toolchain);
        this.runtime =
                StandardLibrary.header("__metal_simd_operations") + Resource.text(PtxCompiler.class, "runtime.c");
    }

    /**
     * Returns the compiler of all devices.
     *
     * @throws BackendFailure if the application has no clang
     */
    public static synchronized PtxCompiler shared() throws BackendFailure {
        if (shared == null) {
            try {
                shared = new PtxCompiler(Toolchain.ofUser());
            } catch (IOException e) {
                throw new BackendFailure("The compiler could not read its standard library: " + e.getMessage(), e);
            }
        }
        return shared;
    }

    public Program compile(CompileRequest request) throws CompileFailure {
        return new Compiled(KernelSource.of(frontEnd(request)));
    }

    public Program load(byte[] metallib) throws CompileFailure {
        return new Compiled(AirLibrary.load(metallib, toolchain, this::frontEnd));
    }

    private CompiledSource frontEnd(CompileRequest request) throws CompileFailure {
        return guarded(() -> frontEnd.compile(request));
    }

    /** A library that has passed the front end. */
    private final class Compiled implements Program {
        private final KernelSource source;

        Compiled(KernelSource source) {
            this.source = source;
        }

        @Override
        public String warnings() {
            return source.warnings();
        }

        @Override
        public List<String> kernelNames() {
            return source.kernelNames();
        }

        @Override
        public List<FunctionConstant> functionConstants(String kernel) throws CompileFailure {
            MslLibrary library = source.unitOf(kernel);
            return guarded(() -> List.copyOf(new KernelClosure(library, library.kernel(kernel))
                    .functionConstants()
                    .values()));
        }

        @Override
        public Ptx build(String kernel, List<ConstantValue> values, Variant variant) throws CompileFailure {
            return translate(source.unitOf(kernel), kernel, values, variant);
        }
    }

    private Ptx translate(MslLibrary library, String name, List<ConstantValue> values, Variant variant)
            throws CompileFailure {
        return guarded(() -> {
            KernelDeclaration declaration = library.kernel(name);
            Map<String, String> maths = Replacements.maths(library.math());
            FlatKernel flat = flatten(library, declaration, values, maths.keySet());
            if (!flat.textures().arguments().isEmpty()
                    || !flat.textures().calls().isEmpty()) {
                throw new CompileFailure(
                        Culprit.SOURCE,
                        declaration
                                .line()
                                .error(
                                        "kernel '" + name
                                                + "' has textures or samplers, but the cuda device lacks DeviceFeature.TEXTURES"));
            }
            GpuKernel kernel = GpuKernel.of(flat, variant, maths);
            return new Ptx(kernel.signature(), assemble(kernel, variant));
        });
    }

    private FlatKernel flatten(
            MslLibrary library, KernelDeclaration kernel, List<ConstantValue> values, Set<String> maths)
            throws CompileFailure, IOException {
        try {
            return flattener.flatten(library, kernel, values, Replacements.target(maths));
        } catch (CompileFailure e) {
            if (e.culprit() != Culprit.SOURCE) {
                throw e;
            }
            // A program-scope constant may call a maths function, and only the library's own can be evaluated.
            return flattener.flatten(library, kernel, values, Replacements.target(Set.of()));
        }
    }

    private String assemble(GpuKernel kernel, Variant variant) throws CompileFailure, IOException {
        List<String> forRuntime = arguments(
                "-x",
                "c",
                "-emit-llvm-bc",
                "-fconvergent-functions",
                "-disable-llvm-passes",
                "-ffp-contract=off",
                "-DGENERAL=" + (variant == Variant.GENERAL ? 1 : 0),
                "-DPERMUTED=" + (kernel.usesTensorCores() ? 1 : 0));
        List<String> forKernel =
                arguments("-x", "ir", "-S", "-funroll-loops", "-fconvergent-functions", "-mlink-builtin-bitcode");
        byte[] ptx = cache.get(List.of(forRuntime.toString(), runtime, forKernel.toString(), kernel.ir()), () -> {
            try (CacheFolder.ScratchFile bitcode = toolchain.cache().newScratchFile()) {
                Files.write(
                        bitcode.path(),
                        cache.get(
                                List.of(forRuntime.toString(), runtime),
                                () -> tools.clang(forRuntime, runtime, Culprit.COMPILER)));
                forKernel.add(bitcode.path().toString());
                return tools.clang(forKernel, kernel.ir(), Culprit.COMPILER);
            }
        });
        return new String(ptx, StandardCharsets.UTF_8);
    }

    private static List<String> arguments(String... further) {
        List<String> all = new ArrayList<>(TARGET);
        all.addAll(WrapPredicates.AVOIDED);
        all.addAll(List.of(further));
        return all;
    }

    private static <T> T guarded(Stage<T> stage) throws CompileFailure {
        try {
            return stage.run();
        } catch (IOException | RuntimeException e) {
            CompileFailure failure = new CompileFailure(
                    Culprit.COMPILER,
                    (e instanceof IOException
                                    ? "The compiler could not be run: "
                                    : "The compiler found code that it cannot translate: ")
                            + e);
            failure.initCause(e);
            throw failure;
        }
    }
}

package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newLibraryWithData_error_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newLibraryWithSource_options_error_;
import static io.github.metaljava.apple.bindings.Bindings.MTLLibrary_functionNames;
import static io.github.metaljava.apple.bindings.Bindings.MTLLibrary_setLabel_;
import static io.github.metaljava.apple.bindings.Bindings.dispatch_data_create;
import static io.github.metaljava.apple.bindings.Bindings.dispatch_release;

import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.NsError;
import io.github.metaljava.apple.objc.OutParameter;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@code MTLLibrary}. */
final class AppleLibrary implements BackendLibrary {
    private final AppleCompiler compiler;
    private final Owned library;
    private final List<String> kernelNames;
    private final String warnings;

    private AppleLibrary(AppleCompiler compiler, Owned library, List<String> kernelNames, String warnings) {
        this.compiler = compiler;
        this.library = library;
        this.kernelNames = kernelNames;
        this.warnings = warnings;
    }

    static AppleLibrary compile(AppleCompiler compiler, CompileRequest request) throws CompileFailure {
        try {
            return AppleCompiler.withRetry(() -> compile(compiler, request, request.source()));
        } catch (CompileFailure e) {
            String silent =
                    compiler.logging().withSilentLog(request.source(), e).orElseThrow(() -> e);
            return AppleCompiler.withRetry(() -> compile(compiler, request, silent));
        }
    }

    private static AppleLibrary compile(AppleCompiler compiler, CompileRequest request, String text)
            throws CompileFailure {
        MemorySegment source = Foundation.toNsString(text);
        if (Foundation.isNil(source)) {
            throw CompileFailures.missing("a string of the source");
        }
        try (Arena arena = Arena.ofConfined();
                Owned options = AppleCompileOptions.create(request, compiler.macOs())) {
            compiler.logging().configure(options, request);
            OutParameter error = OutParameter.in(arena);
            return of(
                    compiler,
                    Owned.adopt(MTLDevice_newLibraryWithSource_options_error_(
                            compiler.device().id(), source, options.id(), error.address())),
                    error);
        }
    }

    static AppleLibrary load(AppleCompiler compiler, byte[] metallib) throws CompileFailure {
        try (Arena arena = Arena.ofConfined()) {
            // The library may keep the data, so the data must own a copy of the bytes. With no destructor it does.
            MemorySegment data = dispatch_data_create(
                    arena.allocateFrom(ValueLayout.JAVA_BYTE, metallib),
                    metallib.length,
                    MemorySegment.NULL,
                    MemorySegment.NULL);
            if (Foundation.isNil(data)) {
                throw CompileFailures.missing("a copy of the library's bytes");
            }
            try {
                OutParameter error = OutParameter.in(arena);
                return of(
                        compiler,
                        Owned.adopt(MTLDevice_newLibraryWithData_error_(
                                compiler.device().id(), data, error.address())),
                        error);
            } finally {
                dispatch_release(data);
            }
        }
    }

    /** Only the result tells success: warnings come as an error beside a good library. */
    private static AppleLibrary of(AppleCompiler compiler, @Nullable Owned library, OutParameter error)
            throws CompileFailure {
        if (library == null) {
            throw CompileFailures.of("the library", NsError.read(error.value()));
        }
        try (library) {
            List<String> kernels = kernelsOf(library);
            NsError said = NsError.read(error.value());
            return new AppleLibrary(compiler, library.share(), kernels, said == null ? "" : said.description());
        }
    }

    @Override
    public String warnings() {
        return warnings;
    }

    @Override
    public List<String> kernelNames() {
        return kernelNames;
    }

    @Override
    public List<FunctionConstant> functionConstants(String kernel) throws CompileFailure {
        return AutoreleasePool.call(() -> {
            try (AppleFunction function = AppleFunction.named(library, kernel)) {
                return function.constants();
            }
        });
    }

    @Override
    public BackendPipeline newPipeline(String kernel, List<ConstantValue> values) throws CompileFailure {
        return AppleCompiler.withRetry(() -> {
            try (AppleFunction function = AppleFunction.named(library, kernel)) {
                if (function.constants().isEmpty()) {
                    return ApplePipeline.create(compiler, function);
                }
                // Even with no value to set: Metal aborts on a function that has constants and was not specialised.
                try (AppleFunction specialised = AppleFunction.specialised(library, kernel, values)) {
                    return ApplePipeline.create(compiler, specialised);
                }
            }
        });
    }

    @Override
    public void setLabel(String label) {
        AutoreleasePool.run(() -> MTLLibrary_setLabel_(library.id(), Foundation.toNsString(label)));
    }

    @Override
    public void release() {
        library.close();
    }

    /** A library also names its vertex, fragment and visible functions, of which no compute pipeline can be made. */
    private static List<String> kernelsOf(Owned library) {
        List<String> kernels = new ArrayList<>();
        for (MemorySegment name : Foundation.elements(MTLLibrary_functionNames(library.id()))) {
            if (AppleFunction.isKernel(library, name)) {
                kernels.add(Foundation.text(name));
            }
        }
        return List.copyOf(kernels);
    }
}

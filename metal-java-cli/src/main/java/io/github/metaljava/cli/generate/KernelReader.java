package io.github.metaljava.cli.generate;

import io.github.metaljava.Library;
import io.github.metaljava.internal.archive.Program;
import io.github.metaljava.internal.compile.LibraryHandle;
import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.portable.extent.ExtentInference;
import io.github.metaljava.portable.extent.Extents;
import io.github.metaljava.portable.msl.CompiledSource;
import io.github.metaljava.portable.msl.FrontEnd;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.IOException;
import java.util.Map;

/** Asks the portable compiler about the kernels of a library, whichever device it is on. Safe for many threads. */
public final class KernelReader {
    private final CompiledSource compiled;
    private final ExtentInference inference;

    private KernelReader(Toolchain toolchain, CompileRequest request) throws CompileFailure, IOException {
        this.compiled = new FrontEnd(toolchain).compile(request);
        this.inference = new ExtentInference(toolchain);
    }

    /** The compiler's cache already has a library of the CPU device. */
    public static KernelReader of(Library library) throws CompileFailure, IOException {
        if (!(((LibraryHandle) Bridge.ROOT.unwrap(library)).program instanceof Program.Source source)) {
            throw new CompileFailure(CompileFailure.Culprit.SOURCE, "a .metallib has no source");
        }
        try {
            return new KernelReader(Toolchain.ofUser(), source.request());
        } catch (BackendFailure e) {
            throw new CompileFailure(CompileFailure.Culprit.COMPILER, String.valueOf(e.getMessage()));
        }
    }

    KernelModel read(String kernel) throws CompileFailure {
        return KernelModel.read(compiled.unitOf(kernel), kernel, inference);
    }

    /** Returns the extents of each buffer and threadgroup parameter, as a generated interface has them. */
    public Map<String, Extents> extents(String kernel) throws CompileFailure {
        return read(kernel).extents();
    }
}

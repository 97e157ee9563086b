package io.github.metaljava.portable.kernel;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.msl.CompiledSource;
import io.github.metaljava.portable.msl.MslLibrary;
import java.util.List;

/** Where a device gets its kernels, whether they came as source or precompiled. */
public interface KernelSource {
    List<String> kernelNames();

    /** Returns the log of a compile that succeeded, in clang's format. */
    default String warnings() {
        return "";
    }

    /** Returns a translation unit that has this kernel. */
    MslLibrary unitOf(String kernel) throws CompileFailure;

    /** Returns the kernels of one source. */
    static KernelSource of(CompiledSource source) {
        return new KernelSource() {
            @Override
            public String warnings() {
                return source.warnings();
            }

            @Override
            public List<String> kernelNames() {
                return source.kernelNames();
            }

            @Override
            public MslLibrary unitOf(String kernel) throws CompileFailure {
                return source.unitOf(kernel);
            }
        };
    }
}

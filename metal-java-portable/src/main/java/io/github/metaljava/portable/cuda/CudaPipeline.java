package io.github.metaljava.portable.cuda;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import io.github.metaljava.portable.ptx.Program;
import io.github.metaljava.portable.ptx.Ptx;
import io.github.metaljava.portable.ptx.Signature;
import io.github.metaljava.portable.ptx.Variant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A kernel on the GPU. Its general variant is compiled when a dispatch first needs it. */
final class CudaPipeline implements BackendPipeline {
    private final CudaContext context;
    private final Program program;
    private final String name;
    private final List<ConstantValue> values;
    private final Signature signature;
    private final LoadedKernel fast;
    private volatile @Nullable LoadedKernel general;

    CudaPipeline(CudaContext context, Program program, String name, List<ConstantValue> values) throws CompileFailure {
        this.context = context;
        this.program = program;
        this.name = name;
        this.values = List.copyOf(values);
        Ptx ptx = program.build(name, values, Variant.FAST);
        this.signature = ptx.signature();
        try {
            this.fast = LoadedKernel.load(context, ptx.text(), 1);
        } catch (BackendFailure e) {
            throw new CompileFailure(Culprit.COMPILER, String.valueOf(e.getMessage()));
        }
    }

    String name() {
        return name;
    }

    Signature signature() {
        return signature;
    }

    boolean isLoaded(Variant variant) {
        return variant == Variant.FAST || general != null;
    }

    long function(Variant variant) throws BackendFailure {
        return (variant == Variant.FAST ? fast : general()).function();
    }

    private synchronized LoadedKernel general() throws BackendFailure {
        LoadedKernel loaded = general;
        if (loaded == null) {
            try {
                loaded = LoadedKernel.load(
                        context, program.build(name, values, Variant.GENERAL).text(), maxThreadsPerGroup());
            } catch (CompileFailure e) {
                throw new BackendFailure(
                        "Kernel '" + name + "' could not be compiled for this dispatch. " + e.getMessage(), e);
            }
            general = loaded;
        }
        return loaded;
    }

    @Override
    public List<Binding> bindings() {
        return signature.bindings();
    }

    @Override
    public Optional<GroupSize> requiredGroupSize() {
        return signature.requiredSize();
    }

    @Override
    public int maxThreadsPerGroup() {
        return Math.min(signature.maxThreads(), fast.maxThreads());
    }

    @Override
    public int simdWidth() {
        return Signature.SIMD_WIDTH;
    }

    @Override
    public int staticThreadgroupMemoryBytes() {
        return signature.threadgroupBytes();
    }

    @Override
    public void release() {
        fast.unload(context);
        LoadedKernel loaded = general;
        if (loaded != null) {
            loaded.unload(context);
        }
    }
}

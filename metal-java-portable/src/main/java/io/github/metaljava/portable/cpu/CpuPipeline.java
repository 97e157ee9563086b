package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.codegen.HostKernel;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.kernel.FlatKernel;
import io.github.metaljava.portable.kernel.FlatTextures;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.msl.KernelDeclaration;
import io.github.metaljava.portable.msl.Parameter;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A specialised kernel, with its machine code. */
public final class CpuPipeline implements BackendPipeline {
    private final KernelDeclaration declaration;
    private final List<FlatKernel.Argument> arguments;
    private final List<Parameter.Resource> usedResources;
    private final FlatTextures textures;
    private final Checks checks;
    private final KernelCode code;
    private final Scheduler scheduler;
    private final Sampling sampling = new Sampling();

    /** The standard checks compile a sanitized form at the first dispatch, so a pipeline that never runs costs no more. */
    private @Nullable CodeSource sanitizer;

    private @Nullable KernelCode sanitized;

    @FunctionalInterface
    interface CodeSource {
        KernelCode compile() throws CompileFailure;
    }

    CpuPipeline(
            FlatKernel kernel, Checks checks, KernelCode code, @Nullable CodeSource sanitizer, Scheduler scheduler) {
        this.declaration = kernel.declaration();
        this.checks = checks;
        this.arguments = kernel.arguments();
        this.usedResources = arguments.stream()
                .filter(FlatKernel.Argument::used)
                .map(FlatKernel.Argument::resource)
                .toList();
        this.textures = kernel.textures();
        this.code = code;
        this.sanitizer = sanitizer;
        this.scheduler = scheduler;
    }

    /** Returns the indices of the buffers in the {@code constant} address space, which reflection does not tell. */
    public Set<Integer> constantBufferIndices() {
        return arguments.stream()
                .map(FlatKernel.Argument::resource)
                .filter(resource -> resource.space() == AddressSpace.CONSTANT)
                .map(Parameter.Resource::index)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Returns the parameters that tell a thread where it is, which reflection does not list. */
    public List<Parameter.Position> positions() {
        return declaration.parameters().stream()
                .filter(Parameter.Position.class::isInstance)
                .map(Parameter.Position.class::cast)
                .toList();
    }

    @Override
    public List<Binding> bindings() {
        return Stream.concat(
                        arguments.stream().map(FlatKernel.Argument::binding),
                        textures.arguments().stream().map(FlatTextures.Argument::binding))
                .toList();
    }

    @Override
    public int maxThreadsPerGroup() {
        // As on a GPU, threads that need much memory make for smaller groups.
        long fitting = Abi.MAX_THREADS;
        while (host().privateBytes((int) fitting) > Worker.MAX_FRAMES_BYTES && fitting > Abi.SIMD_WIDTH) {
            fitting /= 2;
        }
        return (int) Math.min(fitting, declaration.maxThreads().orElse(Abi.MAX_THREADS));
    }

    @Override
    public Optional<GroupSize> requiredGroupSize() {
        return declaration.requiredSize();
    }

    @Override
    public int simdWidth() {
        return Abi.SIMD_WIDTH;
    }

    @Override
    public int staticThreadgroupMemoryBytes() {
        return (int) host().threadgroupBytes();
    }

    @Override
    public synchronized void release() {
        code.unload();
        if (sanitized != null) {
            sanitized.unload();
        }
    }

    String name() {
        return declaration.name();
    }

    SourceLine line() {
        return declaration.line();
    }

    Checks checks() {
        return checks;
    }

    List<Parameter.Resource> usedResources() {
        return usedResources;
    }

    FlatTextures textures() {
        return textures;
    }

    HostKernel host() {
        return code.host();
    }

    KernelCode code() {
        return code;
    }

    synchronized KernelCode sanitized() throws BackendFailure {
        if (sanitizer != null) {
            try {
                sanitized = sanitizer.compile();
                sanitizer = null;
            } catch (CompileFailure e) {
                throw new BackendFailure(
                        "The checks of kernel '" + name() + "' could not be compiled. " + e.getMessage(), e);
            }
        }
        return Objects.requireNonNull(sanitized);
    }

    Sampling sampling() {
        return sampling;
    }

    Scheduler scheduler() {
        return scheduler;
    }
}

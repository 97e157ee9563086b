package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLComputePipelineState_maxTotalThreadsPerThreadgroup;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputePipelineState_requiredThreadsPerThreadgroup;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputePipelineState_requiredThreadsPerThreadgroup_since;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputePipelineState_staticThreadgroupMemoryLength;
import static io.github.metaljava.apple.bindings.Bindings.MTLComputePipelineState_threadExecutionWidth;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newComputePipelineStateWithFunction_options_reflection_error_;
import static io.github.metaljava.apple.bindings.Bindings.MTLPipelineOptionBindingInfo;
import static io.github.metaljava.apple.bindings.Bindings.MTLPipelineOptionBufferTypeInfo;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.NsError;
import io.github.metaljava.apple.objc.OutParameter;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** An {@code MTLComputePipelineState}, with its reflection and limits read once. */
final class ApplePipeline implements BackendPipeline {
    private final String kernel;
    private final List<Binding> bindings;
    private final Optional<GroupSize> requiredGroupSize;
    private final boolean isInstrumented;
    private final int maxThreadsPerGroup;
    private final int simdWidth;
    private final int staticThreadgroupMemoryBytes;
    private final Owned state;

    private ApplePipeline(AppleCompiler compiler, String kernel, Owned state, List<Binding> bindings) {
        this.kernel = kernel;
        this.bindings = bindings;
        maxThreadsPerGroup = Math.toIntExact(MTLComputePipelineState_maxTotalThreadsPerThreadgroup(state.id()));
        simdWidth = Math.toIntExact(MTLComputePipelineState_threadExecutionWidth(state.id()));
        staticThreadgroupMemoryBytes =
                Math.toIntExact(MTLComputePipelineState_staticThreadgroupMemoryLength(state.id()));
        requiredGroupSize = requiredGroupSize(state.id(), compiler.macOs());
        isInstrumented = compiler.validation().covers(state.id());
        this.state = state.share();
    }

    static ApplePipeline create(AppleCompiler compiler, AppleFunction function) throws CompileFailure {
        try (Arena arena = Arena.ofConfined()) {
            OutParameter reflection = OutParameter.in(arena);
            OutParameter error = OutParameter.in(arena);
            long options = MTLPipelineOptionBindingInfo() | MTLPipelineOptionBufferTypeInfo();
            try (Owned state = Owned.adopt(MTLDevice_newComputePipelineStateWithFunction_options_reflection_error_(
                    compiler.device().id(), function.id(), options, reflection.address(), error.address()))) {
                if (state == null) {
                    throw withNote(CompileFailures.of(
                            "the pipeline of '" + function.name() + "'", NsError.read(error.value())));
                }
                // Without reflection, no call could be checked.
                if (Foundation.isNil(reflection.value())) {
                    throw CompileFailures.missing("the reflection of '" + function.name() + "'");
                }
                return new ApplePipeline(compiler, function.name(), state, BindingReflection.read(reflection.value()));
            }
        }
    }

    private static CompileFailure withNote(CompileFailure failure) {
        return ShaderValidation.seemsOn()
                ? new CompileFailure(failure.culprit(), failure.getMessage() + "\nHint: " + ShaderValidation.NOTE)
                : failure;
    }

    /** The attribute came with MSL 4.0, so no kernel has it on an earlier system. Zeros mean that there is none. */
    private static Optional<GroupSize> requiredGroupSize(MemorySegment state, MacOs macOs) {
        if (!macOs.has(MTLComputePipelineState_requiredThreadsPerThreadgroup_since())) {
            return Optional.empty();
        }
        try (Arena arena = Arena.ofConfined()) {
            return Optional.of(Structs.groupSize(MTLComputePipelineState_requiredThreadsPerThreadgroup(arena, state)))
                    .filter(size -> size.width() > 0 && size.height() > 0 && size.depth() > 0);
        }
    }

    String kernel() {
        return kernel;
    }

    MemorySegment id() {
        return state.id();
    }

    @Override
    public List<Binding> bindings() {
        return bindings;
    }

    @Override
    public int maxThreadsPerGroup() {
        return maxThreadsPerGroup;
    }

    @Override
    public Optional<GroupSize> requiredGroupSize() {
        return requiredGroupSize;
    }

    @Override
    public Optional<String> instrumentationNote() {
        return isInstrumented ? Optional.of(ShaderValidation.NOTE) : Optional.empty();
    }

    @Override
    public int simdWidth() {
        return simdWidth;
    }

    @Override
    public int staticThreadgroupMemoryBytes() {
        return staticThreadgroupMemoryBytes;
    }

    @Override
    public void release() {
        state.close();
    }
}

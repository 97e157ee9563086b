package io.github.metaljava.portable.matrix;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.portable.toolchain.Resource;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** One device's multiplication kernels, each compiled when it is first needed. */
public final class Multiplier implements BackendObject {
    public static final String KERNEL = "multiply";

    private final SourceCompiler compiler;
    private final Function<Command.Multiply, Plan> planner;
    private final Map<String, BackendPipeline> pipelinesByMacros = new HashMap<>();

    /** A device's way to compile MSL. */
    @FunctionalInterface
    public interface SourceCompiler {
        BackendLibrary compile(CompileRequest request) throws CompileFailure;
    }

    /** Makes one for a processor with vector registers. */
    public Multiplier(SourceCompiler compiler) {
        this(compiler, Tiling::of);
    }

    private Multiplier(SourceCompiler compiler, Function<Command.Multiply, Plan> planner) {
        this.compiler = compiler;
        this.planner = planner;
    }

    public static Multiplier forGpu(SourceCompiler compiler) {
        return new Multiplier(compiler, Blocks::new);
    }

    /** Returns every source that {@link #forGpu} may compile. */
    public static List<CompileRequest> requestsForGpu() throws IOException {
        return List.of(
                request(Tiling.types(Scalar.FLOAT, Scalar.FLOAT, Scalar.FLOAT), Blocks.FILE),
                request(Tiling.types(Scalar.HALF, Scalar.HALF, Scalar.HALF), Blocks.FILE),
                request(Tiling.types(Scalar.HALF, Scalar.HALF, Scalar.FLOAT), Blocks.FILE),
                request(Tiling.types(Scalar.FLOAT, Scalar.HALF, Scalar.FLOAT), Blocks.FILE));
    }

    private static CompileRequest request(String macros, String file) throws IOException {
        String source = macros + "#line 1 \"" + file + "\"\n" + Resource.text(Multiplier.class, file);
        return new CompileRequest(source, new MslVersion(3, 0), CompileRequest.FloatMath.RELAXED);
    }

    public synchronized boolean isPrepared(Command.Multiply product) {
        return pipelinesByMacros.containsKey(planner.apply(product).macros());
    }

    /** Returns the dispatch that computes a product, and compiles its kernel if this is the first to need it. */
    public Command.Dispatch dispatchOf(Command.Multiply product) throws BackendFailure {
        Plan plan = planner.apply(product);
        return plan.dispatch(pipeline(plan));
    }

    private synchronized BackendPipeline pipeline(Plan plan) throws BackendFailure {
        String macros = plan.macros();
        BackendPipeline pipeline = pipelinesByMacros.get(macros);
        if (pipeline == null) {
            pipeline = compile(macros, plan.file());
            pipelinesByMacros.put(macros, pipeline);
        }
        return pipeline;
    }

    private BackendPipeline compile(String macros, String file) throws BackendFailure {
        try {
            BackendLibrary library = compiler.compile(request(macros, file));
            try {
                return library.newPipeline(KERNEL, List.of());
            } finally {
                library.release();
            }
        } catch (CompileFailure | IOException e) {
            throw new BackendFailure("The matrix multiplication kernel could not be compiled: " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized void release() {
        pipelinesByMacros.values().forEach(BackendPipeline::release);
        pipelinesByMacros.clear();
    }
}

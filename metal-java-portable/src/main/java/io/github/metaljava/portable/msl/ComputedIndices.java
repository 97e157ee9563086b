package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.msl.rewrite.GeneratedNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Parameters whose index is a function constant, as in {@code [[buffer(slot)]]}. The kernel's body starts by passing each
 * index to an intrinsic, where the optimiser leaves its value once the kernel is specialised.
 */
public final class ComputedIndices {
    /** Takes the position of a parameter and its index. */
    public static final String INTRINSIC = GeneratedNames.INDEX_INTRINSIC;

    private ComputedIndices() {}

    /** Returns an index that stands in until then. It shares no place in a table with any other. */
    static int placeholder(int serial) {
        return -2 * HandleType.TEXTURES * (serial + 1);
    }

    /** Takes the intrinsics out of a specialised kernel, and returns its declaration with the indices that they gave. */
    public static KernelDeclaration resolve(Function function, KernelDeclaration kernel) throws CompileFailure {
        List<Parameter> parameters = new ArrayList<>(kernel.parameters());
        for (Instruction call : function.instructions()
                .filter(each -> each.callee().equals(INTRINSIC))
                .toList()) {
            int position = (int) call.argument(0).asInteger().orElseThrow();
            long index = call.argument(1).asInteger().orElse(-1);
            switch (parameters.get(position)) {
                case Parameter.Resource resource -> {
                    require(ParameterReader.outOfRange(resource.table(), index), resource.name(), kernel);
                    parameters.set(position, resource.at((int) index));
                }
                case Parameter.Handle handle -> {
                    require(HandleIndices.outOfRange(handle.type(), index), handle.name(), kernel);
                    parameters.set(position, handle.at((int) index));
                }
                case Parameter.Position _ -> {}
            }
        }
        function.blocks()
                .forEach(block ->
                        block.instructions().removeIf(each -> each.callee().equals(INTRINSIC)));
        return new KernelDeclaration(
                kernel.name(),
                kernel.symbol(),
                kernel.line(),
                kernel.maxThreads(),
                kernel.requiredSize(),
                List.copyOf(parameters));
    }

    private static void require(Optional<String> problem, String name, KernelDeclaration kernel) throws CompileFailure {
        if (problem.isPresent()) {
            throw new CompileFailure(Culprit.SOURCE, kernel.line().error("parameter '" + name + "' " + problem.get()));
        }
    }
}

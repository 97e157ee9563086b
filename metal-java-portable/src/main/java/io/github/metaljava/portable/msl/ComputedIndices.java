package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.ir.Function;
import io.github.metaljava.portable.ir.Instruction;
import io.github.metaljava.portable.msl.TokenEditor.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Parameters whose index is a function constant, as in {@code [[buffer(slot)]]}. The kernel's body starts by passing each
 * index to an intrinsic, where the optimiser leaves its value once the kernel is specialised.
 */
public final class ComputedIndices {
    /** Takes the position of a parameter and its index. */
    public static final String INTRINSIC = "__metal_index";

    static final String ANNOTATION = "computed_index";


    private final TokenEditor editor;

    /** The function constants, and the variables that are derived from them. */
    private final Set<String> unknown = new HashSet<>();

    ComputedIndices(TokenEditor editor, Outline outline) {
        this.editor = editor;
        for (Span variable : outline.variables()) {
            for (Span declarator : editor.split(variable.first(), variable.end())) {
                List<String> words = editor.texts(declarator.first(), declarator.end());
                if (words.contains("function_constant") || words.stream().anyMatch(unknown::contains)) {
                    int end = declarator.first() + 1;
                    while (end < declarator.end() && !(editor.isWord(end - 1) && "[={(".contains(editor.text(end)))) {
                        end = editor.endOfGroup(end) + 1;
                    }
                    unknown.add(editor.text(end - 1));
                }
            }
        }
    }

    /** Returns the statement for the kernel's body, which is empty if the parameter has no such index. */
    String rewrite(Span parameter, int position) {
        for (int i = parameter.first(); i < parameter.end(); i++) {
            int closing = editor.closing(i + 1);
            if (AttributeList.TABLES.contains(editor.text(i))
                    && editor.is(i + 1, "(")
                    && editor.isReplaced(i + 1)
                    && editor.texts(i + 2, closing).stream().anyMatch(unknown::contains)) {
                String index = editor.respelled(i + 2, closing);
                editor.remove(i + 2, closing);
                editor.surround(i + 1, "", "0");
                editor.surround(closing, "", " " + AttributeList.annotation(ANNOTATION) + ")))");
                return "::" + INTRINSIC + "(" + position + ", " + index + "); ";
            }
        }
        return "";
    }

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
                kernel.name(), kernel.symbol(), kernel.line(), kernel.maxThreads(), kernel.requiredSize(), List.copyOf(parameters));
    }

    private static void require(Optional<String> problem, String name, KernelDeclaration kernel) throws CompileFailure {
        if (problem.isPresent()) {
            throw new CompileFailure(Culprit.SOURCE, kernel.line().error("parameter '" + name + "' " + problem.get()));
        }
    }
}

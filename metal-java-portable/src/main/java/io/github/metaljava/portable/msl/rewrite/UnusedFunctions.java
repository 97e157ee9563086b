package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import java.util.Set;
import java.util.stream.Stream;

/** Has clang emit the functions that nothing calls, so that the checks on the IR find the mistakes in them too. */
final class UnusedFunctions {
    private static final Set<String> OF_ADDRESSES = Set.of(".", "[", "&", "*");

    private UnusedFunctions() {}

    static void keep(TokenEditor editor, Outline outline) {
        Stream.concat(
                        outline.functions().stream(),
                        outline.structs().stream()
                                .filter(struct -> !struct.templated())
                                .flatMap(struct -> struct.members().stream()))
                .filter(each -> !each.isTemplate()
                        && editor.is(each.end(), "}")
                        && !editor.is(each.specifiers(), "extern")
                        && mayTakeAddress(editor, each))
                .forEach(each -> editor.surround(each.specifiers(), "__attribute__((used)) ", ""));
    }

    /** Libraries have hundreds of functions of scalars alone, which would only cost time. */
    private static boolean mayTakeAddress(TokenEditor editor, FunctionDeclaration function) {
        return editor.texts(function.opening(), function.end()).stream().anyMatch(OF_ADDRESSES::contains);
    }
}

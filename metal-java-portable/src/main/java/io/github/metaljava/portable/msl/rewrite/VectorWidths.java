package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.Deduction;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.HashSet;
import java.util.Set;

/**
 * Lets {@code template <uint N>} deduce the width of a {@code vec<T, N>}. Apple's vectors are built in, and their width
 * fits a parameter of any integer type. Here it is an {@code int}, and C++ wants the parameter to be one too.
 * Inside the template, each use casts it back to the type that it was declared with.
 */
final class VectorWidths {
    private static final Set<String> VECTORS = Set.of("vec", "packed_vec");
    private static final Set<String> NOT_VALUES = Set.of("typename", "class", "template", "int", "auto");

    private VectorWidths() {}

    static void rewrite(TokenEditor editor, Outline outline) {
        outline.allFunctions()
                .forEach(function -> Deduction.of(function).ifPresent(each -> rewrite(editor, each, function.end())));
        Deduction.ofSpecialisations(editor).forEach(each -> rewrite(editor, each, endOfDeclaration(editor, each)));
    }

    private static int endOfDeclaration(TokenEditor editor, Deduction specialisation) {
        int end = specialisation.pattern().end();
        while (!editor.is(end, ";")) {
            end = editor.closing(end) + 1;
        }
        return end;
    }

    private static void rewrite(TokenEditor editor, Deduction template, int last) {
        Span pattern = template.pattern();
        Set<String> widths = new HashSet<>();
        Set<String> lengths = new HashSet<>();
        for (int i = pattern.first(); i < pattern.end(); i++) {
            boolean isArray = editor.is(i, "array");
            int end = editor.is(i + 1, "<") ? editor.endOfGroup(i + 1) : i;
            if ((isArray || VECTORS.contains(editor.text(i))) && end > i + 1 && editor.is(end - 2, ",")) {
                (isArray ? lengths : widths).add(editor.text(end - 1));
            }
        }
        widths.removeAll(lengths);
        for (Span parameter : template.parameters(editor)) {
            int name = parameter.first();
            while (name + 1 < parameter.end() && !editor.is(name + 1, "=")) {
                name++;
            }
            if (widths.contains(editor.text(name)) && !NOT_VALUES.contains(editor.text(parameter.first()))) {
                castUses(editor, new Span(parameter.first(), name), new Span(pattern.end(), last));
                editor.remove(parameter.first(), name);
                editor.surround(name, "int ", "");
            }
        }
    }

    /** As the width of a vector it stays as it is, so that the type is still the one that was deduced. */
    private static void castUses(TokenEditor editor, Span type, Span scope) {
        String cast = "static_cast<" + editor.respelled(type.first(), type.end()) + ">(";
        Set<Integer> widths = new HashSet<>();
        for (int i = scope.first(); i < scope.end(); i++) {
            int end = VECTORS.contains(editor.text(i)) && editor.is(i + 1, "<") ? editor.endOfGroup(i + 1) : i;
            if (end > i + 1 && editor.is(end - 2, ",")) {
                widths.add(end - 1);
            }
            if (editor.is(i, editor.text(type.end())) && !editor.isQualified(i) && !widths.contains(i)) {
                editor.surround(i, cast, ")");
            }
        }
    }
}

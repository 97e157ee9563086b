package io.github.metaljava.portable.msl.syntax;

import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A template whose parameters are deduced.
 *
 * @param header its {@code template} keyword
 * @param pattern a function's parameters, or the arguments of a partial specialisation
 */
public record Deduction(int header, Span pattern) {
    public static Optional<Deduction> of(FunctionDeclaration function) {
        TokenEditor editor = function.editor();
        int header = function.start();
        while (function.isTemplate() && editor.endOfGroup(header + 1) + 1 < function.specifiers()) {
            header = editor.endOfGroup(header + 1) + 1;
        }
        // Outside its class, a lone header may be the class's.
        return function.isTemplate() && (header > function.start() || !isOfClassTemplate(function))
                ? Optional.of(new Deduction(header, new Span(function.opening(), editor.closing(function.opening()))))
                : Optional.empty();
    }

    private static boolean isOfClassTemplate(FunctionDeclaration function) {
        TokenEditor editor = function.editor();
        for (int i = function.specifiers(); i < function.opening(); i++) {
            if (editor.reads(i, function.owner(), "<") && editor.reads(editor.endOfGroup(i + 1) + 1, ":", ":")) {
                return true;
            }
        }
        return false;
    }

    public static List<Deduction> ofSpecialisations(TokenEditor editor) {
        List<Deduction> all = new ArrayList<>();
        for (int header = 0; header < editor.size(); header++) {
            if (editor.reads(header, "template", "<")) {
                int next = editor.endOfGroup(header + 1) + 1;
                while (editor.isWord(next) || editor.is(next, ":")) {
                    next++;
                }
                int end = editor.endOfGroup(next);
                if (editor.is(next, "<") && "{=:;".contains(editor.text(end + 1)) && !editor.reads(end + 1, ":", ":")) {
                    all.add(new Deduction(header, new Span(next, end)));
                }
            }
        }
        return all;
    }

    public List<Span> parameters(TokenEditor editor) {
        return editor.split(header + 2, editor.endOfGroup(header + 1));
    }
}

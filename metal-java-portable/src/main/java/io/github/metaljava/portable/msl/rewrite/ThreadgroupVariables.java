package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.List;
import java.util.Set;

/** Turns a variable in {@code threadgroup} into one static variable for the whole group. */
final class ThreadgroupVariables {
    /** The user sees this only for a variable that has its address space from an alias. */
    static final String NOT_PLAIN = "a variable with a constructor needs the word threadgroup in its own declaration";

    private static final String STATIC = "static __attribute__((loader_uninitialized)) ";

    private final TokenEditor editor;
    private final Set<String> constructed;

    /** Takes the lines on which clang has found a variable whose type has a constructor to run. */
    ThreadgroupVariables(TokenEditor editor, Set<String> constructed) {
        this.editor = editor;
        this.constructed = constructed;
    }

    /** Clang objects to a constructor that would be skipped, but not to one in an array, nor to a destructor. */
    void declareUninitialised(int specifier, int firstName) {
        editor.surround(specifier, STATIC, "");
        int semicolon = semicolon(firstName);
        for (Span declarator : editor.split(firstName, semicolon)) {
            if (editor.isWord(declarator.first())) {
                editor.surround(
                        semicolon,
                        "",
                        " static_assert(::metal::__is_plain<decltype(%s)>, \"%s\");"
                                .formatted(editor.respelled(declarator.first(), declarator.first() + 1), NOT_PLAIN));
            }
        }
    }

    private int semicolon(int from) {
        int next = from;
        while (!editor.is(next, ";")) {
            next = editor.closing(next) + 1;
        }
        return next;
    }

    void declare(int qualifier, int firstName) {
        int semicolon = semicolon(firstName);
        boolean initialised = false;
        for (int i = firstName; i < semicolon; i = editor.closing(i) + 1) {
            initialised |= editor.is(i, "=") || editor.is(i, "{");
        }
        List<Span> declarators = editor.split(firstName, semicolon);
        if (!initialised
                && !constructed.contains(editor.token(semicolon).place())
                && declarators.stream()
                        .noneMatch(each ->
                                constructed.contains(editor.token(each.first()).place()))) {
            declareUninitialised(qualifier, firstName);
            return;
        }
        // The declaration stays, for its types and initial values, but the names come to mean shared storage.
        // To decltype, a structured binding has the type of the variable, where a reference would not.
        editor.replace(qualifier, initialised ? "" : "typedef");
        for (Span declarator : declarators) {
            String name = editor.text(declarator.first());
            String model = GeneratedNames.MODEL + name;
            String type = initialised ? "decltype(" + model + ")" : model;
            editor.replace(declarator.first(), model);
            editor.surround(
                    semicolon,
                    "",
                    " auto& [%1$s] = *({ %2$s %3$s ::metal::__storage<%4$s> %1$s; ::metal::__in_threadgroup(%1$s%5$s); });"
                            .formatted(
                                    name,
                                    STATIC,
                                    Qualifiers.spelling(Qualifiers.THREADGROUP),
                                    type,
                                    initialised ? ", " + model : ""));
        }
    }
}

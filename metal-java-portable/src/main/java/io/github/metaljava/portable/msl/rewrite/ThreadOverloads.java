package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.Deduction;
import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Keeps {@code thread T&} from taking what is in another address space. To clang, {@code thread} is the generic space,
 * which holds all the others.
 */
final class ThreadOverloads {
    private final TokenEditor editor;

    private ThreadOverloads(TokenEditor editor) {
        this.editor = editor;
    }

    static void rewrite(TokenEditor editor, Outline outline) {
        ThreadOverloads overloads = new ThreadOverloads(editor);
        for (List<FunctionDeclaration> group : outline.allFunctions().stream()
                .collect(Collectors.groupingBy(FunctionDeclaration::name))
                .values()) {
            if (group.size() > 1 && group.stream().anyMatch(Constructors::takesOtherSpace)) {
                overloads.separate(group);
            }
        }
        Deduction.ofSpecialisations(editor).forEach(overloads::constrain);
    }

    private void separate(List<FunctionDeclaration> group) {
        boolean mutableThread = group.stream()
                .flatMap(each -> each.parameters().stream())
                .anyMatch(each -> has(each, Qualifiers.THREAD) && !has(each, "const"));
        for (FunctionDeclaration function : group) {
            if (function.isTemplate()) {
                Deduction.of(function).ifPresent(this::constrain);
            } else if (mutableThread
                    && function.isForThread()
                    && !function.isDefaulted()
                    && !editor.is(function.tail(), "-")
                    && !editor.is(function.tail(), "noexcept")
                    && !editor.is(function.start(), "template")
                    && function.parameters().stream()
                            .anyMatch(each ->
                                    has(each, "const") && (has(each, "device") || has(each, Qualifiers.THREADGROUP)))) {
                // Adding const is no better a match than dropping the address space. This attribute breaks the tie.
                editor.surround(function.tail(), " __attribute__((enable_if(true, \"\"))) ", "");
            }
        }
    }

    private boolean has(Span parameter, String word) {
        return editor.contains(parameter.first(), parameter.end(), word);
    }

    /** Constrains each parameter of a template that the pattern has after {@code thread}. */
    private void constrain(Deduction template) {
        Map<String, Integer> keywords = new HashMap<>();
        for (Span parameter : template.parameters(editor)) {
            int keyword = parameter.first();
            if ((editor.is(keyword, "typename") || editor.is(keyword, "class")) && !editor.is(keyword + 2, ":")) {
                keywords.put(editor.text(keyword + 1), keyword);
            }
        }
        for (int i = template.pattern().first(); i < template.pattern().end(); i++) {
            if (editor.is(i, Qualifiers.THREAD)) {
                int type = i + 1;
                while (Qualifiers.isCv(editor.text(type))) {
                    type++;
                }
                Integer keyword = keywords.get(editor.text(type));
                if (keyword != null && !editor.is(type + 1, ":")) {
                    editor.replace(keyword, "::metal::__in_thread");
                }
            }
        }
    }
}

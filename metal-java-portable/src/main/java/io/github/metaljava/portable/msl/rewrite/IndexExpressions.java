package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.Attributes;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Moves an index that depends on a function constant, as in {@code [[buffer(slot)]]}, into the kernel's body. */
final class IndexExpressions {
    private final TokenEditor editor;

    /** The function constants, and the variables that are derived from them. */
    private final Set<String> unknown = new HashSet<>();

    IndexExpressions(TokenEditor editor, Outline outline) {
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
            if (Attributes.TABLES.contains(editor.text(i))
                    && editor.is(i + 1, "(")
                    && editor.isReplaced(i + 1)
                    && editor.texts(i + 2, closing).stream().anyMatch(unknown::contains)) {
                String index = editor.respelled(i + 2, closing);
                editor.remove(i + 2, closing);
                editor.surround(i + 1, "", "0");
                editor.surround(closing, "", " " + AttributeList.annotation(GeneratedNames.COMPUTED_INDEX) + ")))");
                return "::" + GeneratedNames.INDEX_INTRINSIC + "(" + position + ", " + index + "); ";
            }
        }
        return "";
    }
}

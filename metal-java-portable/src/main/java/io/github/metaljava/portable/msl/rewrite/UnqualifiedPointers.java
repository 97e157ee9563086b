package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.PlainTypes;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.HashSet;
import java.util.Set;

/** Refuses a pointer or a reference that has no address space. Where tokens alone leave a doubt, it is taken. */
final class UnqualifiedPointers {
    private final TokenEditor editor;
    private final PlainTypes types;

    UnqualifiedPointers(TokenEditor editor, PlainTypes types) {
        this.editor = editor;
        this.types = types;
    }

    /** Checks the type or the template that starts with this word. */
    void check(int word) {
        int sign = signAfter(word, editor.is(word, "auto") ? word : types.endOf(word));
        if (sign >= 0) {
            refuse(sign);
        } else if (editor.reads(word, "template", "<")) {
            template(word);
        }
    }

    /** One to a template's parameter needs an address space too, unless it leads to a function. */
    private void template(int keyword) {
        int start = editor.endOfGroup(keyword + 1) + 1;
        Set<String> parameters = new HashSet<>();
        for (Span parameter : editor.split(keyword + 2, start - 1)) {
            int first = parameter.first();
            if ((editor.is(first, "typename") || editor.is(first, "class")) && !editor.is(first + 2, ":")) {
                parameters.add(editor.text(first + 1));
            }
        }
        int body = start;
        while (!editor.is(body, ";") && !editor.is(body, "{") && !editor.is(body, ">")) {
            body = editor.endOfGroup(body) + 1;
        }
        int end = editor.closing(body);
        Set<String> called = new HashSet<>();
        for (int i = end - 1; i >= start; i--) {
            if (editor.is(i + 1, "(")) {
                called.add(editor.text(i));
            }
            if (editor.isWord(i) && parameters.contains(editor.text(i)) && !editor.isQualified(i)) {
                int sign = signAfter(i, i);
                boolean declares = editor.isWord(sign + 1) && !called.contains(editor.text(sign + 1));
                boolean casts = editor.is(sign + 1, ">") || editor.reads(sign + 1, ")", "&");
                if (sign >= 0 && !editor.isRemoved(i) && (declares || casts)) {
                    refuse(sign);
                }
            }
        }
    }

    /**
     * Returns the {@code *} or {@code &} that follows a type without an address space, or -1.
     *
     * @param last the last token of the type, or -1 if there is no type
     */
    private int signAfter(int type, int last) {
        if (last < 0) {
            return -1;
        }
        int next = last + 1;
        while (Qualifiers.isCv(editor.text(next))) {
            next++;
        }
        if (editor.is(next, "(") && editor.closing(next) == next + 3 && editor.is(next + 4, "[")) {
            // As in "float (&row)[4]".
            next++;
        }
        if ((!editor.is(next, "*") && !editor.is(next, "&")) || Qualifiers.isSpace(editor.text(next + 1))) {
            return -1;
        }
        int start = type;
        for (; editor.isWord(start - 1) || editor.is(start - 1, ":"); start--) {
            if (Qualifiers.isSpace(editor.text(start - 1)) || editor.is(start - 1, "typename")) {
                return -1;
            }
        }
        // The address space may come before an attribute, or before the arguments of an enclosing template.
        boolean doubtful =
                editor.is(start - 1, ")") || editor.reads(start - 2, "]", "]") || editor.reads(start - 1, ">", ":");
        boolean argument = editor.is(next + 1, ">") && !editor.text(start - 2).endsWith("_cast");
        return doubtful || argument ? -1 : next;
    }

    private void refuse(int sign) {
        editor.refuse(
                sign,
                (editor.is(sign, "*") ? "pointer" : "reference") + " type must have explicit address space qualifier:"
                        + " device, constant, threadgroup or thread");
    }
}

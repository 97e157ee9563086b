package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Puts string literals into {@code constant}, where MSL has them. */
final class StringLiterals {
    private static final Set<String> TAKE_TEXT = Set.of("static_assert", "__attribute__", "extern");

    private StringLiterals() {}

    static void rewrite(TokenEditor editor, Outline outline) {
        List<Span> fields = outline.structs().stream()
                .flatMap(struct -> struct.fields().stream())
                .toList();
        boolean holdsText = fields.stream()
                .anyMatch(field -> IntStream.range(field.first(), field.end())
                        .anyMatch(i -> editor.is(i, "char") && editor.is(i + 2, "[")));
        outline.allFunctions().forEach(each -> rewrite(editor, new Span(each.tail(), each.end()), holdsText));
        outline.variables().forEach(each -> rewrite(editor, each, holdsText));
        fields.forEach(each -> rewrite(editor, each, holdsText));
    }

    /** Takes whether a struct has an array of characters, which a literal in braces may be for. */
    private static void rewrite(TokenEditor editor, Span span, boolean holdsText) {
        for (int i = span.first(); i < span.end(); i++) {
            if (TAKE_TEXT.contains(editor.text(i)) || editor.text(i).startsWith("__builtin_")) {
                i = editor.closing(i + 1);
            } else if (editor.reads(i, "[", "[")) {
                i = editor.closing(i);
            } else if (editor.reads(i, "]", "=") && isString(editor, i + 2)) {
                // This may be the initial value of an array of characters, and so may what the next braces have.
                i = last(editor, i + 2);
            } else if (editor.reads(i, "=", "{") && (holdsText || isOfCharacters(editor, i))) {
                i = editor.closing(i + 1);
            } else if (isString(editor, i) && !editor.isReplaced(last(editor, i))) {
                editor.surround(i, "::metal::__in_constant(", "");
                i = last(editor, i);
                editor.surround(i, "", ")");
            }
        }
    }

    /** Returns whether what precedes a token declares an array of anything but pointers. */
    private static boolean isOfCharacters(TokenEditor editor, int equals) {
        int first = equals;
        while (!editor.is(first, ";") && !editor.is(first, "{") && !editor.is(first, "}") && !editor.is(first, "*")) {
            first--;
        }
        return editor.is(equals - 1, "]") && !editor.is(first, "*");
    }

    private static int last(TokenEditor editor, int first) {
        int last = first;
        while (isString(editor, last + 1)) {
            last++;
        }
        return last;
    }

    private static boolean isString(TokenEditor editor, int index) {
        return editor.text(index).startsWith("\"") || editor.text(index).startsWith("R\"");
    }
}

package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.Attributes;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One {@code [[...]]}. Metal's attributes become annotations, whose arguments clang evaluates and keeps in the IR. */
final class AttributeList {
    private final TokenEditor editor;
    private final int start;
    private final int end;

    AttributeList(TokenEditor editor, int start) {
        this.editor = editor;
        this.start = start;
        this.end = editor.closing(start);
    }

    /** Returns the start of an annotation, which lacks its arguments and three closing parentheses. */
    static String annotation(String name) {
        return "__attribute__((annotate(\"" + name + "\"";
    }

    /** Returns whether the list that starts here says anything about a kernel's inputs. */
    static boolean hasMetalAttribute(TokenEditor editor, int start) {
        return attributes(editor, start).stream()
                .map(each -> editor.text(each.first()))
                .anyMatch(name ->
                        Attributes.isReflected(name) || name.equals("function_constant") || name.equals("grid_origin"));
    }

    /** Returns the name of each attribute among some tokens, but for those inside brackets of any kind. */
    static List<Integer> names(TokenEditor editor, Span span) {
        List<Integer> names = new ArrayList<>();
        for (int i = span.first(); i < span.end(); i = editor.closing(i) + 1) {
            if (editor.reads(i, "[", "[")) {
                attributes(editor, i).forEach(each -> names.add(each.first()));
            }
        }
        return names;
    }

    void rewrite(boolean atProgramScope) {
        if (!editor.token(end - 1).is("]") || editor.closing(start + 1) != end - 1) {
            return;
        }
        for (int bracket : new int[] {start, start + 1, end - 1, end}) {
            editor.replace(bracket, "");
        }
        for (Span attribute : attributes(editor, start)) {
            rewriteOne(attribute.first(), attribute.end() - 1, atProgramScope);
            if (editor.is(attribute.end(), ",")) {
                editor.replace(attribute.end(), "");
            }
        }
        if (editor.reads(end + 1, ")", "[") && !editor.is(end + 3, "[")) {
            // In "T (&name [[buffer(0)]])[4]", clang wants it after the whole declarator.
            int last = end + 1;
            while (editor.is(last + 1, "[")) {
                last = editor.closing(last + 1);
            }
            editor.surround(last, "", " " + editor.respelled(start, end + 1));
            editor.remove(start, end + 1);
        }
    }

    /** Apple's compiler needs no comma between two attributes. */
    private static List<Span> attributes(TokenEditor editor, int start) {
        List<Span> all = new ArrayList<>();
        int end = editor.closing(start + 1);
        for (int next = start + 2; next < end; next += editor.is(next, ",") ? 1 : 0) {
            int first = next++;
            while (editor.reads(next, ":", ":")) {
                next += 3;
            }
            next = editor.is(next, "(") ? editor.closing(next) + 1 : next;
            all.add(new Span(first, next));
        }
        return all;
    }

    private void rewriteOne(int first, int last, boolean atProgramScope) {
        String name = editor.token(first).text();
        if (name.equals("function_constant") && !atProgramScope) {
            // The value is not known yet, but the address is a constant.
            annotate(first, last, "enabled_by", ", &");
        } else if (name.equals("function_constant")) {
            annotate(first, last, name, ",");
            initialiseFunctionConstant(first);
        } else if (Attributes.isReflected(name)) {
            annotate(first, last, name, ",");
        } else if (editor.reads(first, "gnu", ":", ":")) {
            editor.remove(first, first + 3);
            editor.surround(first + 3, "__attribute__((", "");
            editor.surround(last, "", "))");
        } else if (name.equals("maybe_unused")) {
            editor.replace(first, "__attribute__((unused))");
        } else if (Attributes.IGNORED.contains(name) || !editor.isWord(first) || editor.is(first + 1, ":")) {
            // Clang would not take one that follows an annotation.
            editor.remove(first, last + 1);
        } else {
            // Clang warns of it, since the suffix keeps it from being one of clang's own.
            editor.replace(first, "__attribute__((" + name + GeneratedNames.NOT_A_KEYWORD + "))");
            editor.remove(first + 1, last + 1);
        }
    }

    private void annotate(int first, int last, String name, String beforeArguments) {
        editor.replace(first, annotation(name) + (first == last ? ")))" : ""));
        if (first != last) {
            editor.replace(first + 1, beforeArguments);
            editor.replace(last, ")))");
        }
    }

    /** An initialiser that clang cannot evaluate stops it from folding the constant, or those derived from it. */
    private void initialiseFunctionConstant(int attribute) {
        int first = attribute;
        while (!editor.is(first - 1, ";") && !editor.is(first - 1, "}") && !editor.is(first - 1, "{")) {
            first--;
        }
        int name = start - 1;
        int next = end + 1;
        for (; !editor.is(next, ";") && !editor.is(next, ","); next = editor.endOfGroup(next) + 1) {
            name = editor.isWord(next) ? next : name;
            if (editor.is(next, "=")) {
                editor.refuse(attribute, "a function constant cannot have an initializer");
            }
        }
        IntStream.range(first, next).filter(i -> editor.is(i, "constexpr")).forEach(i -> editor.replace(i, ""));
        editor.surround(
                next,
                " = ::metal::__value_of_function_constant<decltype(::metal::__rvalue("
                        + editor.respelled(name, name + 1) + "))>()",
                "");
    }
}

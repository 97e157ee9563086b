package io.github.metaljava.portable.msl.syntax;

import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The declarations in namespaces and classes, found by their brackets and keywords alone. It looks up no names and
 * reports nothing: what it cannot make out is left as it is for clang.
 */
public final class Outline {
    private static final Set<String> CLASS_KEYS = Set.of("struct", "class", "union");
    private static final Set<String> ACCESS = Set.of("public", "protected", "private");
    private static final Set<String> NO_VARIABLE = Set.of("using", "typedef", "friend", "static_assert", "namespace");
    private static final Set<String> TAKE_ARGUMENTS = Set.of("alignas", "decltype", "__attribute__", "coherent");

    /** Clang gives up at this depth too. */
    private static final int MAX_DEPTH = 256;

    private final TokenEditor editor;
    private final List<FunctionDeclaration> functions = new ArrayList<>();
    private final List<Struct> structs = new ArrayList<>();
    private final List<Span> variables = new ArrayList<>();
    private final List<Span> instantiations = new ArrayList<>();
    private int depth;

    /**
     * The definition of a class.
     *
     * @param name an invented one if it has none
     * @param opening the brace before its members
     * @param base the colon before its base classes, or -1
     * @param templated whether it is a template, or inside one
     * @param local whether it is inside a function, where it can have no templates
     * @param fields its declarations of variables, without their semicolons
     */
    public record Struct(
            String name,
            int opening,
            int base,
            boolean templated,
            boolean local,
            List<FunctionDeclaration> members,
            List<Span> fields) {
        /** Returns the names of its plainly declared fields that are not static. */
        public Set<String> fieldNames(TokenEditor editor) {
            Set<String> names = new HashSet<>();
            for (Span field : fields) {
                if (Stream.of("static", "{").noneMatch(word -> editor.contains(field.first(), field.end(), word))) {
                    for (Span declarator : editor.split(field.first(), field.end())) {
                        int end = declarator.first();
                        while (end < declarator.end() && !editor.is(end, "[") && !editor.is(end, "=")) {
                            end = editor.endOfGroup(end) + 1;
                        }
                        if (editor.isWord(end - 1)
                                && !Set.of("struct", "class", ":").contains(editor.text(end - 2))) {
                            names.add(editor.text(end - 1));
                        }
                    }
                }
            }
            return names;
        }
    }

    public Outline(TokenEditor editor) {
        this.editor = editor;
        readScope(new Struct("", -1, -1, false, false, functions, variables), 0, editor.size());
    }

    /** Returns the functions outside classes, which include the definitions of members that were declared earlier. */
    public List<FunctionDeclaration> functions() {
        return functions;
    }

    /** Returns every function, member or not. */
    public List<FunctionDeclaration> allFunctions() {
        return Stream.concat(functions.stream(), structs.stream().flatMap(struct -> struct.members().stream()))
                .toList();
    }

    /** Returns the functions that are certainly no kernels. A template may become one where it is instantiated. */
    public List<FunctionDeclaration> plainFunctions() {
        Set<String> words = new HashSet<>();
        Stream.concat(
                        instantiations.stream(),
                        functions.stream().map(each -> new Span(each.specifiers(), each.opening())))
                .filter(each -> editor.contains(each.first(), each.end(), "kernel"))
                .forEach(each -> words.addAll(editor.texts(each.first(), each.end())));
        return allFunctions().stream()
                .filter(each -> !words.contains(each.name()))
                .toList();
    }

    public List<Struct> structs() {
        return structs;
    }

    /** Returns the declarations of variables at program scope, without their semicolons. */
    public List<Span> variables() {
        return variables;
    }

    private void readScope(Struct scope, int first, int end) {
        if (++depth <= MAX_DEPTH) {
            int next = first;
            while (next < end) {
                next = readDeclaration(scope, next) + 1;
            }
        }
        depth--;
    }

    /** Returns the last token that it has read. */
    private int readDeclaration(Struct scope, int start) {
        if (editor.token(start).kind() == Token.Kind.PRAGMA || editor.is(start, ";")) {
            return start;
        }
        if (ACCESS.contains(editor.text(start)) && editor.is(start + 1, ":")) {
            return start + 1;
        }
        int specifiers = start;
        while (editor.reads(specifiers, "template", "<")) {
            specifiers = editor.endOfGroup(specifiers + 1) + 1;
        }
        boolean variable = true;
        int next = specifiers;
        for (; !editor.is(next, ";") && !editor.is(next, "="); next = editor.endOfGroup(next) + 1) {
            String text = editor.text(next);
            variable &= !NO_VARIABLE.contains(text);
            if (text.equals("operator") || opensParameters(next)) {
                return readFunction(scope, start, specifiers, next);
            }
            if (text.equals("{") && opensNamespace(specifiers, next)) {
                readScope(scope, next + 1, editor.closing(next));
                return editor.closing(next);
            }
            if (CLASS_KEYS.contains(text) && !editor.is(next - 1, "enum")) {
                next = readStruct(next, scope.templated() || specifiers > start, scope.local());
                // In a class, an unnamed one declares its members.
                variable &= scope.opening() >= 0 || !editor.reads(next, "}", ";");
            }
        }
        int end = semicolon(next);
        if (editor.is(specifiers, "template")) {
            instantiations.add(new Span(specifiers, end));
        } else if (variable) {
            scope.fields().add(new Span(specifiers, end));
        }
        return end;
    }

    private boolean opensParameters(int index) {
        return editor.is(index, "(")
                && !TAKE_ARGUMENTS.contains(editor.text(index - 1))
                && !editor.startsLiteral(index + 1);
    }

    private boolean opensNamespace(int specifiers, int brace) {
        return editor.contains(specifiers, brace, "namespace")
                || editor.token(brace - 1).kind() == Token.Kind.QUOTED;
    }

    /** Returns the closing brace, or the keyword itself if it does not start a definition. */
    private int readStruct(int key, boolean templated, boolean local) {
        String name = "";
        int base = -1;
        int next = key + 1;
        for (; !editor.is(next, "{"); next = editor.endOfGroup(next) + 1) {
            if (editor.reads(next, ":", ":")) {
                name = "";
                next++;
            } else if (editor.is(next, ":")) {
                base = next;
                while (!editor.is(next + 1, "{") && !editor.is(next + 1, ";")) {
                    next = editor.endOfGroup(next + 1);
                }
            } else if (TAKE_ARGUMENTS.contains(editor.text(next))) {
                next++;
            } else if (editor.isWord(next) && name.isEmpty()) {
                name = editor.text(next);
            } else if (!editor.is(next, "final") && !editor.is(next, "<") && !editor.reads(next, "[", "[")) {
                return key;
            }
        }
        Struct struct = new Struct(
                name.isEmpty() ? "__unnamed_" + next : name,
                next,
                base,
                templated,
                local,
                new ArrayList<>(),
                new ArrayList<>());
        structs.add(struct);
        readScope(struct, next + 1, editor.closing(next));
        return editor.closing(next);
    }

    private int readFunction(Struct scope, int start, int specifiers, int found) {
        int opening = editor.reads(found, "operator", "(", ")") ? found + 3 : found;
        while (!editor.is(opening, "(") && !editor.is(opening, ";")) {
            opening++;
        }
        int tail = editor.closing(opening) + 1;
        while (Qualifiers.isCv(editor.text(tail)) || Qualifiers.isSpace(editor.text(tail)) || editor.is(tail, "&")) {
            tail++;
        }
        int nameEnd = found == opening ? beforeTemplateArguments(specifiers, opening) : opening;
        int nameStart = found != opening ? found : nameEnd - (editor.is(nameEnd - 2, "~") ? 2 : 1);
        if (editor.is(opening, ";")) {
            return opening;
        }
        int body = body(tail);
        int end = editor.closing(body);
        String owner = editor.reads(nameStart - 2, ":", ":")
                ? editor.text(beforeTemplateArguments(specifiers, nameStart - 2) - 1)
                : scope.name();
        String name = String.join(" ", editor.texts(nameStart, nameEnd));
        scope.members().add(new FunctionDeclaration(editor, owner, name, start, specifiers, opening, tail, end));
        for (int i = body; i < end; i++) {
            if (CLASS_KEYS.contains(editor.text(i)) && !editor.is(i - 1, "enum")) {
                i = readStruct(i, scope.templated() || specifiers > start, true);
            }
        }
        return end;
    }

    /** Returns the start of the template arguments that end just before a token, or else that token. */
    private int beforeTemplateArguments(int first, int token) {
        for (int i = first; i < token; i = editor.endOfGroup(i) + 1) {
            if (editor.is(i, "<") && editor.endOfGroup(i) == token - 1) {
                return i;
            }
        }
        return token;
    }

    /** Returns the brace that opens the body, or the semicolon that stands for it. */
    private int body(int tail) {
        boolean initialisers = false;
        int next = tail;
        for (; !editor.is(next, ";"); next = editor.closing(next) + 1) {
            initialisers |= editor.is(next, ":") && !editor.is(next - 1, ":") && !editor.is(next + 1, ":");
            if (editor.is(next, "=") && (next == tail || editor.is(next - 1, "]"))) {
                return semicolon(next);
            }
            if (editor.is(next, "{") && !(initialisers && (editor.isWord(next - 1) || editor.is(next - 1, ">")))) {
                break;
            }
        }
        return next;
    }

    private int semicolon(int from) {
        int next = from;
        while (!editor.is(next, ";")) {
            next = editor.closing(next) + 1;
        }
        return next;
    }
}

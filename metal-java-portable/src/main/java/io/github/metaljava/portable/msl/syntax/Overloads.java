package io.github.metaljava.portable.msl.syntax;

import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares functions of the same name, by their tokens. */
public final class Overloads {
    private final TokenEditor editor;
    private final Map<String, List<FunctionDeclaration>> outsideClasses;

    public Overloads(TokenEditor editor, Outline outline) {
        this.editor = editor;
        this.outsideClasses = outline.functions().stream().collect(Collectors.groupingBy(FunctionDeclaration::name));
    }

    /** Returns a declaration, followed by its definition if that is outside the class. */
    public List<FunctionDeclaration> withDefinitions(FunctionDeclaration declaration) {
        List<FunctionDeclaration> all = new ArrayList<>(List.of(declaration));
        if (editor.is(declaration.end(), ";")) {
            outsideClasses.getOrDefault(declaration.name(), List.of()).stream()
                    .filter(each -> each.owner().equals(declaration.owner())
                            && (!each.owner().isEmpty() || editor.is(each.end(), "}"))
                            && each.space().equals(declaration.space())
                            && each.isConst() == declaration.isConst()
                            && parameterTypes(each).equals(parameterTypes(declaration)))
                    .forEach(all::add);
        }
        return all;
    }

    /** Returns its definition, or else the declaration itself. */
    public FunctionDeclaration definition(FunctionDeclaration declaration) {
        return withDefinitions(declaration).getLast();
    }

    /** Returns whether they read the same, but for the names of their parameters. */
    public boolean doTheSame(FunctionDeclaration first, FunctionDeclaration second) {
        return behaviour(first).equals(behaviour(second));
    }

    /** Returns what tells it from its overloads, apart from the qualifiers of {@code this}. */
    public static List<String> signature(FunctionDeclaration function) {
        List<String> words = new ArrayList<>(function.editor().texts(function.start(), function.specifiers()));
        words.add(function.name());
        words.addAll(parameterTypes(function));
        return words;
    }

    /** Returns the position of each parameter that has a name. */
    public static Map<String, Integer> parameterNames(FunctionDeclaration function) {
        TokenEditor editor = function.editor();
        Map<String, Integer> positions = new HashMap<>();
        List<Span> parameters = function.parameters();
        for (int i = 0; i < parameters.size(); i++) {
            if (isNamed(editor, parameters.get(i))) {
                positions.put(editor.text(endOfDeclarator(editor, parameters.get(i)) - 1), i);
            }
        }
        return positions;
    }

    static List<String> parameterTypes(FunctionDeclaration function) {
        TokenEditor editor = function.editor();
        List<String> types = new ArrayList<>();
        for (Span parameter : function.parameters()) {
            int end = endOfDeclarator(editor, parameter);
            types.add(editor.texts(parameter.first(), isNamed(editor, parameter) ? end - 1 : end).stream()
                    .filter(word -> !word.equals(Qualifiers.THREAD))
                    .sorted()
                    .collect(Collectors.joining(" ")));
        }
        return types;
    }

    public static int endOfDeclarator(TokenEditor editor, Span parameter) {
        int end = parameter.first();
        while (end < parameter.end() && !editor.is(end, "=")) {
            end = editor.endOfGroup(end) + 1;
        }
        return end;
    }

    private static boolean isNamed(TokenEditor editor, Span parameter) {
        int last = endOfDeclarator(editor, parameter) - 1;
        return editor.isWord(last)
                && !editor.is(last - 1, ":")
                && !Set.of("int", "short", "char", "long", "const").contains(editor.text(last))
                && editor.texts(parameter.first(), last).stream()
                        .anyMatch(word -> !Qualifiers.isCv(word) && !Qualifiers.isSpace(word));
    }

    /** Returns the default arguments, the initialisers and the body, with numbers for the names of the parameters. */
    private List<String> behaviour(FunctionDeclaration declaration) {
        FunctionDeclaration function = definition(declaration);
        Map<String, Integer> parameters = parameterNames(function);
        List<String> words = new ArrayList<>();
        declaration.parameters().forEach(each -> words.addAll(editor.texts(endOfDeclarator(editor, each), each.end())));
        if (editor.contains(declaration.specifiers(), declaration.opening(), "explicit")) {
            words.add("explicit");
        }
        if (function.isDefaulted() && function.parameters().isEmpty()) {
            words.add("{");
            return words;
        }
        for (int i = function.tail(); i < function.end(); i++) {
            String word = editor.text(i);
            boolean isParameter = parameters.containsKey(word) && !editor.isQualified(i) && !function.isInitialised(i);
            words.add(isParameter ? "#" + parameters.get(word) : word);
        }
        return words;
    }
}

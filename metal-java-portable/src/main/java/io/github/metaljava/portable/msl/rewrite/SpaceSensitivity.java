package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Outline.Struct;
import io.github.metaljava.portable.msl.syntax.Overloads;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Tells by its tokens whether a member function could behave differently for an object in another address space. It
 * cannot if it leaves the object alone, or if it has only built-in types and the standard library to work with.
 */
final class SpaceSensitivity {
    private static final Set<String> ASK_FOR_TYPE = Set.of("decltype", "typeof", "__typeof__", "operator");
    private static final Set<String> CLASS_KEYS = Set.of("struct", "class", "union", "typename");
    private static final Set<String> OF_SCALARS = Set.of("vec", "packed_vec", "matrix");
    private static final Set<String> AFTER_NAME = Set.of(",", ";", "=", "[", "{", ":", ")");

    private final TokenEditor editor;

    /** The source's classes, and the aliases and the parameters of templates that could stand for one. */
    private final Set<String> types = new HashSet<>(CLASS_KEYS);

    /** The source's functions, and its variables and fields of those types. */
    private final Set<String> overloadable = new HashSet<>();

    SpaceSensitivity(TokenEditor editor, Outline outline) {
        this.editor = editor;
        outline.structs().forEach(struct -> types.add(struct.name()));
        for (int i = 0; i < editor.size(); i++) {
            if ((editor.is(i, "typename") || editor.is(i, "class")) && !editor.reads(i + 2, ":", ":")) {
                types.add(editor.text(editor.is(i + 1, ".") ? i + 4 : i + 1));
            } else if (editor.is(i, "using") || editor.is(i, "typedef")) {
                readAlias(i);
            }
        }
        outline.allFunctions().forEach(function -> overloadable.add(function.name()));
        outline.structs().forEach(struct -> overloadable.addAll(names(struct.fields(), this::mayBeClass)));
        overloadable.addAll(names(outline.variables(), this::mayBeClass));
        overloadable.addAll(names(outline.variables(), each -> editor.contains(each.first(), each.end(), "device")));
    }

    private void readAlias(int keyword) {
        int end = keyword;
        while (!editor.is(end, ";")) {
            end = editor.closing(end) + 1;
        }
        Span alias = new Span(keyword + 1, end);
        if (mayBeClass(alias)) {
            types.addAll(
                    editor.is(keyword, "using") ? Set.of(editor.text(keyword + 1)) : names(List.of(alias), _ -> true));
        }
    }

    private boolean mayBeClass(Span declaration) {
        for (int i = declaration.first(); i < declaration.end(); i++) {
            if (OF_SCALARS.contains(editor.text(i)) && !types.contains(editor.text(i)) && editor.is(i + 1, "<")) {
                i = editor.endOfGroup(i + 1);
            } else if (types.contains(editor.text(i))
                    || ASK_FOR_TYPE.contains(editor.text(i))
                    || editor.is(i, "auto")) {
                return true;
            }
        }
        return false;
    }

    /** Returns the names that some of these declarations declare, and perhaps more. */
    private Set<String> names(List<Span> declarations, Predicate<Span> filter) {
        Set<String> names = new HashSet<>();
        for (Span declaration : declarations.stream().filter(filter).toList()) {
            for (int i = declaration.first(); i < declaration.end(); i++) {
                if (editor.isWord(i) && AFTER_NAME.contains(editor.text(i + 1)) && !isPartOfType(i)) {
                    names.add(editor.text(i));
                } else if (!opensAnonymousClass(i)) {
                    i = editor.endOfGroup(i);
                }
            }
        }
        return names;
    }

    private boolean isPartOfType(int word) {
        return editor.reads(word + 1, ":", ":") || CLASS_KEYS.contains(editor.text(word - 1));
    }

    private boolean opensAnonymousClass(int index) {
        return editor.is(index, "{")
                && CLASS_KEYS.contains(editor.text(index - 1))
                && editor.is(editor.closing(index) + 1, ";");
    }

    /** Returns whether a constructor with no initialisers and no body would do nothing. */
    boolean leavesMembersUndefined(Struct struct) {
        return struct.base() < 0
                && struct.fields().stream()
                        .filter(this::isOfObject)
                        .noneMatch(each -> mayBeClass(each)
                                || editor.contains(each.first(), each.end(), "=")
                                || editor.contains(each.first(), each.end(), "{"));
    }

    private boolean isOfObject(Span member) {
        return !editor.contains(member.first(), member.end(), "static");
    }

    /** Returns whether a definition does more with its object than to name members in its list of initialisers. */
    boolean usesObject(Struct struct, FunctionDeclaration function) {
        Set<String> members = names(struct.fields(), this::isOfObject);
        struct.members().stream()
                .filter(each -> !each.isConstructor() && isOfObject(new Span(each.specifiers(), each.opening())))
                .forEach(each -> members.add(each.name()));
        members.addAll(List.of("this", "operator"));
        Set<String> parameters = Overloads.parameterNames(function).keySet();
        return words(function)
                .filter(i -> !function.isInitialised(i) && !parameters.contains(editor.text(i)))
                .filter(i -> !editor.is(i - 1, ".") && !editor.reads(i - 2, "-", ">"))
                .anyMatch(i -> members.contains(editor.text(i)) || struct.base() >= 0);
    }

    /** Returns the first token of a definition through which an address space could make a difference. */
    OptionalInt findIn(Struct struct, FunctionDeclaration function) {
        Set<String> plainFields = names(struct.fields(), each -> !mayBeClass(each));
        Set<String> parameters = Overloads.parameterNames(function).keySet();
        Set<String> objects = names(function.parameters(), this::mayBeClass);
        return words(function)
                .filter(i -> {
                    String word = editor.text(i);
                    if (editor.isQualified(i)) {
                        return isSensitive(word) && !(function.takesItsClass() && plainFields.contains(word));
                    }
                    if (parameters.contains(word) && !function.isInitialised(i)) {
                        return objects.contains(word) && !editor.is(i + 1, ".");
                    }
                    return isSensitive(word) && !plainFields.contains(word);
                })
                .findFirst();
    }

    private boolean isSensitive(String word) {
        return types.contains(word)
                || overloadable.contains(word)
                || ASK_FOR_TYPE.contains(word)
                || Qualifiers.isSpace(word);
    }

    private IntStream words(FunctionDeclaration function) {
        return IntStream.range(function.tail(), function.end()).filter(editor::isWord);
    }
}

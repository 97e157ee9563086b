package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import io.github.metaljava.portable.msl.Outline.Struct;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Constructors and destructors, which cannot have an explicit object parameter. Of those that differ only in the address
 * space of {@code this}, one is kept if they do the same. Otherwise each is enabled only where its objects are made.
 */
final class Constructors {
    /** Where objects can be made. */
    private static final List<String> HOMES = List.of(Qualifiers.THREAD, Qualifiers.CONSTANT, Qualifiers.THREADGROUP);

    private final Draft draft;
    private final Outline outline;

    private Constructors(Draft draft, Outline outline) {
        this.draft = draft;
        this.outline = outline;
    }

    static void rewrite(Draft draft, Outline outline) {
        Constructors constructors = new Constructors(draft, outline);
        outline.functions().stream().filter(Constructors::isSpecial).forEach(Routine::dropSpace);
        outline.structs().forEach(constructors::rewriteClass);
    }

    private static boolean isSpecial(Routine function) {
        return function.isConstructor() || function.isDestructor();
    }

    private void rewriteClass(Struct struct) {
        List<Routine> all =
                struct.members().stream().filter(Constructors::isSpecial).toList();
        all.forEach(Routine::dropSpace);
        List<Routine> constructors = all.stream().filter(Routine::isConstructor).toList();
        if (constructors.stream().allMatch(Routine::isDefaulted)) {
            // In MSL's C++ such a class is still an aggregate.
            constructors.forEach(Routine::remove);
        }
        boolean ownCopy = constructors.stream().anyMatch(each -> each.copies() && !each.isDefaulted());
        Map<List<String>, List<Routine>> groups = new LinkedHashMap<>();
        for (Routine function : all) {
            if (function.isDefaulted() && takesOtherSpace(function)) {
                if (!ownCopy) {
                    function.remove();
                    continue;
                }
                copyBytes(function, "this", "");
            }
            groups.computeIfAbsent(signature(function), _ -> new ArrayList<>()).add(function);
        }
        groups.values().forEach(this::choose);
    }

    static boolean takesOtherSpace(Routine function) {
        Draft draft = function.draft();
        return draft.texts(function.opening(), draft.closing(function.opening())).stream()
                .anyMatch(word -> Qualifiers.isSpace(word) && !word.equals(Qualifiers.THREAD));
    }

    /** Writes out a defaulted copy, which C++ allows only within its one address space. */
    static void copyBytes(Routine function, String target, String result) {
        Draft draft = function.draft();
        int last = draft.closing(function.opening()) - 1;
        String source = draft.isWord(last) ? draft.text(last) : "__other";
        if (!draft.isWord(last)) {
            draft.surround(last, "", " " + source);
        }
        draft.remove(function.end() - 2, function.end());
        draft.replace(
                function.end(), "{ ::metal::__copy_bytes(" + target + ", &" + source + "); return " + result + "; }");
    }

    private void choose(List<Routine> group) {
        if (group.stream().map(Routine::space).distinct().count() < Math.max(2, group.size())) {
            return;
        }
        List<Routine> ranked = group.stream()
                .sorted(Comparator.comparingInt(
                        each -> HOMES.contains(each.space()) ? HOMES.indexOf(each.space()) : HOMES.size()))
                .toList();
        Routine general = ranked.getFirst();
        List<Routine> special = new ArrayList<>();
        for (Routine other : ranked.subList(1, ranked.size())) {
            if (other.isConstructor()
                    && HOMES.contains(other.space())
                    && !behaviour(other).equals(behaviour(general))) {
                special.add(other);
            } else {
                withDefinitions(other).forEach(Routine::remove);
            }
        }
        if (!special.isEmpty()) {
            special.forEach(each -> enable(each, "__home == " + home(each)));
            enable(
                    general,
                    special.stream().map(each -> "__home != " + home(each)).collect(Collectors.joining(" && ")));
        }
    }

    private static String home(Routine constructor) {
        return "::metal::__space::" + constructor.space();
    }

    /** A default argument is evaluated where the call is, which tells what kind of variable is being made. */
    private void enable(Routine constructor, String condition) {
        if (constructor.isDefaulted() && constructor.copies()) {
            copyBytes(constructor, "this", "");
        } else if (constructor.isDefaulted()) {
            draft.remove(constructor.end() - 2, constructor.end());
            draft.replace(constructor.end(), "{}");
        }
        for (Routine each : withDefinitions(constructor)) {
            if (draft.reads(each.opening(), "(", "void", ")")) {
                draft.remove(each.opening() + 1, each.opening() + 2);
            }
            draft.surround(
                    draft.closing(each.opening()),
                    (each.parameters().isEmpty() ? "" : ", ") + "::metal::__space __home"
                            + (each.equals(constructor) ? " = ::metal::__home_of(__builtin_FUNCTION())" : ""),
                    " __attribute__((enable_if(" + condition + ", \"it is for another address space\")))");
        }
    }

    /** Returns a declaration, followed by its definition if that is outside the class. */
    private List<Routine> withDefinitions(Routine declaration) {
        List<Routine> all = new ArrayList<>(List.of(declaration));
        outline.functions().stream()
                .filter(each -> each.owner().equals(declaration.owner())
                        && each.name().equals(declaration.name())
                        && each.space().equals(declaration.space())
                        && parameterTypes(each).equals(parameterTypes(declaration)))
                .forEach(all::add);
        return all;
    }

    private List<String> signature(Routine function) {
        List<String> words = new ArrayList<>(draft.texts(function.start(), function.specifiers()));
        words.add(function.name());
        words.addAll(parameterTypes(function));
        return words;
    }

    private List<String> parameterTypes(Routine function) {
        List<String> types = new ArrayList<>();
        for (Span parameter : function.parameters()) {
            int end = endOfDeclarator(parameter);
            types.add(draft.texts(parameter.first(), isNamed(parameter) ? end - 1 : end).stream()
                    .filter(word -> !word.equals(Qualifiers.THREAD))
                    .sorted()
                    .collect(Collectors.joining(" ")));
        }
        return types;
    }

    private int endOfDeclarator(Span parameter) {
        int end = parameter.first();
        while (end < parameter.end() && !draft.is(end, "=")) {
            end = draft.endOfGroup(end) + 1;
        }
        return end;
    }

    private boolean isNamed(Span parameter) {
        int last = endOfDeclarator(parameter) - 1;
        return draft.isWord(last)
                && !draft.is(last - 1, ":")
                && !Set.of("int", "short", "char", "long", "const").contains(draft.text(last))
                && draft.texts(parameter.first(), last).stream()
                        .anyMatch(word -> !Qualifiers.isCv(word) && !Qualifiers.isSpace(word));
    }

    /** Returns the initialisers and the body, with numbers for the names of the parameters. */
    private List<String> behaviour(Routine declaration) {
        Routine function = withDefinitions(declaration).getLast();
        Map<String, String> numbers = new HashMap<>();
        function.parameters().stream()
                .filter(this::isNamed)
                .forEach(each -> numbers.put(
                        draft.text(endOfDeclarator(each) - 1),
                        "#" + function.parameters().indexOf(each)));
        return draft.texts(function.tail(), function.end()).stream()
                .map(word -> numbers.getOrDefault(word, word))
                .toList();
    }
}

package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Outline.Struct;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Constructors and destructors, which cannot have an explicit object parameter. Of those that differ only in the address
 * space of {@code this}, one is kept if they do the same. Otherwise each is enabled only where its objects are made.
 */
final class Constructors {
    /** Where objects can be made. */
    private static final List<String> HOMES = List.of(Qualifiers.THREAD, Qualifiers.CONSTANT, Qualifiers.THREADGROUP);

    private final Draft draft;
    private final Overloads overloads;

    private Constructors(Draft draft, Overloads overloads) {
        this.draft = draft;
        this.overloads = overloads;
    }

    static void rewrite(Draft draft, Outline outline) {
        Constructors constructors = new Constructors(draft, new Overloads(draft, outline));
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
            } else if (function.isDefaulted() && function.copies() && ownCopy && Rivals.isMarked(function)) {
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

    /**
     * Writes out a defaulted copy. C++ allows one only within its one address space, and leaves no call of it for
     * {@link WrongOverloads} to find.
     */
    static void copyBytes(Routine function, String target, String result) {
        Draft draft = function.draft();
        if (draft.isRemoved(function.end() - 1)) {
            return;
        }
        draft.surround(function.specifiers(), AttributeList.annotation(BytewiseCopies.MARK) + "))) ", "");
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
            if (other.isConstructor() && HOMES.contains(other.space()) && !overloads.doTheSame(other, general)) {
                special.add(other);
            } else {
                overloads.withDefinitions(other).forEach(Routine::remove);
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
        for (Routine each : overloads.withDefinitions(constructor)) {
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

    private List<String> signature(Routine function) {
        List<String> words = new ArrayList<>(draft.texts(function.start(), function.specifiers()));
        words.add(function.name());
        words.addAll(Overloads.parameterTypes(function));
        return words;
    }
}

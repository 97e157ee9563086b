package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import io.github.metaljava.portable.msl.Outline.Struct;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Marks each function that has a rival: an overload for other address spaces that does something else. {@link
 * WrongOverloads} then checks the calls of it.
 */
final class Rivals {
    private final Draft draft;
    private final Outline outline;
    private final Overloads overloads;

    private Rivals(Draft draft, Outline outline) {
        this.draft = draft;
        this.outline = outline;
        this.overloads = new Overloads(draft, outline);
    }

    static void mark(Draft draft, Outline outline) {
        Rivals rivals = new Rivals(draft, outline);
        rivals.markScope(
                outline.functions().stream()
                        .filter(each -> each.owner().isEmpty())
                        .toList(),
                _ -> false);
        for (Struct struct : outline.structs()) {
            rivals.markScope(struct.members(), each -> rivals.onlySetsPlainFields(struct, each));
        }
    }

    static boolean isMarked(Routine function) {
        return !markOf(function).isEmpty();
    }

    /** Returns whether a rival of the function, or the function itself, is for this address space. */
    static boolean concerns(Routine function, String space) {
        return markOf(function).contains(space);
    }

    private static String markOf(Routine function) {
        String text = function.draft().respelled(function.specifiers(), function.specifiers() + 1);
        int start = text.indexOf(Choice.MARK);
        return start < 0 ? "" : text.substring(start, text.indexOf('"', start));
    }

    private void markScope(List<Routine> functions, Predicate<Routine> onlySetsFields) {
        for (List<Routine> group : functions.stream()
                .filter(each -> !draft.isRemoved(each.start()) && !draft.is(each.specifiers(), "template"))
                .collect(Collectors.groupingBy(Routine::name))
                .values()) {
            Map<Routine, List<String>> spaces = new LinkedHashMap<>();
            Map<Routine, List<String>> shapes = new LinkedHashMap<>();
            if (group.size() > 1) {
                group.forEach(each -> spaces.put(each, spaces(each)));
                group.forEach(each -> shapes.put(each, shape(each)));
            }
            for (Routine function : spaces.keySet()) {
                Choice choice = choice(function, spaces, shapes, onlySetsFields);
                if (!choice.rivals().isEmpty()) {
                    mark(function, choice);
                }
            }
        }
    }

    private Choice choice(
            Routine function,
            Map<Routine, List<String>> spaces,
            Map<Routine, List<String>> shapes,
            Predicate<Routine> onlySetsFields) {
        List<String> own = spaces.getOrDefault(function, List.of());
        List<List<String>> alike = new ArrayList<>();
        List<List<String>> others = new ArrayList<>();
        spaces.forEach((other, theirs) -> {
            if (shapes.getOrDefault(other, List.of()).equals(shapes.get(function))) {
                if (mayStandIn(function, own, theirs)) {
                    boolean same = overloads.doTheSame(function, other)
                            || (leavesUndefined(other) && onlySetsFields.test(function));
                    (same ? alike : others).add(theirs);
                }
            } else if (convertsFor(function, other)) {
                List<String> moved = new ArrayList<>(own);
                moved.set(0, other.space());
                others.add(moved);
            }
        });
        others.removeAll(alike);
        return new Choice(own, alike, others.stream().distinct().toList());
    }

    /** To clang a {@code thread} parameter takes anything, and so does the object of a constructor or a destructor. */
    private static boolean mayStandIn(Routine function, List<String> own, List<String> theirs) {
        for (int i = function.isConstructor() || function.isDestructor() ? 1 : 0; i < own.size(); i++) {
            if (!own.get(i).equals(Qualifiers.THREAD) && !own.get(i).equals(theirs.get(i))) {
                return false;
            }
        }
        return !own.equals(theirs);
    }

    /** Returns whether a constructor for another space could take the same arguments, by converting them. */
    private boolean convertsFor(Routine function, Routine other) {
        return function.isConstructor()
                && !function.space().equals(other.space())
                && !function.copies()
                && !other.copies()
                && required(function) <= other.parameters().size()
                && required(other) <= function.parameters().size();
    }

    private long required(Routine function) {
        return function.parameters().stream()
                .filter(each -> Overloads.endOfDeclarator(draft, each) == each.end())
                .count();
    }

    /** What an empty {@code threadgroup} constructor leaves undefined may as well be set. */
    private boolean leavesUndefined(Routine function) {
        return function.isConstructor()
                && function.space().equals(Qualifiers.THREADGROUP)
                && function.parameters().isEmpty()
                && (function.isDefaulted() || draft.reads(function.tail(), "{", "}"));
    }

    private boolean onlySetsPlainFields(Struct struct, Routine constructor) {
        ClassNames classes = new ClassNames(draft, outline);
        return draft.reads(constructor.body(), "{", "}")
                && draft.is(struct.opening() - 1, struct.name())
                && struct.fields().stream()
                        .flatMap(field -> draft.texts(field.first(), field.end()).stream())
                        .noneMatch(word -> word.equals("=") || word.equals("{") || classes.mayRunCode(word));
    }

    private void mark(Routine function, Choice choice) {
        draft.surround(function.specifiers(), AttributeList.annotation(choice.annotation()) + "))) ", "");
        if (draft.is(function.end(), "}")) {
            keepCalls(function);
        } else {
            overloads.withDefinitions(function).stream()
                    .filter(each -> !each.owner().isEmpty() && draft.is(each.end(), "}"))
                    .forEach(this::keepCalls);
        }
    }

    private void keepCalls(Routine definition) {
        draft.surround(definition.body(), "", " ::metal::__keep_calls(); ");
    }

    private List<String> spaces(Routine function) {
        List<String> spaces = new ArrayList<>(List.of(function.space()));
        for (Span parameter : function.parameters()) {
            String space = Qualifiers.THREAD;
            int end = Overloads.endOfDeclarator(draft, parameter);
            for (int i = parameter.first(); i < end; i = draft.endOfGroup(i) + 1) {
                space = Qualifiers.isSpace(draft.text(i)) ? draft.text(i) : space;
            }
            spaces.add(space);
        }
        return spaces;
    }

    /** Returns the types of the parameters without their qualifiers. */
    private static List<String> shape(Routine function) {
        return Overloads.parameterTypes(function).stream()
                .map(type -> Arrays.stream(type.split(" ", -1))
                        .filter(word -> !Qualifiers.isSpace(word) && !Qualifiers.isCv(word))
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}

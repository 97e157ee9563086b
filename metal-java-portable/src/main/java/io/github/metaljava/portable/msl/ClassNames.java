package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Outline.Struct;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The names of the source's classes whose objects may run code when they are made, and of aliases for them. */
final class ClassNames {
    private static final Set<String> BEFORE_CLASS = Set.of(";", "{", "}");
    private static final Set<String> AFTER_PARAMETER = Set.of(",", ">", "=");

    private final Draft draft;
    private final Set<String> names = new HashSet<>();
    private final Set<String> templateParameters = new HashSet<>();

    ClassNames(Draft draft, Outline outline) {
        this.draft = draft;
        Map<Integer, Struct> structs =
                outline.structs().stream().collect(Collectors.toMap(Struct::opening, each -> each, (one, _) -> one));
        for (int i = 0; i < draft.size(); i++) {
            Struct struct = structs.get(i);
            if (struct != null) {
                readClass(struct);
            } else if (draft.is(i, "using") || draft.is(i, "typedef")) {
                readAlias(i);
            } else if ((draft.is(i, "typename") || draft.is(i, "class"))
                    && AFTER_PARAMETER.contains(draft.text(i + 2))) {
                templateParameters.add(draft.text(i + 1));
            }
        }
    }

    /** Returns whether a word is such a name, or a parameter of a template that could stand for one. */
    boolean mayRunCode(String word) {
        return names.contains(word) || templateParameters.contains(word);
    }

    /** Returns whether one of the tokens from {@code first} up to but not including {@code end} is such a name. */
    boolean namedIn(int first, int end) {
        return draft.texts(first, end).stream().anyMatch(names::contains);
    }

    private void readClass(Struct struct) {
        int start = struct.opening() - 1;
        while (!BEFORE_CLASS.contains(draft.text(start))) {
            start--;
        }
        if (runsCode(start, draft.closing(struct.opening()))) {
            names.add(struct.name());
        }
    }

    private void readAlias(int keyword) {
        int end = keyword;
        while (!draft.is(end, ";")) {
            end = draft.closing(end) + 1;
        }
        int name = keyword + 1;
        if (draft.is(keyword, "typedef")) {
            while (name + 1 < end && !draft.is(name + 1, "[")) {
                name = draft.endOfGroup(name + 1);
            }
        }
        if (!draft.is(name, "namespace") && runsCode(keyword, end)) {
            names.add(draft.text(name));
        }
    }

    private boolean runsCode(int first, int end) {
        return draft.contains(first, end, "(") || namedIn(first, end);
    }
}

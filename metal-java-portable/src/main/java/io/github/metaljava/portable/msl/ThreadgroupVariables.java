package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import java.util.List;
import java.util.Set;

/** Turns a variable in {@code threadgroup} into one static variable for the whole group. */
final class ThreadgroupVariables {
    /** Starts the name under which a declaration is kept for its type and its initial value. */
    static final String MODEL = "__model_of_";

    private static final String STATIC = "static __attribute__((loader_uninitialized)) ";

    private final Draft draft;
    private final Set<String> constructed;

    /** Takes the lines on which clang has found a variable whose type has a constructor to run. */
    ThreadgroupVariables(Draft draft, Set<String> constructed) {
        this.draft = draft;
        this.constructed = constructed;
    }

    void declareUninitialised(int specifier) {
        draft.surround(specifier, STATIC, "");
    }

    void declare(int qualifier, int firstName) {
        int semicolon = firstName;
        boolean initialised = false;
        for (; !draft.is(semicolon, ";"); semicolon = draft.closing(semicolon) + 1) {
            initialised |= draft.is(semicolon, "=") || draft.is(semicolon, "{");
        }
        List<Span> declarators = draft.split(firstName, semicolon);
        if (!initialised
                && declarators.stream()
                        .noneMatch(each ->
                                constructed.contains(draft.token(each.first()).place()))) {
            declareUninitialised(qualifier);
            return;
        }
        // The declaration stays, for its types and initial values, but the names come to mean shared storage.
        draft.replace(qualifier, initialised ? "" : "typedef");
        for (Span declarator : declarators) {
            String name = draft.text(declarator.first());
            String model = MODEL + name;
            String type = initialised ? "decltype(" + model + ")" : model;
            draft.replace(declarator.first(), model);
            draft.surround(
                    semicolon,
                    "",
                    " auto& %1$s = *({ %2$s %3$s ::metal::__storage<%4$s> %1$s; ::metal::__in_threadgroup(%1$s%5$s); });"
                            .formatted(
                                    name,
                                    STATIC,
                                    AddressSpace.THREADGROUP.attribute(),
                                    type,
                                    initialised ? ", " + model : ""));
        }
    }
}

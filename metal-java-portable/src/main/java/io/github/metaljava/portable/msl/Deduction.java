package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A template whose parameters are deduced.
 *
 * @param header its {@code template} keyword
 * @param pattern a function's parameters, or the arguments of a partial specialisation
 */
record Deduction(int header, Span pattern) {
    static Optional<Deduction> of(Routine function) {
        Draft draft = function.draft();
        int header = function.start();
        while (function.isTemplate() && draft.endOfGroup(header + 1) + 1 < function.specifiers()) {
            header = draft.endOfGroup(header + 1) + 1;
        }
        // Outside its class, a lone header may be the class's.
        return function.isTemplate() && (header > function.start() || !isOfClassTemplate(function))
                ? Optional.of(new Deduction(header, new Span(function.opening(), draft.closing(function.opening()))))
                : Optional.empty();
    }

    private static boolean isOfClassTemplate(Routine function) {
        Draft draft = function.draft();
        for (int i = function.specifiers(); i < function.opening(); i++) {
            if (draft.reads(i, function.owner(), "<") && draft.reads(draft.endOfGroup(i + 1) + 1, ":", ":")) {
                return true;
            }
        }
        return false;
    }

    static List<Deduction> ofSpecialisations(Draft draft) {
        List<Deduction> all = new ArrayList<>();
        for (int header = 0; header < draft.size(); header++) {
            if (draft.reads(header, "template", "<")) {
                int next = draft.endOfGroup(header + 1) + 1;
                while (draft.isWord(next) || draft.is(next, ":")) {
                    next++;
                }
                int end = draft.endOfGroup(next);
                if (draft.is(next, "<") && "{=:;".contains(draft.text(end + 1)) && !draft.reads(end + 1, ":", ":")) {
                    all.add(new Deduction(header, new Span(next, end)));
                }
            }
        }
        return all;
    }

    List<Span> parameters(Draft draft) {
        return draft.split(header + 2, draft.endOfGroup(header + 1));
    }
}

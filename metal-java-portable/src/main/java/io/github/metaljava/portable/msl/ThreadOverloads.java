package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Keeps {@code thread T&} from taking what is in another address space. To clang, {@code thread} is the generic space,
 * which holds all the others.
 */
final class ThreadOverloads {
    private final Draft draft;

    private ThreadOverloads(Draft draft) {
        this.draft = draft;
    }

    static void rewrite(Draft draft, Outline outline) {
        ThreadOverloads overloads = new ThreadOverloads(draft);
        for (List<Routine> group : outline.routines().stream()
                .collect(Collectors.groupingBy(Routine::name))
                .values()) {
            if (group.size() > 1 && group.stream().anyMatch(Constructors::takesOtherSpace)) {
                overloads.separate(group);
            }
        }
        Deduction.ofSpecialisations(draft).forEach(overloads::constrain);
    }

    private void separate(List<Routine> group) {
        boolean mutableThread = group.stream()
                .flatMap(each -> each.parameters().stream())
                .anyMatch(each -> has(each, Qualifiers.THREAD) && !has(each, "const"));
        for (Routine function : group) {
            if (function.isTemplate()) {
                Deduction.of(function).ifPresent(this::constrain);
            } else if (mutableThread
                    && function.isForThread()
                    && !function.isDefaulted()
                    && !draft.is(function.tail(), "-")
                    && !draft.is(function.tail(), "noexcept")
                    && !draft.is(function.start(), "template")
                    && function.parameters().stream()
                            .anyMatch(each ->
                                    has(each, "const") && (has(each, "device") || has(each, Qualifiers.THREADGROUP)))) {
                // Adding const is no better a match than dropping the address space. This attribute breaks the tie.
                draft.surround(function.tail(), " __attribute__((enable_if(true, \"\"))) ", "");
            }
        }
    }

    private boolean has(Span parameter, String word) {
        return draft.contains(parameter.first(), parameter.end(), word);
    }

    /** Constrains each parameter of a template that the pattern has after {@code thread}. */
    private void constrain(Deduction template) {
        Map<String, Integer> keywords = new HashMap<>();
        for (Span parameter : template.parameters(draft)) {
            int keyword = parameter.first();
            if ((draft.is(keyword, "typename") || draft.is(keyword, "class")) && !draft.is(keyword + 2, ":")) {
                keywords.put(draft.text(keyword + 1), keyword);
            }
        }
        for (int i = template.pattern().first(); i < template.pattern().end(); i++) {
            if (draft.is(i, Qualifiers.THREAD)) {
                int type = i + 1;
                while (Qualifiers.isCv(draft.text(type))) {
                    type++;
                }
                Integer keyword = keywords.get(draft.text(type));
                if (keyword != null && !draft.is(type + 1, ":")) {
                    draft.replace(keyword, "::metal::__in_thread");
                }
            }
        }
    }
}

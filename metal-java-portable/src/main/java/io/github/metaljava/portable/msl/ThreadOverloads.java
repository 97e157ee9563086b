package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        List<Routine> all = Stream.concat(
                        outline.functions().stream(),
                        outline.structs().stream().flatMap(struct -> struct.members().stream()))
                .toList();
        for (List<Routine> group :
                all.stream().collect(Collectors.groupingBy(Routine::name)).values()) {
            if (group.size() > 1 && group.stream().anyMatch(Constructors::takesOtherSpace)) {
                overloads.separate(group);
            }
        }
        for (int i = 0; i < draft.size(); i++) {
            if (draft.reads(i, "template", "<")) {
                overloads.constrainSpecialisation(i);
            }
        }
    }

    private void separate(List<Routine> group) {
        boolean mutableThread = group.stream()
                .flatMap(each -> each.parameters().stream())
                .anyMatch(each -> has(each, Qualifiers.THREAD) && !has(each, "const"));
        for (Routine function : group) {
            if (function.isTemplate()) {
                int header = function.start();
                while (draft.endOfGroup(header + 1) + 1 < function.specifiers()) {
                    header = draft.endOfGroup(header + 1) + 1;
                }
                // Outside its class, a lone header may be the class's.
                if (header > function.start() || !isOfClassTemplate(function)) {
                    constrain(header, function.opening(), draft.closing(function.opening()));
                }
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

    private boolean isOfClassTemplate(Routine function) {
        for (int i = function.specifiers(); i < function.opening(); i++) {
            if (draft.reads(i, function.owner(), "<") && draft.reads(draft.endOfGroup(i + 1) + 1, ":", ":")) {
                return true;
            }
        }
        return false;
    }

    private boolean has(Span parameter, String word) {
        return draft.contains(parameter.first(), parameter.end(), word);
    }

    private void constrainSpecialisation(int header) {
        int next = draft.endOfGroup(header + 1) + 1;
        while (draft.isWord(next) || draft.is(next, ":")) {
            next++;
        }
        int end = draft.endOfGroup(next);
        if (draft.is(next, "<")
                && (draft.is(end + 1, "{") || draft.is(end + 1, "=") || draft.is(end + 1, ":"))
                && !draft.reads(end + 1, ":", ":")) {
            constrain(header, next, end);
        }
    }

    /** Constrains each parameter of a template that the pattern has after {@code thread}. */
    private void constrain(int header, int first, int end) {
        Map<String, Integer> keywords = new HashMap<>();
        for (Span parameter : draft.split(header + 2, draft.endOfGroup(header + 1))) {
            int keyword = parameter.first();
            if ((draft.is(keyword, "typename") || draft.is(keyword, "class")) && !draft.is(keyword + 2, ":")) {
                keywords.put(draft.text(keyword + 1), keyword);
            }
        }
        for (int i = first; i < end; i++) {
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

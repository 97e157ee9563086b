package io.github.metaljava.portable.msl;

import java.util.Set;

/** Puts the string literals in a function into {@code constant}, where MSL has them. */
final class StringLiterals {
    private static final Set<String> TAKE_TEXT = Set.of("static_assert", "__attribute__");

    private StringLiterals() {}

    static void rewrite(Draft draft, Routine function) {
        for (int i = function.tail(); i < function.end(); i++) {
            if (TAKE_TEXT.contains(draft.text(i)) || draft.text(i).startsWith("__builtin_")) {
                i = draft.closing(i + 1);
            } else if (draft.reads(i, "[", "[")) {
                i = draft.closing(i);
            } else if (draft.reads(i, "]", "=") && (isString(draft, i + 2) || draft.is(i + 2, "{"))) {
                // This may be the initial value of an array of characters.
                i = draft.is(i + 2, "{") ? draft.closing(i + 2) : last(draft, i + 2);
            } else if (isString(draft, i)) {
                draft.surround(i, "::metal::__in_constant(", "");
                i = last(draft, i);
                draft.surround(i, "", ")");
            }
        }
    }

    private static int last(Draft draft, int first) {
        int last = first;
        while (isString(draft, last + 1)) {
            last++;
        }
        return last;
    }

    private static boolean isString(Draft draft, int index) {
        return draft.text(index).startsWith("\"");
    }
}

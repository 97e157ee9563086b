package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import java.util.HashSet;
import java.util.Set;

/**
 * Lets {@code template <uint N>} deduce the width of a {@code vec<T, N>}. Apple's vectors are built in, and their width
 * fits a parameter of any integer type. Here it is an {@code int}, and C++ wants the parameter to be one too.
 */
final class VectorWidths {
    private static final Set<String> VECTORS = Set.of("vec", "packed_vec");
    private static final Set<String> NOT_VALUES = Set.of("typename", "class", "template", "int", "auto");

    private VectorWidths() {}

    static void rewrite(Draft draft, Outline outline) {
        outline.routines().forEach(function -> Deduction.of(function).ifPresent(each -> rewrite(draft, each)));
        Deduction.ofSpecialisations(draft).forEach(each -> rewrite(draft, each));
    }

    private static void rewrite(Draft draft, Deduction template) {
        Span pattern = template.pattern();
        Set<String> widths = new HashSet<>();
        Set<String> lengths = new HashSet<>();
        for (int i = pattern.first(); i < pattern.end(); i++) {
            boolean isArray = draft.is(i, "array");
            int end = draft.is(i + 1, "<") ? draft.endOfGroup(i + 1) : i;
            if ((isArray || VECTORS.contains(draft.text(i))) && end > i + 1 && draft.is(end - 2, ",")) {
                (isArray ? lengths : widths).add(draft.text(end - 1));
            }
        }
        widths.removeAll(lengths);
        for (Span parameter : template.parameters(draft)) {
            int name = parameter.first();
            while (name + 1 < parameter.end() && !draft.is(name + 1, "=")) {
                name++;
            }
            if (widths.contains(draft.text(name)) && !NOT_VALUES.contains(draft.text(parameter.first()))) {
                draft.remove(parameter.first(), name);
                draft.surround(name, "int ", "");
            }
        }
    }
}

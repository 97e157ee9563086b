package io.github.metaljava.portable.msl;

import java.util.Set;

/** One {@code [[...]]}. Metal's attributes become annotations, whose arguments clang evaluates and keeps in the IR. */
final class AttributeList {
    private static final Set<String> ANNOTATED = Set.of(
            "kernel", "host_name", "max_total_threads_per_threadgroup", "buffer", "threadgroup", "texture", "sampler");

    /** These mean nothing to this device. They are kept, so that a kernel that has one can be told so. */
    static final Set<String> UNSUPPORTED = Set.of("stage_in", "grid_size", "threadgroup_imageblock");

    private final Draft draft;
    private final int start;
    private final int end;

    AttributeList(Draft draft, int start) {
        this.draft = draft;
        this.start = start;
        this.end = draft.closing(start);
    }

    /** Returns the start of an annotation, which lacks its arguments and three closing parentheses. */
    static String annotation(String name) {
        return "__attribute__((annotate(\"" + name + "\"";
    }

    /** Returns whether the list that starts here says anything about a kernel's inputs. */
    static boolean hasMetalAttribute(Draft draft, int start) {
        return draft.split(start + 2, draft.closing(start + 1)).stream()
                .map(each -> draft.text(each.first()))
                .anyMatch(name -> isAnnotated(name) || name.equals("function_constant") || name.equals("grid_origin"));
    }

    private static boolean isAnnotated(String name) {
        return ANNOTATED.contains(name)
                || UNSUPPORTED.contains(name)
                || ThreadAttribute.named(name).isPresent();
    }

    void rewrite(boolean atProgramScope) {
        if (!draft.token(end - 1).is("]") || draft.closing(start + 1) != end - 1) {
            return;
        }
        for (int bracket : new int[] {start, start + 1, end - 1, end}) {
            draft.replace(bracket, "");
        }
        int first = start + 2;
        while (first < end - 1) {
            int last = first;
            while (last + 1 < end - 1 && !draft.token(last + 1).is(",")) {
                last = draft.closing(last + 1);
            }
            rewriteOne(first, last, atProgramScope);
            draft.replace(last + 1, "");
            first = last + 2;
        }
    }

    private void rewriteOne(int first, int last, boolean atProgramScope) {
        String name = draft.token(first).text();
        if (name.equals("function_constant") && !atProgramScope) {
            // The value is not known yet, but the address is a constant.
            annotate(first, last, "enabled_by", ", &");
        } else if (name.equals("function_constant")) {
            annotate(first, last, name, ",");
            initialiseFunctionConstant(first);
        } else if (isAnnotated(name)) {
            annotate(first, last, name, ",");
        } else {
            draft.surround(first, "[[", "");
            draft.surround(last, "", "]]");
        }
    }

    private void annotate(int first, int last, String name, String beforeArguments) {
        draft.replace(first, annotation(name) + (first == last ? ")))" : ""));
        if (first != last) {
            draft.replace(first + 1, beforeArguments);
            draft.replace(last, ")))");
        }
    }

    /** An initialiser that clang cannot evaluate stops it from folding the constant, or those derived from it. */
    private void initialiseFunctionConstant(int attribute) {
        int semicolon = end;
        while (!draft.token(semicolon).is(";")) {
            if (draft.token(semicolon++).is("=")) {
                draft.refuse(attribute, "a function constant cannot have an initializer");
            }
        }
        String name =
                draft.token(semicolon == end + 1 ? start - 1 : semicolon - 1).text();
        draft.surround(
                semicolon, " = ::metal::__value_of_function_constant<decltype(::metal::__rvalue(" + name + "))>()", "");
    }
}

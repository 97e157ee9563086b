package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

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
        return attributes(draft, start).stream()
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
        for (Span attribute : attributes(draft, start)) {
            rewriteOne(attribute.first(), attribute.end() - 1, atProgramScope);
            if (draft.is(attribute.end(), ",")) {
                draft.replace(attribute.end(), "");
            }
        }
        if (draft.reads(end + 1, ")", "[") && !draft.is(end + 3, "[")) {
            // In "T (&name [[buffer(0)]])[4]", clang wants it after the whole declarator.
            int last = end + 1;
            while (draft.is(last + 1, "[")) {
                last = draft.closing(last + 1);
            }
            draft.surround(last, "", " " + draft.respelled(start, end + 1));
            draft.remove(start, end + 1);
        }
    }

    /** Apple's compiler needs no comma between two attributes. */
    private static List<Span> attributes(Draft draft, int start) {
        List<Span> all = new ArrayList<>();
        int end = draft.closing(start + 1);
        for (int next = start + 2; next < end; next += draft.is(next, ",") ? 1 : 0) {
            int first = next++;
            while (draft.reads(next, ":", ":")) {
                next += 3;
            }
            next = draft.is(next, "(") ? draft.closing(next) + 1 : next;
            all.add(new Span(first, next));
        }
        return all;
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
        } else if (draft.reads(first, "gnu", ":", ":")) {
            draft.remove(first, first + 3);
            draft.surround(first + 3, "__attribute__((", "");
            draft.surround(last, "", "))");
        } else {
            // The rest are hints, or for graphics. Clang would not take one that follows an annotation.
            draft.remove(first, last + 1);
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
        int first = attribute;
        while (!draft.is(first - 1, ";") && !draft.is(first - 1, "}") && !draft.is(first - 1, "{")) {
            first--;
        }
        int name = start - 1;
        int next = end + 1;
        for (; !draft.is(next, ";") && !draft.is(next, ","); next = draft.endOfGroup(next) + 1) {
            name = draft.isWord(next) ? next : name;
            if (draft.is(next, "=")) {
                draft.refuse(attribute, "a function constant cannot have an initializer");
            }
        }
        IntStream.range(first, next).filter(i -> draft.is(i, "constexpr")).forEach(i -> draft.replace(i, ""));
        draft.surround(
                next,
                " = ::metal::__value_of_function_constant<decltype(::metal::__rvalue(" + draft.respelled(name, name + 1)
                        + "))>()",
                "");
    }
}

package io.github.metaljava.portable.msl;

import io.github.metaljava.internal.spi.MslVersion;
import io.github.metaljava.portable.msl.Draft.Span;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Refuses the parts of C++ that MSL leaves out. Where tokens alone leave a doubt, the program is taken. */
final class Restrictions {
    private static final MslVersion WITH_LAMBDAS = new MslVersion(3, 2);
    private static final MslVersion WITH_GLOBAL_POSITIONS = new MslVersion(3, 1);
    private static final MslVersion WITH_GLOBAL_BINDINGS = new MslVersion(3, 2);

    private static final Map<String, String> KEYWORDS = Map.ofEntries(
            Map.entry("double", "'double' is"),
            Map.entry("goto", "'goto' is"),
            Map.entry("new", "'new' is"),
            Map.entry("virtual", "virtual functions and virtual inheritance are"),
            Map.entry("dynamic_cast", "'dynamic_cast' is"),
            Map.entry("typeid", "'typeid' is"),
            Map.entry("throw", "exceptions are"),
            Map.entry("try", "exceptions are"),
            Map.entry("register", "'register' is"),
            Map.entry("thread_local", "'thread_local' is"));

    private static final Set<String> BEFORE_LAMBDA = Set.of("=", "(", ",", "return", "{", ";", "?");

    private final Draft draft;
    private final PlainTypes types;

    private Restrictions(Draft draft, PlainTypes types) {
        this.draft = draft;
        this.types = types;
    }

    static void check(Draft draft, Outline outline, MslVersion language) {
        Restrictions restrictions = new Restrictions(draft, new PlainTypes(draft, outline));
        for (int i = 0; i < draft.size(); i++) {
            if (draft.isRemoved(i)) {
                continue;
            }
            if (draft.text(i).startsWith("__metal_") && draft.is(i + 1, "(")) {
                // A macro of the standard library wrote this.
                i = draft.closing(i + 1);
            } else if (draft.isWord(i)) {
                restrictions.keyword(i);
                restrictions.pointer(i);
            } else if (language.compareTo(WITH_LAMBDAS) < 0 && restrictions.startsLambda(i)) {
                draft.refuse(i, "lambda expressions need MSL 3.2, but this is compiled as MSL " + language);
            }
        }
        outline.variables().forEach(restrictions::programScope);
        outline.variables().forEach(variable -> restrictions.input(variable, language));
        outline.routines().stream()
                .filter(each -> !draft.isRemoved(each.start()))
                .forEach(restrictions::staticVariables);
        outline.functions().stream()
                .filter(each -> each.name().equals("main") && each.owner().isEmpty())
                .forEach(each -> draft.refuse(each.opening() - 1, "a function cannot be called 'main'"));
    }

    private void keyword(int index) {
        String subject = KEYWORDS.get(draft.text(index));
        if (draft.reads(index, "long", "long")) {
            subject = "'long long' is";
        } else if (draft.is(index, "delete") && !draft.is(index - 1, "=")) {
            subject = "'delete' is";
        }
        if (subject != null) {
            draft.refuse(index, subject + " not supported in Metal");
        }
    }

    private boolean startsLambda(int index) {
        int after = draft.closing(index) + 1;
        return draft.is(index, "[")
                && !draft.is(index + 1, "[")
                && BEFORE_LAMBDA.contains(draft.text(index - 1))
                && (draft.is(after, "(") || draft.is(after, "{"));
    }

    private void pointer(int type) {
        int next = types.endOf(type) + 1;
        if (next == 0) {
            return;
        }
        while (Qualifiers.isCv(draft.text(next))) {
            next++;
        }
        boolean pointer = draft.is(next, "*");
        boolean reference = draft.is(next, "&") && !draft.is(next + 1, "&");
        if ((!pointer && !reference) || draft.is(next + 1, ">") || Qualifiers.isSpace(draft.text(next + 1))) {
            return;
        }
        int start = type;
        for (; draft.isWord(start - 1) || draft.is(start - 1, ":"); start--) {
            if (Qualifiers.isSpace(draft.text(start - 1))) {
                return;
            }
        }
        // The address space may come before an attribute.
        if (!draft.is(start - 1, ")") && !draft.reads(start - 2, "]", "]")) {
            draft.refuse(
                    next,
                    (pointer ? "pointer" : "reference") + " type must have explicit address space qualifier:"
                            + " device, constant, threadgroup or thread");
        }
    }

    private void staticVariables(Routine function) {
        for (int i = function.tail(); i < function.end(); i++) {
            if (draft.is(i, "static") && Set.of("{", "}", ";").contains(draft.text(i - 1))) {
                int name = types.endOf(i + 1) + 1;
                if (name > 0 && Set.of("=", ";", "[", ",").contains(draft.text(name + 1))) {
                    draft.refuse(name, "variables in function scope cannot be declared static");
                }
            }
        }
    }

    private void input(Span variable, MslVersion language) {
        for (int i = variable.first(); i < variable.end(); i++) {
            if (draft.reads(i, "[", "[")) {
                String attribute = draft.text(i + 2);
                boolean binding =
                        Set.of("buffer", "threadgroup", "texture", "sampler").contains(attribute);
                MslVersion first = binding ? WITH_GLOBAL_BINDINGS : WITH_GLOBAL_POSITIONS;
                if ((binding || ThreadAttribute.named(attribute).isPresent()) && language.compareTo(first) < 0) {
                    draft.refuse(
                            i + 2,
                            "[[" + attribute + "]] at program scope needs MSL " + first
                                    + ", but this is compiled as MSL " + language);
                }
            }
        }
    }

    private void programScope(Span declaration) {
        int type = declaration.first();
        while (Set.of(
                        "static",
                        "const",
                        "constexpr",
                        "inline",
                        "volatile",
                        "device",
                        "threadgroup",
                        "thread",
                        "metal",
                        ":")
                .contains(draft.text(type))) {
            type++;
        }
        int name = types.endOf(type) + 1;
        // A sampler needs no address space, and neither does an array of them.
        if (name == 0 || !draft.isWord(name) || IntStream.range(type, name).anyMatch(i -> draft.is(i, "sampler"))) {
            return;
        }
        for (int i = name; i < declaration.end() && !draft.is(i, "="); i++) {
            if (draft.is(i, Qualifiers.CONSTANT) || draft.reads(i, "[", "[")) {
                return;
            }
        }
        draft.refuse(
                name, "program scope variable '" + draft.text(name) + "' must reside in the constant address space");
    }
}

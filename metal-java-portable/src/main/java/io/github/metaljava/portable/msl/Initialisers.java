package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import io.github.metaljava.portable.msl.Outline.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Prepares initialisers for {@link WrongOverloads}, in a source that has {@link Rivals}. Clang computes a constant
 * without leaving any code, so each is made once more in a rehearsal: a function that nothing calls.
 */
final class Initialisers {
    /** The variable that stands for a constant in its rehearsal. */
    static final String UNDERSTUDY = "__understudy";

    private static final Set<String> TAKE_ARGUMENTS = Set.of("alignas", "decltype", "__attribute__");
    private static final Set<String> CLASS_KEYS = Set.of("struct", "class", "union", "enum");

    private final Draft draft;
    private final ClassNames classes;
    private final boolean rehearses;

    private Initialisers(Draft draft, Outline outline, List<Routine> marked) {
        this.draft = draft;
        this.classes = new ClassNames(draft, outline);
        this.rehearses = marked.stream().anyMatch(each -> Rivals.concerns(each, Qualifiers.CONSTANT));
    }

    static void rewrite(Draft draft, Outline outline) {
        List<Routine> marked =
                outline.routines().stream().filter(Rivals::isMarked).toList();
        if (marked.isEmpty()) {
            return;
        }
        Initialisers initialisers = new Initialisers(draft, outline, marked);
        if (marked.stream().anyMatch(Routine::isConstructor)) {
            initialisers.rewriteMembersAndShared(outline);
        }
        initialisers.rewriteScope(outline.variables(), outline.functions(), false);
        for (Struct struct : outline.structs()) {
            initialisers.rewriteScope(struct.fields(), struct.members(), true);
        }
    }

    private void rewriteMembersAndShared(Outline outline) {
        for (Routine function : outline.routines()) {
            for (int i = function.tail(); function.isConstructor() && i < function.body(); i = draft.closing(i) + 1) {
                if (!draft.respelled(i, i + 1).contains("enable_if")) {
                    makeTemporariesInThread(i + 1, draft.closing(i), "&");
                }
            }
        }
        for (int i = 0; i < draft.size(); i++) {
            if (draft.isReplaced(i) && draft.respelled(i, i + 1).startsWith(ThreadgroupVariables.MODEL)) {
                int end = i;
                while (!draft.is(end, ";") && !draft.is(end, ",")) {
                    end = draft.endOfGroup(end) + 1;
                }
                makeTemporariesInThread(i + 1, end, "&");
            }
        }
    }

    private void rewriteScope(List<Span> variables, List<Routine> functions, boolean inClass) {
        List<Span> declarations = new ArrayList<>(variables);
        // An outline cannot tell `constant S s(1);` from a function.
        functions.stream()
                .filter(each ->
                        !inClass && draft.is(each.end(), ";") && !each.name().startsWith("operator"))
                .filter(each -> has(new Span(each.specifiers(), each.opening()), Qualifiers.CONSTANT))
                .forEach(each -> declarations.add(new Span(each.specifiers(), each.end())));
        for (Span declaration : declarations) {
            boolean constant = inClass ? has(declaration, "static") : !has(declaration, "extern");
            int first = afterDefinition(declaration);
            for (Span declarator : draft.split(first, declaration.end())) {
                int name = nameIn(declarator);
                if (name >= 0 && !draft.isRemoved(name)) {
                    int value = name + 1;
                    while (draft.is(value, "[")) {
                        value = draft.closing(value) + 1;
                    }
                    Span initialiser = new Span(value, declarator.end());
                    makeTemporariesInThread(value, declarator.end(), constant ? "" : "&");
                    if (constant && rehearses && (!inClass || value < declarator.end())) {
                        rehearse(declaration, name, initialiser, inClass);
                    }
                }
            }
        }
    }

    private boolean has(Span span, String word) {
        for (int i = span.first(); i < span.end(); i = draft.endOfGroup(i) + 1) {
            if (draft.is(i, word)) {
                return true;
            }
        }
        return false;
    }

    /** Skips a class that the declaration defines or only names. */
    private int afterDefinition(Span declaration) {
        boolean key = false;
        for (int i = declaration.first(); i < declaration.end() && !draft.is(i, "="); i = draft.endOfGroup(i) + 1) {
            key |= CLASS_KEYS.contains(draft.text(i));
            if (key && draft.is(i, "{")) {
                return draft.closing(i) + 1;
            }
        }
        return key && !has(declaration, Qualifiers.CONSTANT) ? declaration.end() : declaration.first();
    }

    /** Returns the name that is declared, or -1 for a pointer, a reference, an input or a function constant. */
    private int nameIn(Span declarator) {
        int next = declarator.first();
        for (; next < declarator.end(); next = draft.endOfGroup(next) + 1) {
            if (draft.is(next, "*") || draft.is(next, "&")) {
                return -1;
            }
            if (draft.is(next, "=")
                    || draft.is(next, "{")
                    || (draft.is(next, "[") && !draft.is(next + 1, "["))
                    || (draft.is(next, "(") && !TAKE_ARGUMENTS.contains(draft.text(next - 1)))) {
                break;
            }
        }
        return next > declarator.first() && draft.isWord(next - 1) ? next - 1 : -1;
    }

    /** In MSL {@code S(1)} is in {@code thread}, whatever it initialises. A lambda tells its constructor so. */
    private void makeTemporariesInThread(int first, int end, String captures) {
        for (int i = first; i < end; i++) {
            int opening = (draft.is(i + 1, "<") ? draft.endOfGroup(i + 1) : i) + 1;
            if (classes.mayRunCode(draft.text(i)) && (draft.is(opening, "(") || draft.is(opening, "{"))) {
                int start = startOfName(i);
                start -= draft.is(start - 1, "typename") ? 1 : 0;
                if (start >= first && !draft.is(start - 1, ".") && !draft.is(start - 1, ">")) {
                    i = draft.closing(opening);
                    draft.surround(start, "([" + captures + "] { return ", "");
                    draft.surround(i, "", "; }())");
                }
            }
        }
    }

    /** Returns the first token of a name that may be qualified. */
    private int startOfName(int last) {
        int start = last;
        while (draft.reads(start - 2, ":", ":")) {
            start -= draft.isWord(start - 3) ? 3 : 2;
        }
        return start;
    }

    private void rehearse(Span declaration, int name, Span initialiser, boolean inClass) {
        boolean named = classes.namedIn(declaration.first(), name)
                || draft.contains(declaration.first(), name, "decltype")
                || draft.contains(declaration.first(), name, "(");
        if (draft.is(declaration.first() - 1, ">")) {
            if (named || isInstantiatedWithClass(name)) {
                draft.refuse(
                        name,
                        "this device cannot tell which overloads make '" + draft.text(name)
                                + "' in the constant address space: declare a variable that is no template");
            }
        } else if (named || inClass) {
            Token place = draft.token(name);
            Token semicolon = draft.token(declaration.end());
            draft.surround(
                    declaration.end(),
                    "",
                    ("\n# %d %s\n__attribute__((used)) static void __rehearsal_%d() "
                                    + "{ typename ::metal::__local<decltype(%s)>::type %s %s; }\n# %d %s\n")
                            .formatted(
                                    place.line(),
                                    place.file(),
                                    name,
                                    draft.respelled(startOfName(name), name + 1),
                                    UNDERSTUDY,
                                    draft.respelled(initialiser.first(), initialiser.end()),
                                    semicolon.line(),
                                    semicolon.file()));
        }
    }

    private boolean isInstantiatedWithClass(int name) {
        for (int i = name + 1; i < draft.size(); i++) {
            if (draft.is(i, draft.text(name)) && classes.namedIn(i + 1, draft.endOfGroup(i + 1))) {
                return true;
            }
        }
        return false;
    }
}

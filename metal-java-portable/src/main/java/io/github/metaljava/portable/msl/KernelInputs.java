package io.github.metaljava.portable.msl;

import io.github.metaljava.portable.msl.Draft.Span;
import io.github.metaljava.portable.msl.Outline.Struct;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Rewrites the inputs of a kernel that are no plain parameters: structs of resources, and those at program scope. */
final class KernelInputs {
    /** Joins the names of a struct parameter and of its member. */
    static final String MEMBER = "$$";

    /** A struct can contain itself only in a program that clang will refuse. */
    private static final int DEEPEST = 8;

    private final Draft draft;
    private final Outline outline;
    private final ComputedIndices indices;

    KernelInputs(Draft draft, Outline outline) {
        this.draft = draft;
        this.outline = outline;
        this.indices = new ComputedIndices(draft, outline);
    }

    /** Comes after the tokens are respelled, since it copies some. */
    void rewrite() {
        outline.variables().forEach(this::programScope);
        for (Routine function : outline.functions()) {
            if (draft.contains(function.specifiers(), function.opening(), "kernel") && draft.is(function.end(), "}")) {
                expandParameters(function);
            }
        }
        // On a member, an annotation would turn every access into a call.
        for (Struct struct : outline.structs()) {
            struct.fields().forEach(field -> attributes(field).forEach(each -> draft.remove(each.first(), each.end())));
        }
    }

    /** Returns the lists of attributes in a declaration, but for C++'s own. */
    private List<Span> attributes(Span declaration) {
        List<Span> lists = new ArrayList<>();
        for (int i = declaration.first(); i < declaration.end(); i = draft.closing(i) + 1) {
            if (draft.reads(i, "[", "[") && AttributeList.hasMetalAttribute(draft, i)) {
                lists.add(new Span(i, draft.closing(i) + 1));
            }
        }
        return lists;
    }

    /** The variable becomes a plain one, which {@link ProgramScopeInputs} replaces. */
    private void programScope(Span declaration) {
        if (attributes(declaration).isEmpty()
                || draft.contains(declaration.first(), declaration.end(), "function_constant")) {
            return;
        }
        for (int i = declaration.end(); i >= declaration.first() && !draft.is(i, "*"); i--) {
            if (draft.is(i, Qualifiers.CONSTANT) || draft.is(i, "const")) {
                draft.replace(i, "");
            }
        }
    }

    private void expandParameters(Routine kernel) {
        List<String> kept = new ArrayList<>();
        StringBuilder locals = new StringBuilder();
        StringBuilder statements = new StringBuilder();
        for (Span parameter : kernel.parameters()) {
            List<Span> attributes = attributes(parameter);
            int name = (attributes.isEmpty()
                            ? parameter.end()
                            : attributes.getFirst().first())
                    - 1;
            Optional<Struct> struct = attributes.isEmpty() ? structOf(parameter.first(), name) : Optional.empty();
            if (struct.isPresent()) {
                String value = expand(struct.get(), draft.text(name), kept, 0);
                locals.append(draft.respelled(parameter.first(), name + 1) + " = " + value + "; ");
            } else if (draft.contains(name + 1, parameter.end(), "grid_origin")) {
                // Only a stage-in region, which the API does not have, can move it from zero.
                locals.append(draft.respelled(parameter.first(), name + 1) + " = {}; ");
            } else {
                statements.append(indices.rewrite(parameter, kept.size()));
                kept.add(draft.respelled(parameter.first(), parameter.end()));
            }
        }
        int closing = draft.closing(kernel.opening());
        if (!locals.isEmpty()) {
            draft.remove(kernel.opening() + 1, closing);
            draft.surround(kernel.opening(), "", String.join(", ", kept));
        }
        int body = closing + 1;
        while (body < kernel.end() && !draft.is(body, "{")) {
            body = draft.closing(body) + 1;
        }
        draft.surround(body, "", locals.toString() + statements);
    }

    private Optional<Struct> structOf(int first, int name) {
        return draft.isWord(name) && name > first
                ? outline.structs().stream()
                        .filter(struct -> draft.is(name - 1, struct.name())
                                && !struct.fields().isEmpty())
                        .findFirst()
                : Optional.empty();
    }

    /** Adds a parameter for each member, and returns the initialiser that puts them together again. */
    private String expand(Struct struct, String path, List<String> parameters, int depth) {
        List<String> values = new ArrayList<>();
        for (Span field : struct.fields()) {
            if (draft.contains(field.first(), field.end(), "static")) {
                continue;
            }
            int name = field.first();
            while (name + 1 < field.end() && !draft.reads(name + 1, "[", "[")) {
                name++;
            }
            String member = path + MEMBER + draft.text(name);
            Optional<Struct> inner = depth < DEEPEST ? structOf(field.first(), name) : Optional.empty();
            if (inner.isPresent()) {
                values.add(expand(inner.get(), member, parameters, depth + 1));
            } else {
                parameters.add(draft.respelled(field.first(), name) + " " + member + " "
                        + draft.respelled(name + 1, field.end()));
                values.add(member);
            }
        }
        return "{" + String.join(", ", values) + "}";
    }
}

package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Outline.Struct;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rewrites the inputs of a kernel that are no plain parameters: structs of resources, and those at program scope. */
final class KernelInputs {
    /** A struct can contain itself only in a program that clang will refuse. */
    private static final int MAX_DEPTH = 8;

    private final TokenEditor editor;
    private final Outline outline;
    private final IndexExpressions indices;
    private final Map<String, Struct> structsWithFields = new HashMap<>();

    KernelInputs(TokenEditor editor, Outline outline) {
        this.editor = editor;
        this.outline = outline;
        this.indices = new IndexExpressions(editor, outline);
        outline.structs().stream()
                .filter(struct -> !struct.fields().isEmpty())
                .forEach(struct -> structsWithFields.putIfAbsent(struct.name(), struct));
    }

    /** Comes after the tokens are respelled, since it copies some. */
    void rewrite() {
        outline.variables().forEach(this::programScope);
        for (FunctionDeclaration function : outline.functions()) {
            if (editor.contains(function.specifiers(), function.opening(), "kernel")
                    && editor.is(function.end(), "}")) {
                expandParameters(function);
            }
        }
        // On a member, an annotation would turn every access into a call.
        for (Struct struct : outline.structs()) {
            struct.fields()
                    .forEach(field -> attributes(field).forEach(each -> editor.remove(each.first(), each.end())));
        }
    }

    /** Returns the lists of attributes in a declaration, but for C++'s own. */
    private List<Span> attributes(Span declaration) {
        List<Span> lists = new ArrayList<>();
        for (int i = declaration.first(); i < declaration.end(); i = editor.closing(i) + 1) {
            if (editor.reads(i, "[", "[") && AttributeList.hasMetalAttribute(editor, i)) {
                lists.add(new Span(i, editor.closing(i) + 1));
            }
        }
        return lists;
    }

    /** The variable becomes a plain one, which a parameter replaces in the IR. */
    private void programScope(Span declaration) {
        if (attributes(declaration).isEmpty()
                || editor.contains(declaration.first(), declaration.end(), "function_constant")) {
            return;
        }
        for (int i = declaration.end(); i >= declaration.first() && !editor.is(i, "*"); i--) {
            if (editor.is(i, Qualifiers.CONSTANT) || editor.is(i, "const")) {
                editor.replace(i, "");
            }
        }
    }

    private void expandParameters(FunctionDeclaration kernel) {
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
                String value = expand(struct.get(), editor.text(name), kept, 0);
                locals.append(editor.respelled(parameter.first(), name + 1) + " = " + value + "; ");
            } else if (editor.contains(name + 1, parameter.end(), "grid_origin")) {
                // Only a stage-in region, which the API does not have, can move it from zero.
                locals.append(editor.respelled(parameter.first(), name + 1) + " = {}; ");
            } else {
                statements.append(indices.rewrite(parameter, kept.size()));
                kept.add(editor.respelled(parameter.first(), parameter.end()));
            }
        }
        int closing = editor.closing(kernel.opening());
        if (!locals.isEmpty()) {
            editor.remove(kernel.opening() + 1, closing);
            editor.surround(kernel.opening(), "", String.join(", ", kept));
        }
        int body = closing + 1;
        while (body < kernel.end() && !editor.is(body, "{")) {
            body = editor.closing(body) + 1;
        }
        editor.surround(body, "", locals.toString() + statements);
    }

    private Optional<Struct> structOf(int first, int name) {
        return editor.isWord(name) && name > first
                ? Optional.ofNullable(structsWithFields.get(editor.text(name - 1)))
                : Optional.empty();
    }

    /** Adds a parameter for each member, and returns the initialiser that puts them together again. */
    private String expand(Struct struct, String path, List<String> parameters, int depth) {
        List<String> values = new ArrayList<>();
        for (Span field : struct.fields()) {
            if (editor.contains(field.first(), field.end(), "static")) {
                continue;
            }
            int name = field.first();
            while (name + 1 < field.end() && !editor.reads(name + 1, "[", "[")) {
                name++;
            }
            String member = path + GeneratedNames.MEMBER + editor.text(name);
            Optional<Struct> inner = depth < MAX_DEPTH ? structOf(field.first(), name) : Optional.empty();
            if (inner.isPresent()) {
                values.add(expand(inner.get(), member, parameters, depth + 1));
            } else {
                parameters.add(editor.respelled(field.first(), name) + " " + member + " "
                        + editor.respelled(name + 1, field.end()));
                values.add(member);
            }
        }
        return "{" + String.join(", ", values) + "}";
    }
}

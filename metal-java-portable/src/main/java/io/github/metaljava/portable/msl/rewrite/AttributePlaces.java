package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.portable.msl.syntax.Attributes;
import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Outline.Struct;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Refuses an attribute where MSL does not have it. Those of a helper's parameters are allowed, and have no effect. */
final class AttributePlaces {
    private static final MslVersion WITH_KERNEL_ATTRIBUTE = new MslVersion(2, 3);
    private static final MslVersion WITH_GLOBAL_POSITIONS = new MslVersion(3, 1);
    private static final MslVersion WITH_GLOBAL_BINDINGS = new MslVersion(3, 2);

    private static final Set<String> OF_GRAPHICS = Set.of("""
            attribute base_instance base_vertex front_facing instance_id point_coord position raster_order_group
            vertex_id""".split("\\s+", -1));

    private final TokenEditor editor;
    private final MslVersion language;

    /** The braces that open classes. */
    private final Set<Integer> classes;

    private AttributePlaces(TokenEditor editor, Outline outline, MslVersion language) {
        this.editor = editor;
        this.language = language;
        this.classes = outline.structs().stream().map(Struct::opening).collect(Collectors.toSet());
    }

    static void check(TokenEditor editor, Outline outline, MslVersion language) {
        AttributePlaces places = new AttributePlaces(editor, outline, language);
        outline.variables().forEach(places::programScope);
        outline.structs().forEach(struct -> struct.fields().forEach(places::field));
        outline.allFunctions().stream()
                .filter(each -> !editor.isRemoved(each.start()))
                .forEach(places::function);
    }

    private void programScope(Span variable) {
        for (int name : AttributeList.names(editor, variable)) {
            if (Attributes.isInput(editor.text(name))) {
                boolean binding = Attributes.TABLES.contains(editor.text(name));
                require(name, "at program scope ", binding ? WITH_GLOBAL_BINDINGS : WITH_GLOBAL_POSITIONS);
            }
        }
    }

    private void field(Span field) {
        refuse(field, Attributes.POSITIONS::contains, "cannot be on a member: make it a parameter");
    }

    private void function(FunctionDeclaration function) {
        refuse(
                new Span(function.tail(), function.body()),
                Attributes.OF_KERNELS::contains,
                "cannot follow the parameters: put it before 'void'");
        AttributeList.names(editor, new Span(function.specifiers(), function.opening())).stream()
                .filter(name -> editor.is(name, "kernel"))
                .forEach(name -> require(name, "", WITH_KERNEL_ATTRIBUTE));
        if (editor.contains(function.specifiers(), function.opening(), "kernel")) {
            function.parameters()
                    .forEach(
                            each -> refuse(each, OF_GRAPHICS::contains, "is for graphics, so a kernel cannot have it"));
        }
        for (int i = function.body(); i < function.end(); i++) {
            if (editor.reads(i, "[", "[")) {
                refuse(new Span(i, i + 1), Attributes::isInput, "cannot be on a local variable: make it a parameter");
            } else if (editor.is(i, "(") || classes.contains(i)) {
                i = editor.closing(i);
            }
        }
    }

    private void refuse(Span span, Predicate<String> misplaced, String reason) {
        for (int name : AttributeList.names(editor, span)) {
            if (misplaced.test(editor.text(name))) {
                editor.refuse(name, "[[" + editor.text(name) + "]] " + reason);
            }
        }
    }

    private void require(int name, String place, MslVersion first) {
        if (language.compareTo(first) < 0) {
            editor.refuse(
                    name,
                    "[[" + editor.text(name) + "]] " + place + "needs MSL " + first + ", but this is compiled as MSL "
                            + language);
        }
    }
}

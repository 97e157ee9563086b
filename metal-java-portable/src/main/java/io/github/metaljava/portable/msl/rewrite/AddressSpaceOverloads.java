package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Outline.Struct;
import io.github.metaljava.portable.msl.syntax.Overloads;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import java.util.List;

/**
 * To clang, the object of a constructor or a destructor is always in {@code thread}, and so is all that an implicit copy
 * reaches. This refuses the classes for which that could make a difference.
 */
final class AddressSpaceOverloads {
    private final TokenEditor editor;
    private final Overloads overloads;
    private final SpaceSensitivity sensitivity;

    private AddressSpaceOverloads(TokenEditor editor, Outline outline) {
        this.editor = editor;
        this.overloads = new Overloads(editor, outline);
        this.sensitivity = new SpaceSensitivity(editor, outline);
    }

    static void check(TokenEditor editor, Outline outline) {
        AddressSpaceOverloads check = new AddressSpaceOverloads(editor, outline);
        for (Struct struct : outline.structs()) {
            check.checkConstructors(struct);
            check.markCopies(
                    struct,
                    struct.members().stream()
                            .filter(each -> each.isConstructor() && Constructors.canRun(each))
                            .toList());
            check.markCopies(
                    struct,
                    struct.members().stream()
                            .filter(FunctionDeclaration::isAssignment)
                            .toList());
        }
    }

    private void checkConstructors(Struct struct) {
        List<FunctionDeclaration> all = struct.members().stream()
                .filter(each -> Constructors.isSpecial(each) && Constructors.canRun(each) && !each.isDeleted())
                .toList();
        for (FunctionDeclaration function :
                all.stream().filter(each -> !each.isForThread()).toList()) {
            FunctionDeclaration definition = overloads.definition(function);
            if (sensitivity.usesObject(struct, definition)) {
                sensitivity
                        .findIn(struct, definition)
                        .ifPresent(word -> editor.refuse(
                                word,
                                "this device runs the %s overload of '%s' on an object in thread, which '%s' could tell apart: "
                                                .formatted(function.space(), name(function), editor.text(word))
                                        + "only initialise its members, from the parameters and from constants"));
            }
            for (FunctionDeclaration other : all) {
                if (!other.space().equals(function.space())) {
                    compare(struct, all, function, other);
                }
            }
        }
    }

    private void compare(
            Struct struct, List<FunctionDeclaration> all, FunctionDeclaration function, FunctionDeclaration other) {
        String overloadsOf = "this device cannot choose between the %s and %s overloads of '%s'"
                .formatted(other.space(), function.space(), name(function));
        if (Overloads.signature(function).equals(Overloads.signature(other))) {
            if (!overloads.doTheSame(function, other)
                    && !mayStandIn(struct, function, other)
                    && !mayStandIn(struct, other, function)) {
                editor.refuse(function.opening(), overloadsOf + ": give them the same body");
            }
        } else if (takeAsManyArguments(function, other)
                && !(isDeclared(all, function, other.space()) && isDeclared(all, other, function.space()))) {
            editor.refuse(
                    function.opening(),
                    overloadsOf + ": declare each constructor with that many parameters for both address spaces");
        }
    }

    private static String name(FunctionDeclaration function) {
        return function.name().replace(" ", "");
    }

    /** What an empty {@code threadgroup} constructor leaves undefined may as well be set. */
    private boolean mayStandIn(Struct struct, FunctionDeclaration constructor, FunctionDeclaration empty) {
        return empty.isConstructor()
                && empty.space().equals(Qualifiers.THREADGROUP)
                && empty.parameters().isEmpty()
                && (empty.isDefaulted() || editor.reads(empty.tail(), "{", "}"))
                && sensitivity.leavesMembersUndefined(struct)
                && sensitivity.findIn(struct, overloads.definition(constructor)).isEmpty();
    }

    private static boolean isDeclared(List<FunctionDeclaration> all, FunctionDeclaration function, String space) {
        return all.stream()
                .anyMatch(each ->
                        each.space().equals(space) && Overloads.signature(each).equals(Overloads.signature(function)));
    }

    /** Returns whether one call could fit both constructors, by converting its arguments. */
    private boolean takeAsManyArguments(FunctionDeclaration first, FunctionDeclaration second) {
        return first.isConstructor()
                && second.isConstructor()
                && !first.copies()
                && !second.copies()
                && fewestArguments(first) <= mostArguments(second)
                && fewestArguments(second) <= mostArguments(first);
    }

    private long fewestArguments(FunctionDeclaration function) {
        return function.parameters().stream()
                .filter(each -> Overloads.endOfDeclarator(editor, each) == each.end()
                        && !editor.contains(each.first(), each.end(), "."))
                .count();
    }

    private long mostArguments(FunctionDeclaration function) {
        boolean variadic = function.parameters().stream()
                .anyMatch(each -> editor.contains(each.first(), Overloads.endOfDeclarator(editor, each), "."));
        return variadic ? Long.MAX_VALUE : function.parameters().size();
    }

    /** Clang chooses the right copy where the source asks for one, so only the check of the IR needs to know of it. */
    private void markCopies(Struct struct, List<FunctionDeclaration> functions) {
        List<FunctionDeclaration> copies = functions.stream()
                .filter(each -> each.takesItsClass() && !each.isDeleted())
                .toList();
        boolean overloaded =
                copies.stream().anyMatch(each -> !each.isForThread() || Constructors.takesOtherSpace(each));
        boolean alike = copies.stream().allMatch(FunctionDeclaration::isDefaulted)
                || copies.stream()
                        .allMatch(each -> overloads.doTheSame(each, copies.getFirst())
                                && sensitivity
                                        .findIn(struct, overloads.definition(each))
                                        .isEmpty());
        if (overloaded && !alike) {
            String mark = GeneratedNames.COPIES_DIFFER + copies.getFirst().start();
            editor.surround(editor.closing(struct.opening()), "void " + mark + "(); ", "");
        }
    }
}

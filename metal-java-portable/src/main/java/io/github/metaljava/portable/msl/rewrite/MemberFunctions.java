package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Outline.Struct;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Gives {@code this} its address space. A member function for {@code thread} stays as it is. Any other gets an explicit
 * object parameter, so that clang chooses between overloads, and the members that it reaches are in the right space.
 */
public final class MemberFunctions {
    /** The name of the explicit object parameter. */
    public static final String SELF = "__self";

    private static final Set<String> BEFORE_EXPRESSION = Set.of("return", "else", "do");
    private static final Set<String> BEFORE_DECLARATOR = Set.of("*", "&", ">", ",", "[");

    private final TokenEditor editor;
    private final Struct struct;
    private final Map<String, List<FunctionDeclaration>> mutableByName;

    /** Members that are added to the class. */
    private final Set<String> additions = new LinkedHashSet<>();

    private MemberFunctions(TokenEditor editor, Struct struct) {
        this.editor = editor;
        this.struct = struct;
        this.mutableByName = struct.members().stream()
                .filter(each -> !each.isConst())
                .collect(Collectors.groupingBy(FunctionDeclaration::name));
    }

    static void rewrite(TokenEditor editor, Outline outline) {
        Set<String> fields = outline.structs().stream()
                .flatMap(struct -> struct.fieldNames(editor).stream())
                .collect(Collectors.toSet());
        outline.allFunctions().stream()
                .filter(MemberFunctions::needsObjectParameter)
                .forEach(function -> evaluateDecltypes(function, fields));
        for (Struct struct : outline.structs()) {
            new MemberFunctions(editor, struct).rewriteClass();
        }
        for (FunctionDeclaration definition : outline.functions()) {
            if (needsObjectParameter(definition)) {
                addObjectParameter(definition);
            }
        }
    }

    private static boolean needsObjectParameter(FunctionDeclaration function) {
        return !function.isForThread()
                && !function.owner().isEmpty()
                && !function.isConstructor()
                && !function.isDestructor()
                && !function.editor().isRemoved(function.start());
    }

    private void rewriteClass() {
        rewriteDefaultedAssignments();
        List<FunctionDeclaration> qualified = struct.members().stream()
                .filter(MemberFunctions::needsObjectParameter)
                .toList();
        if (qualified.isEmpty()) {
            return;
        }
        if (struct.name().startsWith("__unnamed_")) {
            editor.surround(struct.opening(), " " + struct.name(), "");
        }
        Set<String> fields = struct.fieldNames(editor);
        for (FunctionDeclaration function : qualified) {
            addObjectParameter(function);
            IntStream.range(function.start(), function.end())
                    .filter(i ->
                            fields.contains(editor.text(i)) && !editor.is(i - 1, ".") && !editor.reads(i - 2, "-", ">"))
                    .boxed()
                    .collect(Collectors.groupingBy(editor::text))
                    .values()
                    .forEach(uses -> reachThroughSelf(function, uses));
            addForwarder(function);
            addCopyAssignment(function);
        }
        if (!struct.local() && !additions.isEmpty()) {
            editor.surround(editor.closing(struct.opening()), " public: " + String.join(" ", additions), "");
        }
    }

    /** The implicit assignment serves every address space, unless the class has one of its own to put it out of use. */
    private void rewriteDefaultedAssignments() {
        List<FunctionDeclaration> copies = struct.members().stream()
                .filter(each -> each.isAssignment() && each.copies())
                .toList();
        boolean allDefaulted = copies.stream().allMatch(FunctionDeclaration::isDefaulted);
        for (FunctionDeclaration copy :
                copies.stream().filter(FunctionDeclaration::isDefaulted).toList()) {
            if (allDefaulted) {
                copy.remove();
            } else if (!copy.isForThread() || Constructors.takesOtherSpace(copy)) {
                Constructors.copyBytes(
                        copy, copy.isForThread() ? "this" : "&" + SELF, copy.isForThread() ? "*this" : SELF);
            }
        }
    }

    private static void addObjectParameter(FunctionDeclaration function) {
        TokenEditor editor = function.editor();
        String cv = function.qualifiers().stream().filter(Qualifiers::isCv).collect(Collectors.joining(" "));
        String object = "this " + cv + " " + typeOf(function) + "& " + SELF;
        if (editor.reads(function.opening(), "(", "void", ")")) {
            editor.remove(function.opening() + 1, function.opening() + 2);
        }
        editor.surround(function.opening(), "", function.parameters().isEmpty() ? object : object + ", ");
        editor.remove(editor.closing(function.opening()) + 1, function.tail());
        for (int i = function.tail(); i < function.end(); i++) {
            if (editor.is(i, "this")) {
                editor.replace(i, isCapture(editor, i) ? "&" + SELF : "(&" + SELF + ")");
            } else if (editor.reads(i, "[", "=") && !editor.contains(i, editor.closing(i), "this")) {
                editor.surround(i + 1, "", ", &" + SELF);
            }
        }
    }

    private static boolean isCapture(TokenEditor editor, int index) {
        int bracket = index - 1;
        while (editor.isWord(bracket) || Set.of(",", "&", "=").contains(editor.text(bracket))) {
            bracket--;
        }
        return editor.is(bracket, "[") && (editor.is(index + 1, "]") || editor.is(index + 1, ","));
    }

    private static String typeOf(FunctionDeclaration function) {
        return Qualifiers.spelling(function.space()) + " " + function.owner();
    }

    /**
     * Where an operand is not evaluated, clang takes a member for one of no object, and so in {@code thread}. In the
     * body of a lambda it is evaluated, and {@link FixIts} finds it.
     */
    private static void evaluateDecltypes(FunctionDeclaration function, Set<String> fields) {
        TokenEditor editor = function.editor();
        for (int i = function.body(); i < function.end(); i++) {
            int end = editor.closing(i + 1);
            if (editor.reads(i, "decltype", "(")
                    && end > i + 3
                    && IntStream.range(i, end)
                            .anyMatch(at -> fields.contains(editor.text(at)) && !editor.isQualified(at))) {
                editor.surround(i + 1, "", "[&]() -> decltype(auto) { return ");
                editor.surround(end, "; }()", "");
            }
        }
    }

    /**
     * Saves a run of clang in the plain cases. Where anything might declare the same name, and for inherited members
     * and calls, {@link FixIts} does this with clang's knowledge.
     */
    private void reachThroughSelf(FunctionDeclaration function, List<Integer> uses) {
        for (int use : uses) {
            String before = editor.text(use - 1);
            if (use < function.tail()
                    || before.equals(":")
                    || BEFORE_DECLARATOR.contains(before)
                    || (editor.isWord(use - 1) && !BEFORE_EXPRESSION.contains(before))) {
                return;
            }
        }
        for (int use : uses) {
            editor.surround(use, SELF + ".", "");
        }
    }

    /**
     * To C++, a mutable object in {@code device} fits a mutable {@code thread} overload as well as a const one for
     * {@code device}. An exact match settles it.
     */
    private void addForwarder(FunctionDeclaration function) {
        List<FunctionDeclaration> mutable = mutableByName.getOrDefault(function.name(), List.of());
        if (!function.isConst()
                || function.space().equals(Qualifiers.CONSTANT)
                || mutable.stream().noneMatch(FunctionDeclaration::isForThread)
                || mutable.stream().anyMatch(each -> each.space().equals(function.space()))) {
            return;
        }
        String name = function.name().replaceAll("(?<=\\W) (?=\\W)", "");
        boolean conversion = name.matches("operator \\w.*");
        if (conversion && (function.isTemplate() || !name.matches("operator \\w+"))) {
            return;
        }
        List<Span> parameters = function.parameters();
        for (int count = parameters.size(); count >= 0; count--) {
            additions.add("template <%s class = void> __attribute__((nodebug)) constexpr %s %s(this %s& %s%s) "
                            .formatted(
                                    each(count, "class __A#, ", ""),
                                    conversion ? "" : "decltype(auto)",
                                    name,
                                    typeOf(function),
                                    SELF,
                                    each(count, ", __A#&& __a#", ""))
                    + "{ return ((const %s&)%s).%s(%s); }"
                            .formatted(typeOf(function), SELF, name, each(count, "(__A#&&)__a#", ", ")));
            if (count == 0
                    || !editor.contains(
                            parameters.get(count - 1).first(),
                            parameters.get(count - 1).end(),
                            "=")) {
                break;
            }
        }
    }

    private static String each(int count, String pattern, String separator) {
        return IntStream.range(0, count)
                .mapToObj(i -> pattern.replace("#", Integer.toString(i)))
                .collect(Collectors.joining(separator));
    }

    /** The implicit assignment fits the object less well than any that is for its space, whatever the other operand. */
    private void addCopyAssignment(FunctionDeclaration function) {
        if (function.isAssignment()
                && !function.isConst()
                && struct.members().stream()
                        .noneMatch(each -> each.isAssignment() && each.copies() && !each.isDefaulted())) {
            additions.add(
                    ("template <class = void> __attribute__((nodebug)) %1$s& operator=(this %1$s& %2$s, const %3$s& "
                                    + "__other) { (%3$s&)%2$s = __other; return %2$s; }")
                            .formatted(typeOf(function), SELF, struct.name()));
        }
    }
}

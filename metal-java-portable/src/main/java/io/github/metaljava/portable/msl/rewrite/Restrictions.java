package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Outline.Struct;
import io.github.metaljava.portable.msl.syntax.PlainTypes;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.Token;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.BitSet;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** Refuses the parts of C++ that MSL leaves out. Where tokens alone leave a doubt, the program is taken. */
final class Restrictions {
    private static final MslVersion WITH_LAMBDAS = new MslVersion(3, 2);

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

    /** Keywords of MSL that are plain names in C++. */
    private static final Set<String> RESERVED = Set.of("half", "kernel", "vertex", "fragment");

    private static final Set<String> BEFORE_VARIABLE = Set.of(
            "static", "const", "constexpr", "inline", "volatile", "device", "threadgroup", "thread", "extern", ":");
    private static final Set<String> OF_INTEGERS = Set.of("int", "signed", "unsigned");

    private static final Set<String> BEFORE_EXPRESSION = Set.of("=", "(", ",", "return", "{", ";", "?");

    private final TokenEditor editor;
    private final PlainTypes types;

    /** The tokens after {@code #pragma METAL internals : enable}, which have the freedom of Apple's own headers. */
    private final BitSet internal = new BitSet();

    private Restrictions(TokenEditor editor, PlainTypes types) {
        this.editor = editor;
        this.types = types;
        boolean enabled = false;
        for (int i = 0; i < editor.size(); i++) {
            if (editor.token(i).kind() == Token.Kind.PRAGMA && editor.text(i).contains("METAL internals")) {
                enabled = editor.text(i).contains("enable");
            }
            internal.set(i, enabled);
        }
    }

    static void check(TokenEditor editor, Outline outline, MslVersion language) {
        Restrictions restrictions = new Restrictions(editor, new PlainTypes(editor, outline));
        UnqualifiedPointers pointers = new UnqualifiedPointers(editor, restrictions.types);
        for (int i = 0; i < editor.size(); i++) {
            if (editor.isRemoved(i)) {
                continue;
            }
            if (editor.text(i).startsWith("__metal_") && editor.is(i + 1, "(")) {
                // A macro of the standard library wrote this.
                i = editor.closing(i + 1);
            } else if (editor.isWord(i)) {
                restrictions.keyword(i);
                restrictions.reservedName(i);
                if (!restrictions.internal.get(i)) {
                    pointers.check(i);
                }
            } else if (language.compareTo(WITH_LAMBDAS) < 0 && restrictions.startsLambda(i)) {
                editor.refuse(i, "lambda expressions need MSL 3.2, but this is compiled as MSL " + language);
            }
        }
        outline.variables().forEach(restrictions::programScope);
        outline.allFunctions().stream()
                .filter(each -> !editor.isRemoved(each.start()))
                .forEach(restrictions::function);
        outline.structs().forEach(restrictions::members);
        AttributePlaces.check(editor, outline, language);
        LibraryVersions.check(editor, restrictions.types, language);
        outline.functions().stream()
                .filter(each -> each.name().equals("main") && each.owner().isEmpty())
                .forEach(each -> editor.refuse(each.opening() - 1, "a function cannot be called 'main'"));
    }

    private void keyword(int index) {
        String subject = KEYWORDS.get(editor.text(index));
        if (editor.is(index, "long")
                && editor.is(index + (OF_INTEGERS.contains(editor.text(index + 1)) ? 2 : 1), "long")) {
            subject = "'long long' is";
        } else if (editor.is(index, "delete") && !editor.is(index - 1, "=")) {
            subject = "'delete' is";
        } else if (editor.reads(index, "noexcept", "(") && BEFORE_EXPRESSION.contains(editor.text(index - 1))) {
            subject = "the 'noexcept' operator is";
        }
        if (subject != null) {
            editor.refuse(index, subject + " not supported in Metal");
        }
    }

    private boolean startsLambda(int index) {
        int after = editor.closing(index) + 1;
        return editor.is(index, "[")
                && !editor.is(index + 1, "[")
                && BEFORE_EXPRESSION.contains(editor.text(index - 1))
                && (editor.is(after, "(") || editor.is(after, "{"));
    }

    private void reservedName(int index) {
        if (!RESERVED.contains(editor.text(index))) {
            return;
        }
        String before = editor.text(index - 1);
        String after = editor.text(index + 1);
        boolean followsType = editor.isWord(index - 1) && !Qualifiers.isCv(before) && !Qualifiers.isSpace(before);
        if ((after.equals("=") && !editor.is(index + 2, "="))
                || (followsType && Set.of(";", ",", ")").contains(after))
                || (before.equals(",") && after.equals(";"))
                || (followsType
                        && types.endOf(index - 1) >= 0
                        && Set.of("[", "(", "{").contains(after))) {
            editor.refuse(index, "'" + editor.text(index) + "' is a keyword in Metal, so it cannot be a name");
        }
    }

    private void function(FunctionDeclaration function) {
        staticVariables(function);
        if (editor.is(function.opening() + 1, "this") && editor.isWord(function.opening() + 2)) {
            editor.refuse(function.opening() + 1, Warnings.beyond("an explicit 'this' parameter"));
        }
        for (Span parameter : function.parameters()) {
            for (int i = parameter.first(); i < parameter.end() && !editor.is(i, "="); i = editor.closing(i) + 1) {
                if (editor.is(i, "auto")) {
                    editor.refuse(i, Warnings.beyond("a function parameter of type 'auto'"));
                }
            }
        }
    }

    private void members(Struct struct) {
        if (struct.base() >= 0 && !internal.get(struct.base()) && !editor.isRemoved(struct.base())) {
            editor.refuse(struct.base(), "derived classes are not supported in Metal: make the base a member");
        }
        for (Span field : struct.fields()) {
            if (editor.contains(field.first(), field.end(), "static")) {
                programScope(field);
            }
        }
        for (FunctionDeclaration member : struct.members()) {
            if (editor.is(member.specifiers(), "kernel")) {
                editor.refuse(member.specifiers(), "a kernel cannot be a member function");
            }
        }
    }

    private void staticVariables(FunctionDeclaration function) {
        for (int i = function.tail(); i < function.end(); i++) {
            if (editor.is(i, "static")
                    && Set.of("{", "}", ";", "constexpr", "const").contains(editor.text(i - 1))) {
                int name = variableOutsideConstant(
                        i,
                        type -> editor.isWord(type)
                                ? editor.endOfGroup(editor.is(type + 1, "<") ? type + 1 : type)
                                : -1);
                if (name >= 0) {
                    editor.refuse(name, "variables in function scope cannot be declared static");
                }
            }
        }
    }

    /**
     * Returns the name that a declaration gives to a variable which is not in {@code constant}, or -1.
     *
     * @param endOfType gives the last token of the type that starts at a token, or -1 to leave the declaration alone
     */
    private int variableOutsideConstant(int first, IntUnaryOperator endOfType) {
        int type = first;
        while (BEFORE_VARIABLE.contains(editor.text(type)) || editor.reads(type + 1, ":", ":")) {
            type++;
        }
        if (editor.contains(first, type + 1, Qualifiers.CONSTANT)) {
            return -1;
        }
        int last = editor.is(type, "auto") ? type : endOfType.applyAsInt(type);
        int name = last + 1;
        while (editor.is(name, "*") || editor.is(name, "int") || Qualifiers.isCv(editor.text(name))) {
            name++;
        }
        boolean variable = Set.of("=", ";", "[", ",", "{").contains(editor.text(name + 1))
                || (editor.is(name + 1, "(") && editor.startsLiteral(name + 2));
        return last >= 0 && editor.isWord(name) && variable ? name : -1;
    }

    private void programScope(Span declaration) {
        int name = variableOutsideConstant(declaration.first(), types::endOf);
        // A sampler needs no address space, and neither does an array of them or an input with an attribute.
        if (name < 0 || editor.contains(declaration.first(), name, "sampler")) {
            return;
        }
        for (int i = name; i < declaration.end() && !editor.is(i, "="); i++) {
            if (editor.is(i, Qualifiers.CONSTANT) || editor.reads(i, "[", "[")) {
                return;
            }
        }
        editor.refuse(
                name, "program scope variable '" + editor.text(name) + "' must reside in the constant address space");
    }
}

package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Outline.Struct;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/**
 * Respells MSL as C++, token by token. It runs after the preprocessor, so that it sees kernels made by macros, and it
 * looks up no names: what the tokens mean is left to clang.
 */
public final class Rewriter {
    private static final Set<String> TAKE_ARGUMENTS = Set.of("alignas", "decltype", "__attribute__", "coherent");
    private static final Set<String> CLASS_KEYS = Set.of("struct", "union");
    private static final Set<String> NOT_COMPUTE = Set.of("vertex", "fragment", "mesh", "object", "intersection");
    private static final Set<String> AFTER_VARIABLE = Set.of("[", ",", ";", "=", "{");
    private static final Set<String> NO_NEW_VARIABLE = Set.of("typedef", "using", "<", "=", "static", "operator", "*");

    private final TokenEditor editor;
    private final ThreadgroupVariables threadgroupVariables;
    private final BitSet atProgramScope = new BitSet();
    private final BitSet outsideKernels = new BitSet();
    private final Set<String> threadgroupAliases = new HashSet<>();
    private int parentheses;
    private int statementStart;

    private Rewriter(TokenEditor editor, Outline outline, Set<String> constructed) {
        this.editor = editor;
        this.threadgroupVariables = new ThreadgroupVariables(editor, constructed);
        outline.plainFunctions()
                .forEach(function -> outsideKernels.set(function.tail(), Math.max(function.tail(), function.end())));
        outline.variables().forEach(variable -> atProgramScope.set(variable.first(), variable.end()));
        for (Struct struct : outline.structs()) {
            atProgramScope.clear(struct.opening(), editor.closing(struct.opening()));
            struct.fields().forEach(field -> outsideKernels.set(field.first(), field.end()));
        }
    }

    /**
     * Returns the C++ for a preprocessed source.
     *
     * @param constructed the lines on which clang has found a threadgroup variable that needs constructing
     */
    public static String rewrite(String preprocessed, MslVersion language, Set<String> constructed)
            throws CompileFailure {
        TokenEditor editor = new TokenEditor(preprocessed);
        Outline outline = new Outline(editor);
        Rewriter rewriter = new Rewriter(editor, outline, constructed);
        outline.functions().stream().filter(rewriter::isGraphics).forEach(FunctionDeclaration::remove);
        Restrictions.check(editor, outline, language);
        for (int i = 0; i < editor.size(); i++) {
            if (!editor.isRemoved(i)) {
                rewriter.visit(i);
            }
        }
        StringLiterals.rewrite(editor, outline);
        UnusedFunctions.keep(editor, outline);
        LibraryVersions.warn(editor, language);
        new KernelInputs(editor, outline).rewrite();
        AddressSpaceOverloads.check(editor, outline);
        Constructors.rewrite(editor, outline);
        MemberFunctions.rewrite(editor, outline);
        ThreadOverloads.rewrite(editor, outline);
        VectorWidths.rewrite(editor, outline);
        NestedSwizzles.rewrite(editor, outline);
        Diagnostics.refuse(editor.errors());
        return editor.render();
    }

    /** Nothing can call the entry point of another kind of pipeline, so a file that mixes them with kernels works. */
    private boolean isGraphics(FunctionDeclaration function) {
        for (int i = function.specifiers(); i < function.opening() - 1; i++) {
            boolean qualifier = (editor.is(i, "vertex") || editor.is(i, "fragment"))
                    && editor.isWord(i + 1)
                    && i + 2 < function.opening()
                    && !editor.is(i + 1, function.owner());
            boolean attribute = NOT_COMPUTE.contains(editor.text(i))
                    && (editor.reads(i - 2, "[", "[") || (editor.is(i - 1, ",") && editor.reads(i + 1, "]", "]")));
            if (qualifier || attribute) {
                return true;
            }
        }
        return false;
    }

    private void visit(int index) {
        switch (editor.token(index).kind()) {
            case PUNCTUATION -> punctuation(index);
            case WORD -> {
                if (!editor.isReplaced(index)) {
                    word(index);
                }
            }
            case NUMBER -> number(index);
            case PRAGMA -> pragma(index);
            case QUOTED -> {}
        }
    }

    private void punctuation(int index) {
        switch (editor.text(index)) {
            case "(" -> parentheses++;
            case ")" -> parentheses--;
            case ";", "{", "}" -> statementStart = index + 1;
            case "[" -> {
                if (editor.is(index + 1, "[")) {
                    new AttributeList(editor, index).rewrite(atProgramScope.get(index));
                }
            }
            default -> {}
        }
    }

    private void word(int index) {
        String word = editor.text(index);
        switch (word) {
            case "kernel" -> editor.replace(index, AttributeList.annotation("kernel") + ")))");
            case "coherent" -> coherent(index);
            case "concept", "requires", "consteval", "constinit", "co_await", "co_return", "co_yield" ->
                editor.surround(index, "", GeneratedNames.NOT_A_KEYWORD);
            case "asm", "__asm", "__asm__" -> editor.refuse(index, "assembly is not supported on this device");
            default -> {
                if (Qualifiers.isSpace(word)) {
                    qualifier(index);
                } else if (index == statementStart
                        && threadgroupAliases.contains(word)
                        && declaresVariable(index, index + 2)) {
                    threadgroupVariables.declareUninitialised(index, index + 1);
                }
            }
        }
    }

    /** All memory is coherent here. Compute code may use the word as a name. */
    private void coherent(int index) {
        if (editor.is(index + 1, "(")
                && editor.is(index + 3, ")")
                && editor.isWord(index + 4)
                && (Qualifiers.isSpace(editor.text(index + 2)) || editor.is(index + 2, "system"))) {
            editor.remove(index, index + 4);
        } else if (editor.isWord(index + 1)) {
            editor.replace(index, "");
        }
    }

    private void qualifier(int index) {
        editor.replace(index, Qualifiers.spelling(editor.text(index)));
        int end = endOfName(index);
        if (parentheses > 0) {
            if (!editor.is(index, Qualifiers.THREAD)) {
                decayArrayParameter(end);
            }
        } else if (editor.is(index, Qualifiers.THREADGROUP) && declaresVariable(index, end)) {
            if (outsideKernels.get(index)) {
                editor.refuse(
                        end - 1,
                        "only a kernel can declare a variable in the threadgroup address space: declare '"
                                + editor.text(end - 1) + "' there, and pass a pointer to it");
            }
            threadgroupVariables.declare(index, end - 1);
        } else if (editor.is(index, Qualifiers.THREADGROUP) && (editor.is(end, ";") || editor.is(end, "["))) {
            if (editor.is(statementStart, "using") || editor.is(statementStart, "typedef")) {
                threadgroupAliases.add(editor.text(editor.is(statementStart, "using") ? statementStart + 1 : end - 1));
            }
        }
    }

    /** Tells {@code threadgroup float tile[8];} from a pointer, a reference, a cast or an alias. */
    private boolean declaresVariable(int qualifier, int endOfName) {
        for (int i = statementStart; i < qualifier; i = editor.closing(i) + 1) {
            if (NO_NEW_VARIABLE.contains(editor.text(i))) {
                return false;
            }
        }
        return AFTER_VARIABLE.contains(editor.text(endOfName))
                && editor.isWord(endOfName - 1)
                && endOfName - 1 > qualifier
                && !Qualifiers.isCv(editor.text(endOfName - 1));
    }

    /** Clang refuses an array parameter in an address space, although it is only a pointer. */
    private void decayArrayParameter(int endOfName) {
        int bracket = editor.reads(endOfName, "[", "[") ? editor.closing(endOfName) + 1 : endOfName;
        if (editor.is(bracket, "[") && !editor.is(bracket + 1, "[") && !editor.isRemoved(bracket)) {
            editor.surround(endOfName - 1, "(*", ")");
            editor.remove(bracket, editor.closing(bracket) + 1);
        }
    }

    /** Returns the first token after a qualifier that is no part of a type's name or a variable's. */
    private int endOfName(int qualifier) {
        int next = qualifier + 1;
        while (editor.isWord(next)
                || editor.reads(next, ":", ":")
                || editor.reads(next - 1, ":", ":")
                || (editor.is(next, "<") && editor.endOfGroup(next) > next)
                || (editor.is(next, "{")
                        && (CLASS_KEYS.contains(editor.text(next - 1)) || CLASS_KEYS.contains(editor.text(next - 2)))
                        && editor.isWord(editor.closing(next) + 1))
                || (editor.is(next, "(") && TAKE_ARGUMENTS.contains(editor.text(next - 1)))) {
            next = editor.endOfGroup(next) + 1;
        }
        return next;
    }

    /** MSL has no double, so a literal without a suffix is a float. */
    private void number(int index) {
        String text = editor.token(index).text().toLowerCase(Locale.ROOT);
        boolean real = text.startsWith("0x") ? text.contains("p") : text.contains(".") || text.contains("e");
        if (text.endsWith("h")) {
            editor.replace(index, text.substring(0, text.length() - 1) + (real ? "f16" : ".f16"));
        } else if (real && text.endsWith("bf")) {
            editor.replace(index, "__bf16(" + text.substring(0, text.length() - 2) + "f)");
        } else if (real && text.endsWith("l")) {
            editor.refuse(index, "'long double' is not supported in Metal");
        } else if (real && !text.endsWith("f")) {
            editor.surround(index, "", "f");
        }
    }

    /** Loop pragmas are only hints, and the preprocessor leaves the macros in them unexpanded, which crashes clang. */
    private void pragma(int index) {
        String text = editor.token(index).text().replace(" ", "");
        if (text.contains("fpcontract(off)") || text.contains("fpmath_mode(safe)")) {
            editor.replace(index, "#pragma clang fp contract(off)");
        } else if (!text.startsWith("#pragmapack")) {
            editor.replace(index, Warnings.pragma(editor.text(index)));
        }
        statementStart = statementStart == index ? index + 1 : statementStart;
    }
}

package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.FunctionDeclaration;
import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.Outline.Struct;
import io.github.metaljava.portable.msl.syntax.Overloads;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Constructors and destructors, which cannot have an explicit object parameter. Of those that differ only in the address
 * space of {@code this}, one is kept. {@link AddressSpaceOverloads} has made sure that it can serve for the others.
 */
final class Constructors {
    /** Where objects can be made. */
    private static final List<String> HOMES = List.of(Qualifiers.THREAD, Qualifiers.CONSTANT, Qualifiers.THREADGROUP);

    private final Overloads overloads;

    private Constructors(Overloads overloads) {
        this.overloads = overloads;
    }

    static void rewrite(TokenEditor editor, Outline outline) {
        Constructors constructors = new Constructors(new Overloads(editor, outline));
        outline.functions().stream().filter(Constructors::isSpecial).forEach(FunctionDeclaration::dropSpace);
        outline.structs().forEach(constructors::rewriteClass);
    }

    static boolean isSpecial(FunctionDeclaration function) {
        return function.isConstructor() || function.isDestructor();
    }

    /** Nothing makes or destroys an object in the other address spaces. */
    static boolean canRun(FunctionDeclaration special) {
        return HOMES.contains(special.space());
    }

    private void rewriteClass(Struct struct) {
        struct.members().stream()
                .filter(each -> isSpecial(each) && !canRun(each))
                .forEach(this::remove);
        List<FunctionDeclaration> all = struct.members().stream()
                .filter(each -> isSpecial(each) && canRun(each))
                .toList();
        all.forEach(FunctionDeclaration::dropSpace);
        List<FunctionDeclaration> constructors =
                all.stream().filter(FunctionDeclaration::isConstructor).toList();
        if (constructors.stream().allMatch(FunctionDeclaration::isDefaulted)) {
            // In MSL's C++ such a class is still an aggregate.
            constructors.forEach(FunctionDeclaration::remove);
        }
        boolean ownCopy = constructors.stream().anyMatch(each -> each.copies() && !each.isDefaulted());
        Map<List<String>, List<FunctionDeclaration>> groups = new LinkedHashMap<>();
        for (FunctionDeclaration function : all) {
            if (function.isDefaulted() && takesOtherSpace(function)) {
                if (!ownCopy) {
                    function.remove();
                    continue;
                }
                copyBytes(function, "this", "");
            }
            groups.computeIfAbsent(Overloads.signature(function), _ -> new ArrayList<>())
                    .add(function);
        }
        groups.values().forEach(this::keepOne);
    }

    static boolean takesOtherSpace(FunctionDeclaration function) {
        TokenEditor editor = function.editor();
        return editor.texts(function.opening(), editor.closing(function.opening())).stream()
                .anyMatch(word -> Qualifiers.isSpace(word) && !word.equals(Qualifiers.THREAD));
    }

    /** Writes out a defaulted copy, which C++ allows only within its one address space. */
    static void copyBytes(FunctionDeclaration function, String target, String result) {
        TokenEditor editor = function.editor();
        if (editor.isRemoved(function.end() - 1)) {
            return;
        }
        editor.surround(function.specifiers(), AttributeList.annotation(GeneratedNames.BYTEWISE_COPY) + "))) ", "");
        int last = editor.closing(function.opening()) - 1;
        String source = editor.isWord(last) ? editor.text(last) : "__other";
        if (!editor.isWord(last)) {
            editor.surround(last, "", " " + source);
        }
        editor.remove(function.end() - 2, function.end());
        editor.replace(
                function.end(), "{ ::metal::__copy_bytes(" + target + ", &" + source + "); return " + result + "; }");
    }

    /** Two for the same address space are a mistake, which clang reports. */
    private void keepOne(List<FunctionDeclaration> group) {
        if (group.stream().map(FunctionDeclaration::space).distinct().count() == group.size()) {
            group.stream()
                    .sorted(Comparator.comparing(FunctionDeclaration::isDeleted)
                            .thenComparingInt(each -> HOMES.indexOf(each.space())))
                    .skip(1)
                    .forEach(this::remove);
        }
    }

    private void remove(FunctionDeclaration function) {
        overloads.withDefinitions(function).forEach(FunctionDeclaration::remove);
    }
}

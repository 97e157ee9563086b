package io.github.metaljava.portable.msl.syntax;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The names that are certainly types, and certainly carry no address space. A template's parameter, {@code auto} and an
 * alias of either might carry one, and a name that is also declared as something else might be no type.
 */
public final class PlainTypes {
    private static final Pattern BUILT_IN = Pattern.compile(
            "(packed_)?(bool|u?char|u?short|u?int|u?long|half|bfloat|float)([2-4](x[2-4])?)?|u?int(8|16|32|64)_t"
                    + "|void|unsigned|size_t|ptrdiff_t|atomic_(u?int|bool|float|ulong)|sampler"
                    + "|simdgroup_(half|bfloat|float)8x8");

    private static final Pattern BUILT_IN_TEMPLATE =
            Pattern.compile("array|vec|packed_vec|(simdgroup_)?matrix|atomic|(texture([123]d|cube)|depth2d)(_array)?");

    private static final Set<String> KEYWORDS =
            Set.of("void", "bool", "char", "short", "int", "long", "unsigned", "half", "float");

    /** After any other word, a name is being declared. */
    private static final Set<String> BEFORE_TYPE = Set.of(
            "struct",
            "union",
            "const",
            "volatile",
            "constexpr",
            "static",
            "inline",
            "extern",
            "typedef",
            "return",
            "kernel",
            "vertex",
            "fragment",
            "unsigned",
            "signed",
            "long",
            "short",
            "operator",
            "explicit",
            "friend",
            "public",
            "private",
            "else",
            "coherent",
            "mutable");

    private final TokenEditor editor;
    private final Set<String> names = new HashSet<>();
    private final Set<String> templates = new HashSet<>();
    private final Set<String> doubtful = new HashSet<>();
    private final Set<String> declared = new HashSet<>();

    public PlainTypes(TokenEditor editor, Outline outline) {
        this.editor = editor;
        outline.structs().forEach(struct -> declared.add(struct.name()));
        names.addAll(declared);
        outline.allFunctions().forEach(function -> declared.add(function.name()));
        for (String word : Set.copyOf(editor.texts(0, editor.size()))) {
            if (BUILT_IN.matcher(word).matches()) {
                names.add(word);
            } else if (BUILT_IN_TEMPLATE.matcher(word).matches()) {
                templates.add(word);
            }
        }
        Set<Integer> aliases = new HashSet<>();
        for (int i = 0; i < editor.size(); i++) {
            String word = editor.text(i);
            if (!editor.isWord(i)) {
                continue;
            }
            if (word.equals("enum")) {
                int name = editor.is(i + 1, "class") || editor.is(i + 1, "struct") ? i + 2 : i + 1;
                if (editor.isWord(name)) {
                    names.add(editor.text(name));
                    aliases.add(name);
                }
            }
            int alias = plainAlias(i);
            if (alias >= 0) {
                names.add(editor.text(alias));
                declared.add(editor.text(alias));
                aliases.add(alias);
            } else if (!aliases.contains(i) && isDeclaredHere(i)) {
                doubtful.add(word);
            }
        }
    }

    /** Returns the new name if this starts an alias of a plain type, or else -1. */
    private int plainAlias(int start) {
        if (editor.is(start, "typedef")) {
            int end = editor.is(start + 1, "struct")
                    ? editor.closing(editor.is(start + 2, "{") ? start + 2 : start + 3)
                    : start + 1;
            boolean plain = editor.is(end, "}") || isPlain(editor.text(end));
            return plain && editor.isWord(end + 1) && editor.is(end + 2, ";") ? end + 1 : -1;
        }
        return editor.is(start, "using")
                        && editor.is(start + 2, "=")
                        && isPlain(editor.text(start + 3))
                        && editor.is(start + 4, ";")
                ? start + 1
                : -1;
    }

    private boolean isDeclaredHere(int name) {
        if (KEYWORDS.contains(editor.text(name)) || editor.isWord(name + 1)) {
            return false;
        }
        String before = editor.text(name - 1);
        if (before.equals("class")) {
            return editor.is(name - 2, "<") || editor.is(name - 2, ",");
        }
        if (editor.isWord(name - 1)) {
            return !BEFORE_TYPE.contains(before) && !Qualifiers.isSpace(before);
        }
        // An operand, an enumerator, or one declarator among several.
        return Set.of(".", "*", "&", ">", ",", "{").contains(before)
                && Set.of("=", ";", "[", "*", "}").contains(editor.text(name + 1))
                && !(editor.is(name + 1, "*") && Set.of(",", "{", ">").contains(before));
    }

    /** Returns whether the source may declare something of this name itself. */
    public boolean isDeclared(String name) {
        return doubtful.contains(name) || declared.contains(name);
    }

    private boolean isPlain(String name) {
        return names.contains(name) && !doubtful.contains(name);
    }

    /** Returns the last token of the plain type whose name is here, or -1. */
    public int endOf(int name) {
        String word = editor.text(name);
        if (editor.is(name + 1, "<")) {
            int end = editor.endOfGroup(name + 1);
            return (isPlain(word) || (templates.contains(word) && !doubtful.contains(word))) && end > name + 1
                    ? end
                    : -1;
        }
        return isPlain(word) ? name : -1;
    }
}

package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.portable.msl.syntax.Outline;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Turns {@code v.zyx.xy = a} into {@code v.zy = a}. A swizzle here is a value, and cannot be changed in part. */
final class NestedSwizzles {
    private static final Pattern SWIZZLE = Pattern.compile("[xyzw]{1,4}|[rgba]{1,4}");
    private static final String COMPONENTS = "xyzwrgba";

    private final TokenEditor editor;

    /** The words in the declarations of members: a struct may have one called {@code rgb}. */
    private final Set<String> declared = new HashSet<>();

    private NestedSwizzles(TokenEditor editor) {
        this.editor = editor;
    }

    static void rewrite(TokenEditor editor, Outline outline) {
        NestedSwizzles swizzles = new NestedSwizzles(editor);
        outline.structs().stream()
                .flatMap(struct -> struct.fields().stream())
                .forEach(field -> swizzles.declared.addAll(editor.texts(field.first(), field.end())));
        for (int i = 0; i < editor.size(); i++) {
            if ((editor.is(i - 1, ".") || editor.reads(i - 2, "-", ">")) && !editor.isRemoved(i)) {
                swizzles.compose(i);
            }
        }
    }

    private void compose(int first) {
        String picked = editor.text(first);
        if (picked.length() < 2 || !SWIZZLE.matcher(picked).matches() || declared.contains(picked)) {
            return;
        }
        int next = first + 1;
        for (; editor.is(next, ".") && SWIZZLE.matcher(editor.text(next + 1)).matches(); next += 2) {
            StringBuilder composed = new StringBuilder();
            for (char component : editor.text(next + 1).toCharArray()) {
                int position = COMPONENTS.indexOf(component) % 4;
                if (position >= picked.length()) {
                    return;
                }
                composed.append(picked.charAt(position));
            }
            picked = composed.toString();
        }
        if (editor.is(next, "[") && picked.length() > 1 && isAssignment(editor.closing(next) + 1)) {
            // The subscript picks from the list of components, and that from the vector.
            String positions = String.join(
                    ", ",
                    picked.chars()
                            .mapToObj(each -> "" + COMPONENTS.indexOf(each) % 4)
                            .toList());
            editor.remove(first + 1, next);
            editor.replace(first, "operator[]");
            editor.replace(next, "(::metal::int" + picked.length() + "(" + positions + ")[");
            editor.surround(editor.closing(next), "", ")");
        } else if (next > first + 1 && isAssignment(next)) {
            editor.remove(first + 1, next);
            editor.replace(first, picked);
        }
        if (editor.reads(next, "*", "=") && !editor.startsLiteral(next + 2)) {
            // Metal's operator for a matrix takes a reference, which cannot refer to a swizzle.
            editor.surround(next + 1, "", " ::metal::__factor() =");
        }
    }

    private boolean isAssignment(int operator) {
        String start = String.join("", editor.texts(operator, operator + 3));
        return start.matches("(=[^=]|[-+*/%&|^]=|<<=|>>=|\\+\\+|--).*");
    }
}

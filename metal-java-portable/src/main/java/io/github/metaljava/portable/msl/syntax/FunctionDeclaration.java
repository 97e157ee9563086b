package io.github.metaljava.portable.msl.syntax;

import io.github.metaljava.portable.msl.syntax.TokenEditor.Span;
import java.util.List;

/**
 * The declaration of a function, as positions in a {@link TokenEditor}.
 *
 * @param owner the class that it is a member of, or an empty string
 * @param name as the user wrote it, such as {@code operator []}
 * @param start its first token
 * @param specifiers its first token after any {@code template <...>}
 * @param opening the parenthesis before its parameters
 * @param tail its first token after the parameters and the qualifiers of {@code this}
 * @param end its last token, which is a brace or a semicolon
 */
public record FunctionDeclaration(
        TokenEditor editor, String owner, String name, int start, int specifiers, int opening, int tail, int end) {
    /** Returns the address space of {@code this}. */
    public String space() {
        return qualifiers().stream().filter(Qualifiers::isSpace).findFirst().orElse(Qualifiers.THREAD);
    }

    public List<String> qualifiers() {
        return editor.texts(editor.closing(opening) + 1, tail);
    }

    public boolean isForThread() {
        return space().equals(Qualifiers.THREAD);
    }

    public boolean isConst() {
        return qualifiers().contains("const") || space().equals(Qualifiers.CONSTANT);
    }

    public boolean isTemplate() {
        return specifiers > start;
    }

    public boolean isConstructor() {
        return name.equals(owner);
    }

    public boolean isDestructor() {
        return name.startsWith("~");
    }

    public boolean isAssignment() {
        return name.equals("operator =");
    }

    public boolean isDefaulted() {
        return editor.reads(end - 2, "=", "default");
    }

    public boolean isDeleted() {
        return editor.reads(end - 2, "=", "delete");
    }

    /** Returns the brace that opens its body, or else its semicolon. */
    public int body() {
        int next = tail;
        while (next < end && editor.closing(next) < end) {
            next = editor.closing(next) + 1;
        }
        return next;
    }

    public List<Span> parameters() {
        return editor.reads(opening, "(", "void", ")") ? List.of() : editor.split(opening + 1, editor.closing(opening));
    }

    /** Returns whether a token names a member or a base in its list of initialisers. */
    public boolean isInitialised(int index) {
        int next = tail;
        while (next < index) {
            next = editor.closing(next) + 1;
        }
        return next == index && index < body();
    }

    /** Returns whether its only parameter is a reference to its own class. */
    public boolean copies() {
        return takesItsClass() && editor.contains(opening, editor.closing(opening), "&");
    }

    public boolean takesItsClass() {
        if (parameters().size() != 1 || isTemplate()) {
            return false;
        }
        int type = opening + 1;
        while (Qualifiers.isCv(editor.text(type)) || Qualifiers.isSpace(editor.text(type))) {
            type++;
        }
        return editor.is(type, owner) && !editor.contains(type, editor.closing(opening), "*");
    }

    public void remove() {
        editor.remove(start, end + 1);
    }

    public void dropSpace() {
        for (int i = editor.closing(opening) + 1; i < tail; i++) {
            if (Qualifiers.isSpace(editor.text(i))) {
                editor.replace(i, "");
            }
        }
    }
}

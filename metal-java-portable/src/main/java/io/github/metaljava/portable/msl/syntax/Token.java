package io.github.metaljava.portable.msl.syntax;

import java.nio.charset.StandardCharsets;

/**
 * A token of preprocessed source.
 *
 * @param start its offset in the preprocessed text
 * @param file the user's file, as the string literal in the line marker
 */
public record Token(Kind kind, String text, int start, String file, int line, int column) {
    public enum Kind {
        WORD,
        NUMBER,
        QUOTED,
        /** One character: operators need not be told apart. */
        PUNCTUATION,
        /** A whole line. */
        PRAGMA
    }

    public boolean is(String expected) {
        return text.equals(expected);
    }

    public int end() {
        return start + text.length();
    }

    /** Returns its file and line, as a diagnostic starts. */
    public String place() {
        // Clang escapes each byte of the name that is not printable ASCII.
        byte[] name = file.substring(1, file.length() - 1).translateEscapes().getBytes(StandardCharsets.ISO_8859_1);
        return new String(name, StandardCharsets.UTF_8) + ":" + line;
    }

    public String error(String message) {
        return place() + ":" + column + ": error: " + message;
    }
}

package io.github.metaljava.portable.msl;

/**
 * A token of preprocessed source.
 *
 * @param start its offset in the preprocessed text
 * @param file the user's file, as the string literal in the line marker
 */
record Token(Kind kind, String text, int start, String file, int line, int column) {
    enum Kind {
        WORD,
        NUMBER,
        QUOTED,
        /** One character: operators need not be told apart. */
        PUNCTUATION,
        /** A whole line. */
        PRAGMA
    }

    boolean is(String expected) {
        return text.equals(expected);
    }

    int end() {
        return start + text.length();
    }

    /** Returns its file and line, as a diagnostic starts. */
    String place() {
        return file.substring(1, file.length() - 1).replace("\\\\", "\\") + ":" + line;
    }

    String error(String message) {
        return place() + ":" + column + ": error: " + message;
    }
}

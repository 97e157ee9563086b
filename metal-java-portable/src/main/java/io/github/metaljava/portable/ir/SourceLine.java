package io.github.metaljava.portable.ir;

import org.jspecify.annotations.Nullable;

/**
 * A line of the user's source, as its {@code #line} directives name it.
 *
 * @param caller the call by which an {@link Inliner} came to it
 */
public record SourceLine(String file, int line, @Nullable SourceLine caller) {
    public SourceLine(String file, int line) {
        this(file, line, null);
    }

    /** Returns a diagnostic in clang's form. Debug information gives declarations no column. */
    public String error(String message) {
        return this + ":1: error: " + message;
    }

    /** Compares callers by identity, since a chain of them may be too long to follow by recursion. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        return other instanceof SourceLine that && file.equals(that.file) && line == that.line && caller == that.caller;
    }

    @Override
    public int hashCode() {
        return 31 * file.hashCode() + line;
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }
}

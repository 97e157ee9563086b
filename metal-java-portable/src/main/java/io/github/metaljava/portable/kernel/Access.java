package io.github.metaljava.portable.kernel;

import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.ir.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A place in a kernel that a fault report or a log can name.
 *
 * @param local the thread's variable that is accessed, if that was known before optimisation
 * @param elements for the check of a subscript, the length of the array; otherwise 0
 * @param alignment what the address must be a multiple of
 * @param message the text of an assertion or a log, or a part of a report
 */
public record Access(
        Kind kind,
        @Nullable SourceLine line,
        @Nullable Local local,
        long elements,
        long alignment,
        @Nullable Message message) {
    public Access(Kind kind, @Nullable SourceLine line, @Nullable Local local, long elements) {
        this(kind, line, local, elements, 1, null);
    }

    public Access(Kind kind, @Nullable SourceLine line) {
        this(kind, line, null, 0);
    }

    public Access(Kind kind, @Nullable SourceLine line, Message message) {
        this(kind, line, null, 0, 1, message);
    }

    public Access(Kind kind, @Nullable SourceLine line, String words) {
        this(kind, line, new Message(words, "", List.of()));
    }

    /** A variable, which may have become registers. Its name is empty if it is a temporary. */
    public record Local(String name, Type type) {}

    /** What the kernel does there. */
    public enum Kind {
        READ,
        WRITE,
        /** An atomic read, which must also be aligned. */
        ATOMIC_READ,
        ATOMIC_WRITE,
        /** Writes atomically what depends on the former value. */
        ATOMIC_UPDATE,
        /** Reaches a point that the program claims cannot be reached. */
        TRAP,
        /** Finds that an assertion is false. */
        ASSERTION,
        /** Makes a recursive call for which the stack has no room. */
        STACK_OVERFLOW,
        LOG,
        /** Starts another iteration of a loop. */
        LOOP,
        /** Gives rise to an undefined value. */
        UNDEFINED,
        /** Stores an undefined value, or lets it choose an address or a branch. */
        USE_OF_UNDEFINED,
        /** Computes an index that wraps around. */
        WRAP,
        BARRIER;

        public boolean writes() {
            return this == WRITE || this == ATOMIC_WRITE || this == ATOMIC_UPDATE;
        }

        public boolean isAtomic() {
            return this == ATOMIC_READ || this == ATOMIC_WRITE || this == ATOMIC_UPDATE;
        }
    }
}

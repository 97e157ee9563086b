package io.github.metaljava.internal.source;

import java.io.IOException;
import java.util.Optional;

/** Files that go by names of their own, and find their headers only among each other. */
public interface SourceSet {
    /** Returns the normalised text. */
    String read(String name) throws IOException;

    /** Returns the name of the file that an {@code #include} finds, given its operand with the quotes or brackets. */
    Optional<String> include(String from, String operand);
}

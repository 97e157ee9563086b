package io.github.metaljava.internal.graph;

/** A package is missing, incomplete or damaged. The message is whole sentences for the user. */
public final class MalformedPackageException extends Exception {
    private static final long serialVersionUID = 1;

    MalformedPackageException(String message) {
        super(message);
    }
}

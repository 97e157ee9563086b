package io.github.metaljava.internal.reproducer;

import java.io.IOException;

/** A file is no reproducer that can be read. The message goes on from the file's name. */
public final class MalformedReproducerException extends IOException {
    private static final long serialVersionUID = 1;

    MalformedReproducerException(String message) {
        super(message);
    }

    public static MalformedReproducerException damaged(String why) {
        return new MalformedReproducerException("is damaged: " + why + ".");
    }
}

package io.github.metaljava.samples.llama;

import java.io.Serial;

/** A file or a prompt that cannot be used. The message is for the user. */
public final class LlamaException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    LlamaException(String message) {
        super(message);
    }
}

package io.github.metaljava.samples.llama;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** One of the two files, and the wording of what can be wrong with it. */
record InputFile(String role, Path path) {
    long size() {
        if (!Files.isRegularFile(path)) {
            throw problem(Files.exists(path) ? "is not a regular file." : "does not exist.");
        }
        try {
            long size = Files.size(path);
            if (size == 0) {
                throw problem("is empty.");
            }
            return size;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Returns the first bytes, or all if there are fewer. Both formats are little-endian. */
    ByteBuffer start(int byteCount) {
        try (InputStream in = Files.newInputStream(path)) {
            return ByteBuffer.wrap(in.readNBytes(byteCount)).order(ByteOrder.LITTLE_ENDIAN);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    LlamaException problem(String predicate) {
        return new LlamaException("The " + role + " " + path + " " + predicate);
    }

    private LlamaException unreadable(IOException cause) {
        return problem("cannot be read: " + cause);
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.reproducer.Reproducer;
import io.github.metaljava.internal.reproducer.ReproducerArchive;
import io.github.metaljava.internal.spi.BackendFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Where to save a submission, so that {@code metal-java replay} can run it again with no host program. The file holds the
 * kernels' source, the commands, the data that they touch, and the names of the device and the system.
 *
 * @see Batch#commit(ReproducerFile)
 * @see CommandBuffer#commit(ReproducerFile)
 */
public final class ReproducerFile {
    final Path path;
    final boolean withData;

    private ReproducerFile(Path path, boolean withData) {
        this.path = path;
        this.withData = withData;
    }

    /**
     * {@return a file that is to hold everything}
     *
     * @param path a new file in a folder that exists, or an earlier reproducer to replace
     */
    public static ReproducerFile at(Path path) {
        return new ReproducerFile(Objects.requireNonNull(path, "path"), true);
    }

    /**
     * {@return a copy that leaves out the contents of buffers and textures} Source and function constants stay, and so
     * do values of up to 4,096 bytes and argument buffers.
     */
    public ReproducerFile withoutData() {
        return new ReproducerFile(path, false);
    }

    void checkWritable() {
        try {
            ReproducerArchive.checkWritable(path);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    void write(Reproducer contents) {
        try {
            ReproducerArchive.write(contents, path);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    UncheckedIOException failure(Throwable cause) {
        // Subclasses give only a path as their message.
        boolean speaks = cause.getClass() == IOException.class || cause instanceof BackendFailure;
        return new UncheckedIOException(
                "Cannot save the reproducer %s: %s".formatted(path, speaks ? cause.getMessage() : cause),
                cause instanceof IOException io ? io : new IOException(cause));
    }

    @Override
    public String toString() {
        return path + (withData ? "" : " (without data)");
    }
}

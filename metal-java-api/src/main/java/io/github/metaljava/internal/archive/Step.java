package io.github.metaljava.internal.archive;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TextureShape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Commands that run without a pause, and the memory that they touch. A command buffer with events in its middle has several
 * steps. Each has its own inputs, since the host or another queue may change memory in between.
 */
public record Step(List<Buffer> buffers, List<Texture> textures, List<Command> commands, Numbering numbering) {
    public Step {
        buffers = List.copyOf(buffers);
        textures = List.copyOf(textures);
        commands = List.copyOf(commands);
    }

    /**
     * The part of a buffer that the commands touch.
     *
     * @param scalar what the program allocated it as, if that was a buffer of scalars
     */
    public record Buffer(
            long byteSize, StorageMode storage, @Nullable Scalar scalar, Data data) {}

    /** A texture. Its data are its texels, with no padding. */
    public record Texture(TextureShape shape, Data data) {
        public static long byteSize(TextureShape shape) {
            return Math.multiplyExact(
                    (long) shape.width() * shape.height(),
                    (long) shape.depth() * shape.format().byteSize());
        }
    }

    /** What memory held before the commands and after them. Either may have been left out. */
    public record Data(@Nullable Blob input, @Nullable Blob output) {}
}

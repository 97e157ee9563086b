package io.github.metaljava.internal.record;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.TexelBox;
import io.github.metaljava.internal.model.TextureHandle;
import io.github.metaljava.internal.schedule.Access;
import io.github.metaljava.internal.schedule.MemoryAccess;
import java.util.List;

/** Records copies that have passed the rules. Offsets count from the start of the allocation, not of the view. */
public record Blits(EncoderState encoder) {
    /** One copy of 4 GiB is known to leave a part of its target untouched, with no error. */
    private static final long LARGEST_PIECE = 1L << 31;

    public void copy(BufferView source, long from, BufferView target, long to, long length) {
        List<MemoryAccess> accesses =
                List.of(source.access(from, length, Access.READ), target.access(to, length, Access.WRITE));
        for (long done = 0; done < length; done += LARGEST_PIECE) {
            long piece = Math.min(LARGEST_PIECE, length - done);
            encoder.record(
                    new Command.Copy(source.range(from + done, piece), target.range(to + done, piece)), accesses);
        }
    }

    public void fill(BufferView target, long offset, long length, byte value) {
        List<MemoryAccess> accesses = List.of(target.access(offset, length, Access.WRITE));
        for (long done = 0; done < length; done += LARGEST_PIECE) {
            long piece = Math.min(LARGEST_PIECE, length - done);
            encoder.record(new Command.Fill(target.range(offset + done, piece), value), accesses);
        }
    }

    /** Accesses no bytes as far as other work is concerned, and only keeps the buffer. */
    public void synchronize(BufferView buffer) {
        encoder.record(new Command.Synchronize(buffer.allocation.backend), List.of(buffer.access(0, 0, Access.READ)));
    }

    /** Copies from a buffer to a texture, for a write, or the other way. */
    public void copyTexels(TextureHandle texture, Access access, TexelBox box, BufferView buffer, long offset) {
        boolean toTexture = access == Access.WRITE;
        long packed = box.rows() * box.rowBytes();
        List<MemoryAccess> accesses = List.of(
                texture.access(
                        toTexture
                                ? Access.writing(
                                        packed, texture.resource.whole().span())
                                : Access.READ),
                buffer.access(offset, box.span(), toTexture ? Access.READ : Access.writing(packed, box.span())));
        box.split(
                LARGEST_PIECE,
                (piece, at) -> encoder.record(
                        piece.copy(toTexture, texture.resource.backend, buffer.allocation.backend, offset + at),
                        accesses));
    }
}

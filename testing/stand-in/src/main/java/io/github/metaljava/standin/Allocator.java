package io.github.metaljava.standin;

import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TextureShape;
import io.github.metaljava.standin.Answers.Reply;
import java.util.List;

/** The functions of the {@code Host} struct that make the CPU device's resources. */
record Allocator(BackendDevice cpu, Handles handles, Answers answers) {
    private static final long SHAPE_SIZE = 7L * Long.BYTES;

    long allocate(long length) {
        return answers.to(_ -> visible(cpu.newBuffer(length, StorageMode.SHARED)));
    }

    long wrap(long pages, long length) {
        return answers.to(_ -> visible(cpu.wrap(pages, length, () -> {})));
    }

    private static Reply visible(BackendBuffer buffer) {
        return new Reply(buffer, buffer.contents().address());
    }

    long address(long buffer) {
        try {
            return handles.get(buffer, BackendBuffer.class).deviceAddress();
        } catch (RuntimeException | Error e) {
            answers.violations().add(() -> Violation.ofOwnFailure(e));
            return 0;
        }
    }

    long measure(long length, long shape) {
        return answers.to(_ -> {
            Footprint need = shape == 0 ? cpu.footprint(length, StorageMode.PRIVATE) : cpu.footprint(shapeAt(shape));
            return new Reply(need, need.byteSize(), need.alignment());
        });
    }

    long place(long heapHandle, long offset, long length, long shape) {
        return answers.to(_ -> {
            DirtyHeap heap = handles.get(heapHandle, DirtyHeap.class);
            if (shape != 0) {
                return new Reply(heap.newTexture(shapeAt(shape), offset), 0);
            }
            BackendBuffer buffer = heap.newBuffer(length, offset);
            return heap.storage() == StorageMode.SHARED ? visible(buffer) : new Reply(buffer, 0);
        });
    }

    long newHeap(long size, long isPrivate) {
        StorageMode storage = isPrivate != 0 ? StorageMode.PRIVATE : StorageMode.SHARED;
        return answers.to(_ -> new Reply(new DirtyHeap(cpu, size, storage), 0));
    }

    /** A texture gets a heap of its own, so that its first contents are not zero either. */
    long newTexture(long address) {
        return answers.to(_ -> {
            TextureShape shape = shapeAt(address);
            DirtyHeap heap = new DirtyHeap(cpu, cpu.footprint(shape).byteSize(), StorageMode.PRIVATE);
            try {
                BackendTexture texture = heap.newTexture(shape, 0);
                return new Reply(texture, List.of(texture, heap), 0);
            } catch (BackendFailure e) {
                heap.release();
                throw e;
            }
        });
    }

    long newSampler(long isLinear, long addressing, long isNormalized) {
        return answers.to(_ -> {
            SamplerState.Addressing mode = SamplerState.Addressing.valueOf(Words.textAt(addressing));
            return new Reply(cpu.newSampler(new SamplerState(isLinear != 0, mode, isNormalized != 0)), 0);
        });
    }

    /** The native library checks the usage itself. */
    private static TextureShape shapeAt(long address) {
        Fields fields = new Fields(Words.at(address, SHAPE_SIZE));
        TextureKind kind = TextureKind.valueOf(fields.nextText());
        TexelFormat.Channels channels = TexelFormat.Channels.valueOf(fields.nextText());
        TexelFormat.Encoding encoding = TexelFormat.Encoding.valueOf(fields.nextText());
        TexelFormat format = new TexelFormat(channels, fields.nextInt(), encoding);
        return new TextureShape(kind, format, fields.nextInt(), fields.nextInt(), fields.nextInt(), true, true);
    }
}

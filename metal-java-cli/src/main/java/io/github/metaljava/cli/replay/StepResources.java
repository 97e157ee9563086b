package io.github.metaljava.cli.replay;

import io.github.metaljava.AddressMode;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Sampler;
import io.github.metaljava.SamplerDescriptor;
import io.github.metaljava.Storage;
import io.github.metaljava.Texture;
import io.github.metaljava.cli.archive.MalformedReproducerException;
import io.github.metaljava.internal.archive.Blob;
import io.github.metaljava.internal.archive.Numbering;
import io.github.metaljava.internal.archive.Step;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.Command.Range;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.tools.Internals;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The buffers, textures and samplers of one step, on the device. */
final class StepResources implements AutoCloseable {
    /** Data moves in pieces of this size, so that the heap never holds a whole buffer. */
    static final int CHUNK_BYTES = 1 << 20;

    private final Device device;
    private final Internals internals;
    private final List<DeviceBuffer.OfByte> buffers = new ArrayList<>();
    private final List<Texture> textures = new ArrayList<>();
    private final Map<SamplerState, Sampler> samplers = new HashMap<>();
    private final Map<Long, DeviceBuffer> zeros = new HashMap<>();

    StepResources(Device device, Internals internals) {
        this.device = device;
        this.internals = internals;
    }

    void load(Step step, Set<String> notes) throws IOException {
        double needed =
                step.buffers().stream().mapToDouble(Step.Buffer::byteSize).sum()
                        + step.textures().stream()
                                .mapToDouble(texture -> Step.Texture.byteSize(texture.shape()))
                                .sum();
        if (needed > device.limits().workingSetBytes()) {
            throw new IOException("it needs %.0f bytes of device memory, and %s has %s"
                    .formatted(needed, device.info(), device.limits().workingSetBytes()));
        }
        for (Step.Buffer recorded : step.buffers()) {
            DeviceBuffer.OfByte buffer =
                    device.allocator(storage(recorded.storage())).newBytes(recorded.byteSize());
            buffers.add(buffer);
            read(
                    recorded.data().input(),
                    notes,
                    (chunk, at) -> buffer.slice(at, chunk.byteSize()).copyFrom(chunk));
        }
        for (Step.Texture recorded : step.textures()) {
            Texture texture = device.newTexture(internals
                    .describe(recorded.shape())
                    .orElseThrow(
                            () -> MalformedReproducerException.damaged("a texture's pixel format does not exist")));
            textures.add(texture);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment texels = arena.allocate(Step.Texture.byteSize(recorded.shape()));
                read(
                        recorded.data().input(),
                        notes,
                        (chunk, at) -> texels.asSlice(at).copyFrom(chunk));
                texture.copyFrom(texels);
            }
        }
    }

    private static Storage storage(StorageMode mode) {
        return switch (mode) {
            case SHARED -> Storage.SHARED;
            case MANAGED -> Storage.MANAGED;
            case PRIVATE -> Storage.PRIVATE;
        };
    }

    private static void read(@Nullable Blob data, Set<String> notes, ObjLongConsumer<MemorySegment> action)
            throws IOException {
        if (data == null) {
            notes.add("The data was left out of the file, so memory starts as zeros.");
        } else {
            inChunks(data, action);
        }
    }

    /** Gives each piece of some data to an action, with its offset. */
    static void inChunks(Blob data, ObjLongConsumer<MemorySegment> action) throws IOException {
        try (InputStream input = data.open()) {
            for (long at = 0; at < data.size(); at += CHUNK_BYTES) {
                action.accept(MemorySegment.ofArray(input.readNBytes(CHUNK_BYTES)), at);
            }
        }
    }

    DeviceBuffer.OfByte slice(Range range) {
        return buffers.get(Numbering.SAVED.numberOf(range.buffer())).slice(range.offset(), range.length());
    }

    Texture texture(Command.Ref texture) {
        return textures.get(Numbering.SAVED.numberOf(texture));
    }

    Sampler sampler(SamplerState state) {
        return samplers.computeIfAbsent(state, _ -> {
            SamplerDescriptor descriptor = (state.linear() ? SamplerDescriptor.linear() : SamplerDescriptor.nearest())
                    .withAddressMode(
                            switch (state.addressing()) {
                                case CLAMP_TO_EDGE -> AddressMode.CLAMP_TO_EDGE;
                                case CLAMP_TO_ZERO -> AddressMode.CLAMP_TO_ZERO;
                                case REPEAT -> AddressMode.REPEAT;
                                case MIRRORED_REPEAT -> AddressMode.MIRRORED_REPEAT;
                            });
            return device.newSampler(state.normalized() ? descriptor : descriptor.withPixelCoordinates());
        });
    }

    DeviceBuffer zeros(long byteSize) {
        return zeros.computeIfAbsent(byteSize, device::newBytes);
    }

    @Override
    public void close() {
        buffers.forEach(DeviceBuffer::close);
        zeros.values().forEach(DeviceBuffer::close);
        textures.forEach(Texture::close);
        samplers.values().forEach(Sampler::close);
    }
}

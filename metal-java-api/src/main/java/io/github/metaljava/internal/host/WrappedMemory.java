package io.github.metaljava.internal.host;

import io.github.metaljava.DeviceFeature;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.model.Allocation;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.ElementTypes;
import io.github.metaljava.internal.model.MappedFile;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.rules.MemoryRules;
import io.github.metaljava.internal.schedule.Access;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.StorageMode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Buffers over memory that Metal did not allocate: mapped files, and the user's own pages. */
public final class WrappedMemory {
    private WrappedMemory() {}

    /** Maps a part of a file, or with a length of -1 all of it. */
    public static BufferView map(OpenDevice device, Path file, long offset, long length) {
        Owner retained = device.retain();
        try (FileChannel channel = FileChannel.open(file)) {
            if (!Files.isRegularFile(file)) {
                throw new IOException("it is not a regular file");
            }
            long byteSize = length < 0 ? channel.size() : length;
            Objects.checkFromIndexSize(offset, byteSize, channel.size());
            MemoryRules.checkSize(device.context, ElementTypes.BYTE, byteSize);
            return map(device, file, channel, offset, byteSize);
        } catch (IOException | UnsupportedOperationException e) {
            throw new UncheckedIOException(
                    "Cannot map " + file + ": " + e, e instanceof IOException cause ? cause : new IOException(e));
        } finally {
            retained.release();
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // The arena closes when the device has let go of its pages.
    private static BufferView map(OpenDevice device, Path path, FileChannel channel, long offset, long byteSize)
            throws IOException {
        DeviceContext context = device.context;
        int page = context.description.capabilities().pageBytes();
        long lead = offset % page;
        long pages = Math.ceilDiv(lead + byteSize, page) * page;
        MappedFile file = MappedFile.open(path);
        Arena arena = Arena.ofShared();
        Runnable unmap = () -> {
            arena.close();
            file.release();
        };
        boolean wrapped = false;
        try {
            MemorySegment mapped = channel.map(FileChannel.MapMode.READ_ONLY, offset - lead, lead + byteSize, arena);
            BackendBuffer backend = tryWrap(context, mapped.address(), pages, unmap);
            wrapped = backend != null;
            if (backend == null) {
                return readOnlyCopy(device, mapped.asSlice(lead));
            }
            BufferView view = adopt(device, backend, lead, byteSize, true);
            view.allocation.mapping = new MappedFile.Mapping(file, offset + byteSize);
            backend.readAhead();
            return view;
        } finally {
            if (!wrapped) {
                unmap.run();
            }
        }
    }

    private static @Nullable BackendBuffer tryWrap(DeviceContext context, long address, long pages, Runnable unmap) {
        if (!context.info.supports(DeviceFeature.NO_COPY_BUFFERS) || pages > context.description.maxBufferBytes()) {
            return null;
        }
        try {
            return context.backend.wrap(address, pages, unmap);
        } catch (BackendFailure e) {
            // Virtual machines are known to fail at this, and a copy serves the user as well.
            return null;
        }
    }

    private static BufferView readOnlyCopy(OpenDevice device, MemorySegment data) {
        Placement placement = new Placement(device, StorageMode.SHARED);
        long byteSize = data.byteSize();
        BackendBuffer backend = placement.allocate(
                "buffer", byteSize, () -> device.context.backend.newBuffer(byteSize, StorageMode.SHARED));
        Allocation allocation = new Allocation(
                placement.location(), backend, StorageMode.SHARED, byteSize, true, placement.refund(byteSize));
        BufferView view = BufferView.owning(device, allocation, ElementTypes.BYTE, 0, byteSize);
        // A write would be refused, so this access only keeps the memory alive during the copy.
        HostMemory.window(view, Access.READ, 0, byteSize, _ -> allocation.contents.copyFrom(data));
        if (!allocation.coherent) {
            backend.didModify(0, byteSize);
        }
        return view;
    }

    public static BufferView wrap(OpenDevice device, MemorySegment memory) {
        DeviceContext context = device.context;
        Owner retained = device.retain();
        try {
            MemoryRules.checkWrappable(context, memory);
            long byteSize = memory.byteSize();
            // Holding the segment keeps an automatic arena alive. Any other is the user's to keep open.
            Runnable letGo = () -> Objects.requireNonNull(memory);
            return adopt(
                    device, context.backend.wrap(memory.address(), byteSize, letGo), 0, byteSize, memory.isReadOnly());
        } catch (BackendFailure e) {
            throw device.outOfMemory(
                    "%s cannot use this memory in place. %s Copy the data into a buffer."
                            .formatted(context.name(), e.getMessage()),
                    memory.byteSize());
        } finally {
            retained.release();
        }
    }

    private static BufferView adopt(
            OpenDevice device, BackendBuffer backend, long lead, long byteSize, boolean readOnly) {
        Placement placement = new Placement(device, StorageMode.SHARED);
        placement.allocate("wrapped memory", byteSize, () -> backend);
        Allocation allocation = new Allocation(
                placement.location(), backend, StorageMode.SHARED, byteSize, readOnly, placement.refund(byteSize));
        return BufferView.owning(device, allocation, ElementTypes.BYTE, lead, byteSize);
    }
}

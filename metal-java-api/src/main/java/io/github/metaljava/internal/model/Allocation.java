package io.github.metaljava.internal.model;

import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.schedule.Access;
import io.github.metaljava.internal.schedule.Resource;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.StorageMode;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The memory of one buffer. */
public final class Allocation extends Resource {
    /** Bulk copies are staged in pieces of this size, so that staging never doubles what a large resource takes. */
    public static final long LARGEST_STAGING = 64 << 20;

    /** A range that the host has direct access to. */
    public record OpenRange(long start, long end, Access access) {}

    public final BackendBuffer backend;
    public final StorageMode storage;
    public final boolean readOnly;

    /** Whether the host reads and writes the very bytes that the device does. */
    public final boolean coherent;

    /** The host's copy, which is empty for private storage. */
    public final MemorySegment contents;

    /** Whether the device's copy of a managed buffer may be newer than the host's. */
    public final AtomicBoolean hostCopyIsStale = new AtomicBoolean();

    /** The ranges of a managed buffer that the host has direct access to, so that its copy may be the newer. */
    public final List<OpenRange> openRanges = new CopyOnWriteArrayList<>();

    /** What it was made to hold, if that is a scalar. It tells a reproducer how to compare what reflection does not. */
    public volatile @Nullable Scalar scalar;

    /** The file that this maps, if it does. */
    public volatile MappedFile.@Nullable Mapping mapping;

    /** Until a view is closed, no view has to look at its ancestors. */
    volatile boolean hasClosedView;

    public Allocation(
            Location location,
            BackendBuffer backend,
            StorageMode storage,
            long byteSize,
            boolean readOnly,
            Runnable afterFree) {
        super(location, backend, byteSize, byteSize, afterFree);
        this.backend = backend;
        this.storage = storage;
        this.readOnly = readOnly;
        this.coherent = storage == StorageMode.SHARED && !backend.isAlwaysManaged();
        this.contents = storage == StorageMode.PRIVATE ? MemorySegment.NULL : backend.contents();
    }

    @Override
    public BackendBuffer backend() {
        return backend;
    }

    @Override
    public void deviceHasWritten() {
        hostCopyIsStale.set(true);
    }

    /** Blits on some GPUs move whole words, and the host reaches the last byte of other storage through them. */
    public static long paddedSize(long byteSize, StorageMode storage) {
        return storage == StorageMode.SHARED ? byteSize : Math.ceilDiv(byteSize, Integer.BYTES) * Integer.BYTES;
    }
}

package io.github.metaljava.internal.schedule;

import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendObject;
import org.jspecify.annotations.Nullable;

/** Memory that work reads and writes: a buffer's or a texture's. */
public abstract class Resource {
    public final DeviceContext context;
    public final Owner owner;
    public final @Nullable BackendHeap heap;
    public final Hazards hazards;

    /** Where this starts among the bytes that the hazards cover. It is 0 outside a placement heap. */
    public final long base;

    /** How many of those bytes it takes, which for a texture in a heap is more than its texels do. */
    public final long footprint;

    /**
     * Where a new resource lies.
     *
     * @param parent the device or the heap, which must outlive it
     * @param heap that heap, if any
     */
    public record Location(
            DeviceContext context, Owner parent, @Nullable BackendHeap heap, Hazards hazards, long base) {}

    /** Takes over a backend's object, which counts as allocated until it is freed. */
    protected Resource(Location location, BackendObject backend, long byteSize, long footprint, Runnable afterFree) {
        this.context = location.context();
        this.heap = location.heap();
        this.hazards = location.hazards();
        this.base = location.base();
        this.footprint = footprint;
        DeviceContext device = context;
        device.allocatedBytes.addAndGet(byteSize);
        this.owner = location.parent().newChild(() -> {
            backend.release();
            device.allocatedBytes.addAndGet(-byteSize);
            afterFree.run();
        });
    }

    public abstract BackendObject backend();

    /** Called when work that may have written this has ended, before anyone who waits for it goes on. */
    public void deviceHasWritten() {}

    /** Notes that the host has replaced some bytes, so that they are valid whatever has failed before. */
    public void validate(long offset, long length) {
        hazards.validate(base + offset, base + offset + length);
    }

    /** Returns whether a range of this shares a byte with a range of another, or of the same. */
    public boolean overlaps(long start, long length, Resource other, long otherStart, long otherLength) {
        return hazards == other.hazards
                && base + start < other.base + otherStart + otherLength
                && other.base + otherStart < base + start + length;
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.Footprint;
import java.util.Objects;

/**
 * A block of memory to make buffers and textures from, which is quicker than allocating each. Its resources outlive it.
 * Work on resources that overlap is ordered by the library, so none needs a fence.
 *
 * {@snippet class=snippets.Memory region=heap}
 *
 * @see Device#newHeap
 * @see Device#newPlacementHeap
 */
public final class Heap extends DeviceObject {
    final BackendHeap backend;
    final Hazards hazards = new Hazards();
    private final Storage storage;
    private final boolean placement;
    private final long byteSize;

    private Heap(Device device, BackendHeap backend, Owner owner, Storage storage, boolean placement) {
        super(device, backend, owner);
        this.backend = backend;
        this.storage = storage;
        this.placement = placement;
        this.byteSize = backend.byteSize();
    }

    static Heap create(Device device, long byteSize, Storage storage, boolean placement) {
        DeviceContext context = device.context;
        Placement where = new Placement(device, Objects.requireNonNull(storage, "storage"));
        Owner held = context.retain(context.family.root(), device);
        try {
            checkSupported(context, storage, placement);
            Placement.checkSize(context, ScalarBuffers.BYTE, byteSize);
            BackendHeap backend =
                    where.allocate("heap", byteSize, () -> context.backend.newHeap(byteSize, storage.mode, placement));
            Runnable refund = where.refund(byteSize);
            Owner owner = held.newChild(() -> {
                backend.release();
                refund.run();
            });
            return new Heap(device, backend, owner, storage, placement);
        } finally {
            held.release();
        }
    }

    static void checkSupported(DeviceContext context, Storage storage, boolean placement) {
        DeviceFeature needed = placement ? DeviceFeature.PLACEMENT_HEAPS : DeviceFeature.HEAPS;
        if (!context.info.supports(needed)) {
            throw Rule.HEAP_DESCRIPTOR_UNSUPPORTED.broken(
                    "%s lacks DeviceFeature.%s. Allocate from the device itself.".formatted(context.name(), needed));
        }
        if (storage == Storage.MANAGED
                || (storage == Storage.SHARED && !context.info.supports(DeviceFeature.SHARED_HEAPS))) {
            throw Rule.HEAP_DESCRIPTOR_UNSUPPORTED.broken(
                    "%s has no heaps of %s storage. Use Storage.PRIVATE.".formatted(context.name(), storage));
        }
    }

    /**
     * {@return the size, which may be more than was asked for}
     *
     * @metal MTLHeap size
     */
    public long byteSize() {
        return byteSize;
    }

    /**
     * {@return what makes resources wherever an automatic heap has room} If it has none, they throw
     * {@link OutOfDeviceMemoryException}. Closing a resource gives its room back.
     *
     * @metal MTLHeap newBufferWithLength:options: newTextureWithDescriptor:
     * @metal MTLHeap maxAvailableSizeWithAlignment: (for the message, when there is no room)
     * @rule heap-placement-offset-invalid use-after-close
     */
    public Allocator allocator() {
        return allocator(BackendHeap.AUTOMATIC);
    }

    /**
     * {@return what makes resources at one place of a placement heap} They may overlap others, and are not cleared.
     *
     * @param offset in bytes: a multiple of the resource's {@link HeapFootprint#alignment()}
     * @metal MTLHeap newBufferWithLength:options:offset: newTextureWithDescriptor:offset:
     * @rule {@link #allocator()} negative-size
     */
    public Allocator allocatorAt(long offset) {
        return allocator(Sizes.notNegative(offset, "The offset in a heap"));
    }

    private Allocator allocator(long offset) {
        checkUsableOn(device.context);
        if (placement == (offset == BackendHeap.AUTOMATIC)) {
            throw Rule.HEAP_PLACEMENT_OFFSET_INVALID.broken(
                    placement
                            ? this + " is a placement heap, so each resource needs an offset. Call allocatorAt."
                            : this + " places resources itself. Call allocator(), or make a placement heap.");
        }
        return new PlacedAllocator(new Placement(device, storage, this, offset));
    }

    void checkPlace(long offset, Footprint needed) {
        if (placement && (offset % needed.alignment() != 0 || needed.byteSize() > byteSize - offset)) {
            throw Rule.HEAP_PLACEMENT_OFFSET_INVALID.broken(
                    ("The resource takes %s bytes at a multiple of %s, so it cannot lie at offset %s of %s. Ask"
                                    + " Device.heapFootprint, and choose an offset that fits.")
                            .formatted(needed.byteSize(), needed.alignment(), offset, this));
        }
    }

    /** Names the heap for a failed allocation. The caller holds a use of it. */
    String describeRoom() {
        return placement ? toString() : this + ", whose largest free block has " + backend.largestFreeBytes(1) + ",";
    }

    void checkHoldsTextures() {
        if (storage != Storage.PRIVATE) {
            throw Rule.HEAP_MODE_MISMATCH.broken(
                    "Textures are private, so %s cannot hold one. Use a heap of Storage.PRIVATE.".formatted(this));
        }
    }

    @Override
    String details() {
        return " of " + byteSize + " " + storage + " bytes";
    }
}

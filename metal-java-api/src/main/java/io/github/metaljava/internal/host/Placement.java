package io.github.metaljava.internal.host;

import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.lifetime.MemoryPressure;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.model.Allocation;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.ElementTypes;
import io.github.metaljava.internal.model.HeapHandle;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.model.TextureHandle;
import io.github.metaljava.internal.model.TextureMemory;
import io.github.metaljava.internal.rules.HeapRules;
import io.github.metaljava.internal.rules.MemoryRules;
import io.github.metaljava.internal.rules.TextureRules;
import io.github.metaljava.internal.schedule.Hazards;
import io.github.metaljava.internal.schedule.Resource;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TextureShape;
import io.github.metaljava.internal.telemetry.Telemetry;
import org.jspecify.annotations.Nullable;

/**
 * Where new resources go: into the device's own memory, or into a heap.
 *
 * @param offset in a placement heap, and otherwise {@link BackendHeap#AUTOMATIC}
 */
public record Placement(
        OpenDevice device, StorageMode storage, @Nullable HeapHandle heap, long offset) {
    public Placement(OpenDevice device, StorageMode storage) {
        this(device, storage, null, BackendHeap.AUTOMATIC);
    }

    private Owner retainParent() {
        return heap == null ? device.retain() : heap.retain();
    }

    Resource.Location location() {
        return new Resource.Location(
                device.context,
                heap == null ? device.context.registry.root() : heap.owner,
                heap == null ? null : heap.backend,
                heap != null && heap.isPlacement ? heap.hazards : new Hazards(),
                Math.max(0, offset));
    }

    public HeapHandle newHeap(long byteSize, boolean isPlacement) {
        DeviceContext context = device.context;
        Owner retained = device.retain();
        try {
            HeapRules.checkSupported(context, storage, isPlacement);
            MemoryRules.checkSize(context, ElementTypes.BYTE, byteSize);
            BackendHeap backend =
                    allocate("heap", byteSize, () -> context.backend.newHeap(byteSize, storage, isPlacement));
            Runnable refund = refund(byteSize);
            Owner owner = retained.newChild(() -> {
                backend.release();
                refund.run();
            });
            return new HeapHandle(device, backend, owner, storage, isPlacement);
        } finally {
            retained.release();
        }
    }

    /** Allocates memory, and returns the view that owns it. */
    public BufferView newBuffer(Layout element, long count) {
        DeviceContext context = device.context;
        Owner retained = retainParent();
        try {
            long byteSize = MemoryRules.checkSize(context, element, count);
            long padded = Allocation.paddedSize(byteSize, storage);
            if (heap != null) {
                HeapRules.checkPlace(heap, offset, context.backend.footprint(padded, storage));
            }
            BackendBuffer backend = allocate(
                    "buffer",
                    byteSize,
                    () -> heap == null
                            ? context.backend.newBuffer(padded, storage)
                            : heap.backend.newBuffer(padded, offset));
            Allocation allocation = new Allocation(location(), backend, storage, byteSize, false, refund(byteSize));
            BufferView view = BufferView.owning(device, allocation, element, 0, count);
            if (heap == null ? !backend.startsZeroed() : offset == BackendHeap.AUTOMATIC) {
                zero(view, padded);
            }
            return view;
        } finally {
            retained.release();
        }
    }

    /** A heap hands out memory as its last user left it, and private storage may too. */
    private static void zero(BufferView view, long padded) {
        try {
            if (view.allocation.storage == StorageMode.SHARED) {
                view.allocation.contents.fill((byte) 0);
            } else {
                Transfers.run(view.device, blits -> blits.fill(view, 0, padded, (byte) 0));
            }
        } catch (RuntimeException e) {
            view.close();
            throw e;
        }
    }

    public TextureHandle newTexture(TextureDescriptor descriptor, TextureShape wanted) {
        DeviceContext context = device.context;
        Owner retained = retainParent();
        try {
            TextureShape shape = TextureRules.shapeOn(context, descriptor, wanted);
            long byteSize = descriptor.byteSize();
            long footprint = byteSize;
            if (heap != null) {
                HeapRules.checkHoldsTextures(heap);
                Footprint needed = context.backend.footprint(shape);
                HeapRules.checkPlace(heap, offset, needed);
                footprint = needed.byteSize();
            }
            Placement inPrivateStorage = new Placement(device, StorageMode.PRIVATE, heap, offset);
            BackendTexture backend = inPrivateStorage.allocate(
                    "texture",
                    byteSize,
                    () -> heap == null ? context.backend.newTexture(shape) : heap.backend.newTexture(shape, offset));
            TextureMemory memory =
                    new TextureMemory(location(), backend, wanted, byteSize, footprint, refund(byteSize));
            return new TextureHandle(device, descriptor, shape, memory);
        } finally {
            retained.release();
        }
    }

    /** Returns what gives back the pressure that {@link #allocate} charged. It must not refer to the device. */
    Runnable refund(long byteSize) {
        MemoryPressure pressure = device.context.pressure;
        return heap == null ? () -> pressure.refund(byteSize) : () -> {};
    }

    /** Allocates, and tries once more after freeing what was forgotten. */
    <T> T allocate(String kind, long byteSize, DeviceContext.Creation<T> creation) {
        DeviceContext context = device.context;
        if (heap == null) {
            context.pressure.charge(byteSize);
        }
        T made;
        try {
            made = creation.create();
        } catch (BackendFailure first) {
            context.pressure.collect();
            made = retry(byteSize, creation);
        }
        Telemetry.allocated(context.info.id(), kind, storage.toString(), byteSize);
        return made;
    }

    private <T> T retry(long byteSize, DeviceContext.Creation<T> creation) {
        try {
            return creation.create();
        } catch (BackendFailure e) {
            refund(byteSize).run();
            long allocated = device.context.allocatedBytes.get();
            throw Bridge.ROOT.outOfMemory(
                    ("%s has no room for %s more bytes; this handle's buffers hold %s. %s Close the buffers that are no"
                                    + " longer needed.")
                            .formatted(describeRoom(), byteSize, allocated, e.getMessage()),
                    byteSize,
                    allocated);
        }
    }

    private String describeRoom() {
        if (heap == null) {
            return device.context.name();
        }
        return heap.isPlacement
                ? heap.toString()
                : heap + ", whose largest free block has " + heap.backend.largestFreeBytes(1) + ",";
    }
}

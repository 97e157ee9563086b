package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_heapBufferSizeAndAlignWithLength_options_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_heapTextureSizeAndAlignWithDescriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newHeapWithDescriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeapDescriptor_setResourceOptions_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeapDescriptor_setSize_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeapDescriptor_setType_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeapTypeAutomatic;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeapTypePlacement;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeap_maxAvailableSizeWithAlignment_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeap_newBufferWithLength_options_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeap_newBufferWithLength_options_offset_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeap_newTextureWithDescriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeap_newTextureWithDescriptor_offset_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeap_setLabel_;
import static io.github.metaljava.apple.bindings.Bindings.MTLHeap_size;
import static io.github.metaljava.apple.bindings.Bindings.MTLResource_makeAliasable;

import io.github.metaljava.apple.bindings.MTLSizeAndAlign;
import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TextureShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** An {@code MTLHeap}. */
final class AppleHeap implements BackendHeap {
    private final Owned heap;
    private final StorageMode storage;
    private final long byteSize;
    private final Disposal disposal;

    private AppleHeap(Owned heap, StorageMode storage, Disposal disposal) {
        this.heap = heap;
        this.storage = storage;
        this.disposal = disposal;
        byteSize = MTLHeap_size(heap.id());
    }

    static AppleHeap create(Owned device, long byteSize, StorageMode storage, boolean placement) throws BackendFailure {
        try (Owned descriptor = Owned.newInstance("MTLHeapDescriptor")) {
            if (descriptor == null) {
                throw new BackendFailure("Metal could not make a heap descriptor.");
            }
            MTLHeapDescriptor_setType_(descriptor.id(), placement ? MTLHeapTypePlacement() : MTLHeapTypeAutomatic());
            MTLHeapDescriptor_setResourceOptions_(descriptor.id(), ResourceOptions.of(storage));
            MTLHeapDescriptor_setSize_(descriptor.id(), byteSize);
            Owned heap = Owned.adopt(MTLDevice_newHeapWithDescriptor_(device.id(), descriptor.id()));
            if (heap == null) {
                throw new BackendFailure("Metal has no memory for a heap of " + byteSize + " bytes.");
            }
            return new AppleHeap(heap, storage, placement ? Owned::close : AppleHeap::giveBack);
        }
    }

    static Footprint footprint(Owned device, long bufferBytes, StorageMode storage) {
        try (Arena arena = Arena.ofConfined()) {
            return read(MTLDevice_heapBufferSizeAndAlignWithLength_options_(
                    arena, device.id(), bufferBytes, ResourceOptions.of(storage)));
        }
    }

    static Footprint footprint(Owned device, TextureShape shape) {
        try (Arena arena = Arena.ofConfined();
                Owned descriptor = TextureDescriptors.create(shape)) {
            return read(MTLDevice_heapTextureSizeAndAlignWithDescriptor_(arena, device.id(), descriptor.id()));
        } catch (BackendFailure e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    @Override
    public long byteSize() {
        return byteSize;
    }

    @Override
    public long largestFreeBytes(long alignment) {
        return AutoreleasePool.call(() -> MTLHeap_maxAvailableSizeWithAlignment_(heap.id(), alignment));
    }

    @Override
    public BackendBuffer newBuffer(long bufferBytes, long offset) throws BackendFailure {
        // A buffer that finds no room is nil, but Metal's validation aborts on one that is larger than the whole heap.
        if (bufferBytes > byteSize) {
            throw noRoomFor("a buffer of " + bufferBytes + " bytes");
        }
        return AutoreleasePool.call(() -> {
            long options = ResourceOptions.of(storage);
            Owned made = offset == AUTOMATIC
                    ? Owned.adopt(MTLHeap_newBufferWithLength_options_(heap.id(), bufferBytes, options))
                    : Owned.adopt(MTLHeap_newBufferWithLength_options_offset_(heap.id(), bufferBytes, options, offset));
            AppleBuffer buffer = AppleBuffer.verified(made, bufferBytes, storage, disposal);
            if (buffer == null) {
                throw noRoomFor("a buffer of " + bufferBytes + " bytes");
            }
            return buffer;
        });
    }

    @Override
    public BackendTexture newTexture(TextureShape shape, long offset) throws BackendFailure {
        return AutoreleasePool.call(() -> {
            try (Owned descriptor = TextureDescriptors.create(shape)) {
                Owned texture = offset == AUTOMATIC
                        ? Owned.adopt(MTLHeap_newTextureWithDescriptor_(heap.id(), descriptor.id()))
                        : Owned.adopt(MTLHeap_newTextureWithDescriptor_offset_(heap.id(), descriptor.id(), offset));
                if (texture == null) {
                    throw noRoomFor(AppleTexture.describe(shape));
                }
                return new AppleTexture(texture, shape, disposal);
            }
        });
    }

    @Override
    public void setLabel(String label) {
        AutoreleasePool.run(() -> MTLHeap_setLabel_(heap.id(), Foundation.toNsString(label)));
    }

    @Override
    public long nativeHandle() {
        return heap.id().address();
    }

    @Override
    public void release() {
        heap.close();
    }

    private BackendFailure noRoomFor(String resource) {
        return new BackendFailure("The heap of " + byteSize + " bytes has no room for " + resource + ".");
    }

    /** Frees the room at once. A finished command buffer may hold the resource, and so its room, a moment longer. */
    private static void giveBack(Owned resource) {
        AutoreleasePool.run(() -> {
            MTLResource_makeAliasable(resource.id());
            resource.close();
        });
    }

    private static Footprint read(MemorySegment sizeAndAlign) {
        return new Footprint(MTLSizeAndAlign.size(sizeAndAlign), MTLSizeAndAlign.align(sizeAndAlign));
    }
}

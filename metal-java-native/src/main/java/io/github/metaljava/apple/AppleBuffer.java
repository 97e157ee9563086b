package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLBuffer_contents;
import static io.github.metaljava.apple.bindings.Bindings.MTLBuffer_didModifyRange_;
import static io.github.metaljava.apple.bindings.Bindings.MTLBuffer_gpuAddress;
import static io.github.metaljava.apple.bindings.Bindings.MTLBuffer_length;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newBufferWithBytesNoCopy_length_options_deallocator_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newBufferWithLength_options_;
import static io.github.metaljava.apple.bindings.Bindings.MTLResource_setLabel_;
import static io.github.metaljava.apple.bindings.Bindings.madvise;

import io.github.metaljava.apple.bindings.NSRange;
import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.StorageMode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** An {@code MTLBuffer}. */
final class AppleBuffer implements BackendBuffer {
    /** {@code MADV_WILLNEED}. */
    private static final int WILL_NEED = 3;

    /** The address of the object, not of its contents. */
    final long idAddress;

    private final Owned buffer;
    private final long byteSize;
    private final MemorySegment contents;
    private final Disposal disposal;

    /** Zero until it is first asked for: not every GPU has addresses. */
    private volatile long deviceAddress;

    private AppleBuffer(Owned buffer, long byteSize, MemorySegment contents, Disposal disposal) {
        this.idAddress = buffer.id().address();
        this.buffer = buffer;
        this.byteSize = byteSize;
        this.contents = contents;
        this.disposal = disposal;
    }

    static AppleBuffer allocate(Owned device, long byteSize, StorageMode storage) throws BackendFailure {
        Owned made =
                Owned.adopt(MTLDevice_newBufferWithLength_options_(device.id(), byteSize, ResourceOptions.of(storage)));
        AppleBuffer buffer = verified(made, byteSize, storage, Owned::close);
        if (buffer == null) {
            throw new BackendFailure("Metal has no memory for a buffer of " + byteSize + " bytes.");
        }
        return buffer;
    }

    /** Metal would report the end of its use to a block. There is none, so the release watches for it instead. */
    static AppleBuffer wrap(Owned device, long address, long byteSize, Runnable afterLastUse) throws BackendFailure {
        Owned made = Owned.adopt(MTLDevice_newBufferWithBytesNoCopy_length_options_deallocator_(
                device.id(),
                MemorySegment.ofAddress(address),
                byteSize,
                ResourceOptions.of(StorageMode.SHARED),
                MemorySegment.NULL));
        AppleBuffer buffer = verified(made, byteSize, StorageMode.SHARED, wrapper -> wrapper.closeLast(afterLastUse));
        if (buffer == null) {
            throw new BackendFailure("Metal could not make a buffer over " + byteSize + " bytes of existing memory.");
        }
        return buffer;
    }

    /**
     * Takes over a new buffer. Returns null for nil, and for one with no memory behind it, which virtual GPUs have
     * returned (actions/runner-images, issue 10663).
     */
    static @Nullable AppleBuffer verified(
            @Nullable Owned buffer, long byteSize, StorageMode storage, Disposal disposal) {
        if (buffer == null) {
            return null;
        }
        if (MTLBuffer_length(buffer.id()) >= byteSize) {
            // Metal's validation aborts when a private buffer is asked for its contents.
            if (storage == StorageMode.PRIVATE) {
                return new AppleBuffer(buffer, byteSize, MemorySegment.NULL, disposal);
            }
            MemorySegment contents = MTLBuffer_contents(buffer.id());
            if (!Foundation.isNil(contents)) {
                return new AppleBuffer(buffer, byteSize, contents.asSlice(0, byteSize), disposal);
            }
        }
        buffer.close();
        return null;
    }

    MemorySegment id() {
        return buffer.id();
    }

    long byteSize() {
        return byteSize;
    }

    @Override
    public MemorySegment contents() {
        return contents;
    }

    @Override
    @SuppressWarnings("restricted") // The range keeps its size, and gets a shorter life.
    public MemorySegment lend(long offset, long length, Arena arena, Runnable afterClose) {
        return contents.asSlice(offset, length).reinterpret(arena, _ -> afterClose.run());
    }

    /** Metal clears what the host can see. Of private storage, nothing of the kind is known. */
    @Override
    public boolean startsZeroed() {
        return !Foundation.isNil(contents);
    }

    /** Page faults bring a file in more than ten times as slowly (pytorch/executorch, pull request 18236). */
    @Override
    public void readAhead() {
        madvise(contents, byteSize, WILL_NEED);
    }

    @Override
    public void didModify(long offset, long length) {
        AutoreleasePool.run(() -> {
            try (Arena arena = Arena.ofConfined()) {
                MTLBuffer_didModifyRange_(id(), Structs.range(NSRange.allocate(arena), offset, length));
            }
        });
    }

    @Override
    public long deviceAddress() {
        long address = deviceAddress;
        if (address == 0) {
            address = AutoreleasePool.call(() -> MTLBuffer_gpuAddress(id()));
            deviceAddress = address;
        }
        return address;
    }

    @Override
    public void setLabel(String label) {
        AutoreleasePool.run(() -> MTLResource_setLabel_(buffer.id(), Foundation.toNsString(label)));
    }

    @Override
    public long nativeHandle() {
        return buffer.id().address();
    }

    @Override
    public void release() {
        disposal.release(buffer);
    }
}

package io.github.metaljava.portable.cuda;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.portable.cpu.Allocation;
import io.github.metaljava.portable.cuda.bindings.Bindings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Memory on the GPU. Unless it is private the host has a copy, which the core keeps in step whatever the storage. */
final class CudaBuffer implements BackendBuffer {
    static final long ALIGNMENT = 256;

    private final long address;
    private final long byteSize;
    private final MemorySegment hostCopy;
    private final Uploads uploads;
    private final Runnable giveBack;

    private CudaBuffer(long address, long byteSize, MemorySegment hostCopy, Uploads uploads, Runnable giveBack) {
        this.address = address;
        this.byteSize = byteSize;
        this.hostCopy = hostCopy;
        this.uploads = uploads;
        this.giveBack = giveBack;
    }

    static CudaBuffer zeroed(CudaContext context, Uploads uploads, long byteSize, StorageMode storage)
            throws BackendFailure {
        long address = context.call(() -> Driver.ask("cuMemAlloc", out -> Bindings.cuMemAlloc_v2(out, byteSize)));
        Runnable free = () -> context.release("cuMemFree", () -> Bindings.cuMemFree_v2(address));
        try {
            context.perform(stream ->
                    Driver.check("cuMemsetD8Async", Bindings.cuMemsetD8Async(address, (byte) 0, byteSize, stream)));
            if (storage == StorageMode.PRIVATE) {
                return new CudaBuffer(address, byteSize, MemorySegment.NULL, uploads, free);
            }
            Allocation host = Allocation.zeroed(byteSize);
            return new CudaBuffer(address, byteSize, host.contents(), uploads, () -> {
                free.run();
                host.release();
            });
        } catch (BackendFailure e) {
            free.run();
            throw e;
        }
    }

    /** Returns a private buffer that is a part of this one. */
    CudaBuffer part(long offset, long length, Runnable afterRelease) throws BackendFailure {
        return new CudaBuffer(
                address(new Command.Range(this, offset, length)), length, MemorySegment.NULL, uploads, afterRelease);
    }

    long byteSize() {
        return byteSize;
    }

    /** Returns where a range starts on the GPU. Nothing there would notice if it lay in another buffer. */
    static long address(Command.Range range) throws BackendFailure {
        CudaBuffer buffer = (CudaBuffer) range.buffer();
        if (range.offset() < 0 || range.length() < 0 || range.length() > buffer.byteSize - range.offset()) {
            throw new BackendFailure("The %s bytes from offset %s lie outside a buffer of %s bytes."
                    .formatted(range.length(), range.offset(), buffer.byteSize));
        }
        return buffer.address + range.offset();
    }

    void upload(long offset, long length, long stream) throws BackendFailure {
        Driver.check(
                "cuMemcpyHtoDAsync",
                Bindings.cuMemcpyHtoDAsync_v2(address + offset, hostCopy.asSlice(offset, length), length, stream));
    }

    void download(long stream) throws BackendFailure {
        Driver.check(
                "cuMemcpyDtoHAsync", Bindings.cuMemcpyDtoHAsync_v2(hostCopy, address, hostCopy.byteSize(), stream));
    }

    @Override
    public MemorySegment contents() {
        return hostCopy;
    }

    @Override
    public boolean isAlwaysManaged() {
        return true;
    }

    @Override
    public MemorySegment lend(long offset, long length, Arena arena, Runnable afterClose) {
        return hostCopy.asSlice(offset, length).reinterpret(arena, _ -> afterClose.run());
    }

    @Override
    public void didModify(long offset, long length) {
        uploads.add(this, offset, length);
    }

    @Override
    public long deviceAddress() {
        return address;
    }

    @Override
    public void release() {
        uploads.forget(this);
        giveBack.run();
    }
}

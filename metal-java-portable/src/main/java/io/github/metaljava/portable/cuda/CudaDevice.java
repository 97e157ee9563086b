package io.github.metaljava.portable.cuda;

import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendFence;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.portable.aot.AotLoader;
import io.github.metaljava.portable.aot.AotWriter;
import io.github.metaljava.portable.aot.LibrarySource;
import io.github.metaljava.portable.matrix.Multiplier;
import org.jspecify.annotations.Nullable;

/** One handle on a GPU. */
final class CudaDevice implements BackendDevice {
    private final CudaContext context;
    private final AotLoader loader = AotLoader.ofApplication();
    private final Uploads uploads;
    private final @Nullable AotWriter aotWriter;
    private final Multiplier multiplier = Multiplier.forGpu(this::compile);

    CudaDevice(CudaContext context) throws BackendFailure {
        this.aotWriter = AotWriter.configured().orElse(null);
        this.context = context;
        this.uploads = new Uploads(context);
    }

    @Override
    public DeviceDescription description() {
        return context.description();
    }

    @Override
    public BackendLibrary compile(CompileRequest request) throws CompileFailure {
        return library(LibrarySource.of(request));
    }

    @Override
    public BackendLibrary load(byte[] metallib, CompileRequest.Checks checks) throws CompileFailure {
        return library(LibrarySource.of(metallib));
    }

    private BackendLibrary library(LibrarySource source) throws CompileFailure {
        BackendLibrary library = new CudaLibrary(context, loader.find(source));
        return aotWriter == null ? library : aotWriter.watch(source, library);
    }

    @Override
    public BackendBuffer newBuffer(long byteSize, StorageMode storage) throws BackendFailure {
        return CudaBuffer.zeroed(context, uploads, byteSize, storage);
    }

    @Override
    public BackendHeap newHeap(long byteSize, StorageMode storage, boolean placement) throws BackendFailure {
        if (storage != StorageMode.PRIVATE) {
            throw new BackendFailure("The cuda device has only heaps of private storage.");
        }
        return new CudaHeap(
                CudaBuffer.zeroed(context, uploads, CudaHeap.footprint(byteSize).byteSize(), storage));
    }

    @Override
    public Footprint footprint(long bufferBytes, StorageMode storage) {
        return CudaHeap.footprint(bufferBytes);
    }

    /** A stream finishes each command before it starts the next, so a fence has no state. */
    @Override
    public BackendFence newFence() {
        return () -> {};
    }

    private BackendSubmission submission(Execution.Script script) {
        return () -> Execution.run(script, context, uploads, multiplier);
    }

    /** The core finishes a queue's submissions in order, so each can run on the thread that finishes it. */
    @Override
    public BackendQueue newQueue() {
        return new BackendQueue() {
            @Override
            public BackendSubmission submit(CommandStream commands) {
                return submission(execution -> execution.run(commands));
            }

            @Override
            public Repeatable prepare(CommandStream commands) {
                return commands.size() > Replay.MAX_COMMANDS
                        ? BackendQueue.super.prepare(commands)
                        : new Replay(commands.stream().toList(), context, CudaDevice.this::submission);
            }

            @Override
            public void release() {
                // Streams belong to the context.
            }
        };
    }

    @Override
    public void release() {
        multiplier.release();
    }
}

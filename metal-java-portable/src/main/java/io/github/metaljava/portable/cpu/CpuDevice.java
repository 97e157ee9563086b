package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendFence;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSampler;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TextureShape;
import io.github.metaljava.portable.air.AirLibrary;
import io.github.metaljava.portable.aot.AotWriter;
import io.github.metaljava.portable.aot.LibrarySource;
import io.github.metaljava.portable.kernel.KernelSource;
import io.github.metaljava.portable.matrix.Multiplier;
import io.github.metaljava.portable.toolchain.Toolchain;
import org.jspecify.annotations.Nullable;

/** One handle on the processor. */
final class CpuDevice implements BackendDevice {
    private final DeviceDescription description;
    private final KernelCompiler compiler;
    private final WorkerPool workers = new WorkerPool(Runtime.getRuntime().availableProcessors());
    private final Multiplier multiplier;
    private final @Nullable AotWriter aotWriter;

    CpuDevice(DeviceDescription description, KernelCompiler compiler) throws BackendFailure {
        this.aotWriter = AotWriter.configured().orElse(null);
        this.description = description;
        this.compiler = compiler;
        this.multiplier = new Multiplier(this::translate);
    }

    @Override
    public DeviceDescription description() {
        return description;
    }

    @Override
    public BackendLibrary compile(CompileRequest request) throws CompileFailure {
        BackendLibrary library = translate(request);
        return aotWriter == null ? library : aotWriter.watch(LibrarySource.of(request), library);
    }

    private BackendLibrary translate(CompileRequest request) throws CompileFailure {
        return new CpuLibrary(KernelSource.of(compiler.compile(request)), compiler, request.checks());
    }

    @Override
    public BackendLibrary load(byte[] metallib, Checks checks) throws CompileFailure {
        try {
            BackendLibrary library =
                    new CpuLibrary(AirLibrary.load(metallib, Toolchain.ofUser(), compiler::compile), compiler, checks);
            return aotWriter == null ? library : aotWriter.watch(LibrarySource.of(metallib), library);
        } catch (BackendFailure e) {
            throw new CompileFailure(CompileFailure.Culprit.COMPILER, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public BackendBuffer newBuffer(long byteSize, StorageMode storage) throws BackendFailure {
        return CpuBuffer.zeroed(byteSize);
    }

    @Override
    public BackendBuffer wrap(long address, long byteSize, Runnable afterLastUse) throws BackendFailure {
        return CpuBuffer.wrap(address, byteSize, afterLastUse);
    }

    @Override
    public BackendHeap newHeap(long byteSize, StorageMode storage, boolean placement) throws BackendFailure {
        return new CpuHeap(byteSize, placement);
    }

    @Override
    public Footprint footprint(long bufferBytes, StorageMode storage) {
        return CpuHeap.footprint(bufferBytes);
    }

    @Override
    public BackendFence newFence() {
        return new CpuFence();
    }

    @Override
    public BackendQueue newQueue() {
        return new CpuQueue(workers, multiplier);
    }

    @Override
    public Footprint footprint(TextureShape shape) {
        return CpuTexture.footprint(shape);
    }

    @Override
    public BackendTexture newTexture(TextureShape shape) throws BackendFailure {
        return CpuTexture.allocate(shape);
    }

    @Override
    public BackendSampler newSampler(SamplerState state) {
        return new CpuSampler(state);
    }

    @Override
    public void closing() {
        workers.watchdog().deviceClosed();
    }

    @Override
    public void release() {
        multiplier.release();
        workers.dismiss();
    }
}

package io.github.metaljava.apple;

import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendFence;
import io.github.metaljava.internal.spi.BackendGraph;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSampler;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.CaptureState;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TextureShape;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An {@code MTLDevice}. */
final class AppleDevice implements BackendDevice {
    private final Owned device;
    private final DeviceDescription description;
    private final MacOs macOs;
    private final AppleCompiler compiler;

    AppleDevice(Owned device, DeviceDescription description, MacOs macOs) {
        this.device = device;
        this.description = description;
        this.macOs = macOs;
        this.compiler = new AppleCompiler(device, macOs, new ShaderValidation(macOs), new KernelLogging(macOs));
    }

    @Override
    public DeviceDescription description() {
        return description;
    }

    @Override
    public Optional<String> systemBuild() {
        return Optional.of(AutoreleasePool.call(MacOs::build));
    }

    @Override
    public BackendLibrary compile(CompileRequest request) throws CompileFailure {
        return AppleLibrary.compile(compiler, request);
    }

    @Override
    public BackendLibrary load(byte[] metallib, CompileRequest.Checks checks) throws CompileFailure {
        return AutoreleasePool.call(() -> AppleLibrary.load(compiler, metallib));
    }

    @Override
    public BackendGraph loadGraph(Path folder) throws CompileFailure {
        return AutoreleasePool.call(() -> AppleGraph.load(device, folder, macOs));
    }

    @Override
    public CaptureState captureState() {
        return AutoreleasePool.call(AppleCapture::state);
    }

    @Override
    public BackendObject startCapture(Path trace) throws BackendFailure {
        return AutoreleasePool.call(() -> AppleCapture.start(device, trace));
    }

    @Override
    public BackendBuffer newBuffer(long byteSize, StorageMode storage) throws BackendFailure {
        return AutoreleasePool.call(() -> AppleBuffer.allocate(device, byteSize, storage));
    }

    @Override
    public BackendBuffer wrap(long address, long byteSize, Runnable afterLastUse) throws BackendFailure {
        return AutoreleasePool.call(() -> AppleBuffer.wrap(device, address, byteSize, afterLastUse));
    }

    @Override
    public BackendHeap newHeap(long byteSize, StorageMode storage, boolean placement) throws BackendFailure {
        // An Intel GPU has unified memory too, and yet Metal aborts there on a heap that is not private.
        if (storage != StorageMode.PRIVATE && !DeviceCapabilities.isApple(description.families())) {
            throw new BackendFailure(
                    "Only Apple GPUs have heaps of shared storage. Use private storage on " + description.name() + ".");
        }
        return AutoreleasePool.call(() -> AppleHeap.create(device, byteSize, storage, placement));
    }

    @Override
    public Footprint footprint(long bufferBytes, StorageMode storage) {
        return AutoreleasePool.call(() -> AppleHeap.footprint(device, bufferBytes, storage));
    }

    @Override
    public Footprint footprint(TextureShape shape) {
        return AutoreleasePool.call(() -> AppleHeap.footprint(device, shape));
    }

    @Override
    public BackendTexture newTexture(TextureShape shape) throws BackendFailure {
        return AutoreleasePool.call(() -> AppleTexture.allocate(device, shape));
    }

    @Override
    public BackendSampler newSampler(SamplerState state) throws BackendFailure {
        return AutoreleasePool.call(() -> AppleSampler.create(device, state));
    }

    @Override
    public BackendFence newFence() throws BackendFailure {
        return AutoreleasePool.call(() -> AppleFence.create(device));
    }

    @Override
    public BackendObject keepResident(List<BackendObject> allocations) throws BackendFailure {
        return AutoreleasePool.call(() -> AppleResidencySet.create(device, allocations, macOs));
    }

    @Override
    public BackendQueue newQueue() throws BackendFailure {
        // On AMD GPUs a barrier does not order the dispatches of a concurrent encoder (ggml-org/llama.cpp, 19563).
        boolean overlapsDispatches = description.isRealAppleGpu();
        return AutoreleasePool.call(() -> AppleQueue.create(device, overlapsDispatches));
    }

    @Override
    public long nativeHandle() {
        return device.id().address();
    }

    @Override
    public void release() {
        device.close();
    }
}

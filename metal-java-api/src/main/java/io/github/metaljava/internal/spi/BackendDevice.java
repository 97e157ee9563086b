package io.github.metaljava.internal.spi;

import io.github.metaljava.internal.command.SamplerState;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** An open device. What its {@link Capabilities} do not promise is never asked for, and is refused by default. */
public interface BackendDevice extends BackendObject {
    DeviceDescription description();

    /**
     * Names the build of the system software that compiles inside this process, and so can end it. What has passed in a
     * helper process is remembered under that name. A device that has no such software is never tried in a helper.
     */
    default Optional<String> systemBuild() {
        return Optional.empty();
    }

    /** Runs on a thread of its own, which is interrupted at the time limit. So do loading and building a pipeline. */
    BackendLibrary compile(CompileRequest request) throws CompileFailure;

    /**
     * Allocates memory that is aligned to at least 256 bytes.
     *
     * @param byteSize from 1 to the device's limit
     * @throws BackendFailure if there is not enough memory
     */
    BackendBuffer newBuffer(long byteSize, StorageMode storage) throws BackendFailure;

    BackendQueue newQueue() throws BackendFailure;

    /** Loads a {@code .metallib} whose container the core has checked. */
    default BackendLibrary load(byte[] metallib, CompileRequest.Checks checks) throws CompileFailure {
        throw new CompileFailure(CompileFailure.Culprit.SOURCE, "This device cannot load a .metallib.");
    }

    /**
     * Makes a shared buffer over memory that exists, with no copy.
     *
     * @param address the start of whole pages, which may be mapped read-only
     * @param afterLastUse run once after the release, when the device has really let go; not run if this call fails
     */
    default BackendBuffer wrap(long address, long byteSize, Runnable afterLastUse) throws BackendFailure {
        throw lacks("buffers without a copy");
    }

    /** Makes a heap of shared or private storage, which places resources itself unless told that the user will. */
    default BackendHeap newHeap(long byteSize, StorageMode storage, boolean placement) throws BackendFailure {
        throw lacks("heaps");
    }

    default Footprint footprint(long bufferBytes, StorageMode storage) {
        throw new UnsupportedOperationException("This device has no such heaps.");
    }

    default Footprint footprint(TextureShape shape) {
        throw new UnsupportedOperationException("This device has no such heaps.");
    }

    /** Makes a texture whose first contents are undefined. */
    default BackendTexture newTexture(TextureShape shape) throws BackendFailure {
        throw lacks("textures");
    }

    default BackendSampler newSampler(SamplerState state) throws BackendFailure {
        throw lacks("samplers");
    }

    default BackendFence newFence() throws BackendFailure {
        throw lacks("fences");
    }

    /**
     * Keeps memory resident until the result is released.
     *
     * @param allocations distinct heaps, and buffers that lie in none, at least one in all. They outlive the result
     */
    default BackendObject keepResident(List<BackendObject> allocations) throws BackendFailure {
        throw lacks("residency sets");
    }

    /**
     * Tells the device, without waiting, that the user has closed it. The release follows once its work has ended, so a
     * device with no watchdog of the system's must see to it that the work does end. It may be called again, even
     * after the release.
     */
    default void closing() {}

    /** Loads an MPSGraph package whose structure the core has checked, from an absolute path. */
    default BackendGraph loadGraph(Path folder) throws CompileFailure {
        throw new CompileFailure(CompileFailure.Culprit.SOURCE, "This device cannot run an MPSGraph package.");
    }

    default CaptureState captureState() {
        return CaptureState.DISABLED;
    }

    /**
     * Starts a GPU capture, which releasing the result ends.
     *
     * @param trace an absolute path that does not exist yet
     */
    default BackendObject startCapture(Path trace) throws BackendFailure {
        throw lacks("GPU captures");
    }

    private static BackendFailure lacks(String feature) {
        return new BackendFailure("This device has no " + feature + ".");
    }
}

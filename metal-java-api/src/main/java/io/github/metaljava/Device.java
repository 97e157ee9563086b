package io.github.metaljava;

import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.compile.Compilation;
import io.github.metaljava.internal.compile.FailedCompile;
import io.github.metaljava.internal.compile.GraphLoading;
import io.github.metaljava.internal.compile.Precompiled;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.Sizes;
import io.github.metaljava.internal.host.Placement;
import io.github.metaljava.internal.host.ResidencyHandle;
import io.github.metaljava.internal.host.WrappedMemory;
import io.github.metaljava.internal.model.Allocation;
import io.github.metaljava.internal.model.ElementTypes;
import io.github.metaljava.internal.model.EventHandle;
import io.github.metaljava.internal.model.Handle;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.model.SamplerHandle;
import io.github.metaljava.internal.rules.HeapRules;
import io.github.metaljava.internal.rules.MemoryRules;
import io.github.metaljava.internal.rules.TextureRules;
import io.github.metaljava.internal.schedule.Timeline;
import io.github.metaljava.internal.source.SourceFile;
import io.github.metaljava.internal.spi.Footprint;
import io.github.metaljava.internal.spi.TensorShape;
import io.github.metaljava.internal.spi.TextureShape;
import java.io.ByteArrayInputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;

/**
 * An open handle on a GPU, or on the CPU in its place. Any number of threads may share it.
 *
 * <p>It compiles kernels, allocates as an {@link Allocator}, and makes queues and batches. What one handle makes works
 * only with that handle, and is closed with it.
 *
 * @see Metal#defaultDevice
 */
public final class Device extends Allocator implements AutoCloseable {
    final OpenDevice device;
    final DeviceContext context;

    Device(OpenDevice device) {
        this.device = device;
        this.context = device.context;
    }

    @Override
    Placement placement() {
        return placement(Storage.SHARED);
    }

    private Placement placement(Storage storage) {
        return new Placement(device, Objects.requireNonNull(storage, "storage").mode);
    }

    /** {@return what this device is} */
    public DeviceInfo info() {
        return context.info;
    }

    /** {@return the sizes that it allows} */
    public DeviceLimits limits() {
        return context.limits;
    }

    /** {@return the size of this handle's buffers and textures that have not been freed yet, by the library's own count} */
    public long allocatedBytes() {
        return context.allocatedBytes.get();
    }

    /**
     * Compiles MSL with the default options.
     *
     * @param source the text, which may include headers from the class path
     * @return its kernels
     * @throws CompileException if it does not compile
     * @metal MTLDevice newLibraryWithSource:options:error:
     * @metal MTLCompileOptions setEnableLogging: (for source that uses {@code os_log})
     * @metal {@link CompileOptions#withLanguageVersion}
     * @metal {@link CompileOptions#withMathMode}
     * @rule source-too-large compile-option-invalid use-after-close
     */
    public Library compile(String source) {
        return compile(source, CompileOptions.defaults());
    }

    /**
     * Compiles MSL.
     *
     * @param source the text, which may include headers from the options' folders and from the class path
     * @param options the language version, math mode, macros and include folders
     * @return its kernels
     * @throws CompileException if it does not compile
     * @metal {@link #compile(String)}
     * @rule {@link #compile(String)} language-version-too-new helper-unavailable
     */
    public Library compile(String source, CompileOptions options) {
        return compile(new SourceFile.Text(Objects.requireNonNull(source, "source")), options);
    }

    /**
     * Compiles a file with the default options.
     *
     * @param file MSL in UTF-8, whose headers are looked for beside it first
     * @return its kernels
     * @throws CompileException if it does not compile
     * @throws UncheckedIOException if it cannot be read
     * @metal {@link #compile(String)}
     * @rule {@link #compile(String)}
     */
    public Library compile(Path file) {
        return compile(file, CompileOptions.defaults());
    }

    /**
     * Compiles a file.
     *
     * @param file MSL in UTF-8, whose headers are looked for beside it first
     * @param options the language version, math mode, macros and include folders
     * @return its kernels
     * @throws CompileException if it does not compile
     * @throws UncheckedIOException if it cannot be read
     * @metal {@link #compile(String, CompileOptions)}
     * @rule {@link #compile(String, CompileOptions)}
     */
    public Library compile(Path file, CompileOptions options) {
        return compile(new SourceFile.OnDisk(Objects.requireNonNull(file, "file")), options);
    }

    /**
     * Compiles a resource with the default options.
     *
     * @param resource what {@link Class#getResource} returned; its headers are looked for beside it first
     * @return its kernels
     * @throws CompileException if it does not compile
     * @throws UncheckedIOException if it cannot be read
     * @metal {@link #compile(String)}
     * @rule {@link #compile(String)}
     */
    public Library compileResource(URL resource) {
        return compileResource(resource, CompileOptions.defaults());
    }

    /**
     * Compiles a resource.
     *
     * @param resource what {@link Class#getResource} returned; its headers are looked for beside it first
     * @param options the language version, math mode, macros and include folders
     * @return its kernels
     * @throws CompileException if it does not compile
     * @throws UncheckedIOException if it cannot be read
     * @metal {@link #compile(String, CompileOptions)}
     * @rule {@link #compile(String, CompileOptions)}
     */
    public Library compileResource(URL resource, CompileOptions options) {
        return compile(resource(resource), options);
    }

    /**
     * Loads a {@code .metallib} that Apple's compiler built. Its container is checked before Metal sees it.
     *
     * @param metallib the file
     * @return its kernels
     * @throws ValidationException if it is truncated, damaged, for another platform or too new
     * @throws UncheckedIOException if it cannot be read
     * @throws CompileException if the device cannot load it
     * @metal MTLDevice newLibraryWithData:error:
     * @metal function dispatch_data_create dispatch_release
     * @rule metallib-invalid metallib-wrong-platform language-version-too-new feature-unsupported use-after-close
     * @see DeviceFeature#PRECOMPILED_LIBRARIES
     */
    public Library load(Path metallib) {
        return load(metallib, CompileOptions.defaults());
    }

    /**
     * Does what {@link #load(Path)} does, with a time limit or isolation for the file and its pipelines.
     *
     * @param metallib the file
     * @param options of which only those three count
     * @return its kernels
     * @metal {@link #load(Path)}
     * @rule {@link #load(Path)} helper-unavailable
     */
    public Library load(Path metallib, CompileOptions options) {
        return load(metallib.toString(), () -> Files.newInputStream(metallib), options);
    }

    /**
     * Loads the bytes of a {@code .metallib} that Apple's compiler built. Its container is checked before Metal sees it.
     *
     * @param metallib the bytes, which are copied
     * @return its kernels
     * @throws ValidationException if it is truncated, damaged, for another platform or too new
     * @throws CompileException if the device cannot load it
     * @metal {@link #load(Path)}
     * @rule {@link #load(Path)}
     * @see DeviceFeature#PRECOMPILED_LIBRARIES
     */
    public Library load(byte[] metallib) {
        return load(metallib, CompileOptions.defaults());
    }

    /**
     * Does what {@link #load(byte[])} does, with checks, a time limit or isolation for the library and its pipelines.
     *
     * @param metallib the bytes, which are copied
     * @param options of which only those three count
     * @return its kernels
     * @metal {@link #load(Path)}
     * @rule {@link #load(Path)} helper-unavailable
     */
    public Library load(byte[] metallib, CompileOptions options) {
        Objects.requireNonNull(metallib, "metallib");
        return load("The library", () -> new ByteArrayInputStream(metallib), options);
    }

    /**
     * Loads a {@code .metallib} resource that Apple's compiler built. Its container is checked before Metal sees it.
     *
     * @param resource what {@link Class#getResource} returned
     * @return its kernels
     * @throws ValidationException if it is truncated, damaged, for another platform or too new
     * @throws UncheckedIOException if it cannot be read
     * @throws CompileException if the device cannot load it
     * @metal {@link #load(Path)}
     * @rule {@link #load(Path)}
     * @see DeviceFeature#PRECOMPILED_LIBRARIES
     */
    public Library loadResource(URL resource) {
        return loadResource(resource, CompileOptions.defaults());
    }

    /**
     * Does what {@link #loadResource(URL)} does, with checks, a time limit or isolation for the library and its pipelines.
     *
     * @param resource what {@link Class#getResource} returned
     * @param options of which only those three count
     * @return its kernels
     * @metal {@link #load(Path)}
     * @rule {@link #load(Path)} helper-unavailable
     */
    public Library loadResource(URL resource, CompileOptions options) {
        SourceFile.Resource file = resource(resource);
        return load(file.name(), file::open, options);
    }

    /**
     * Loads an MPSGraph package for inputs of the given types. It checks the package's structure, loads and runs it in a
     * helper process unless that has passed before, and only then loads it here.
     *
     * @param graphPackage an {@code .mpsgraphpackage} folder, which must not change while the graph is open
     * @param inputs the types of the main function's arguments, in their order; a package does not tell them
     * @return the graph
     * @throws ValidationException with the cause, if the package is damaged or cannot run with such inputs
     * @throws UncheckedIOException if it exists but cannot be read
     * @metal MPSGraphExecutable initWithMPSGraphPackageAtURL:compilationDescriptor: setOptions:
     *     getOutputTypesWithDevice:inputTypes:compilationDescriptor:
     * @metal MPSGraphCompilationDescriptor setOptimizationLevel:
     * @metal MPSGraphDevice deviceWithMTLDevice:
     * @metal MTLDevice newCommandQueue
     * @rule graph-package-invalid graph-package-unloadable graph-shapes-incompatible helper-unavailable
     *     buffer-over-max-length feature-unsupported use-after-close
     * @see DeviceFeature#GRAPHS
     */
    public Graph loadGraph(Path graphPackage, List<TensorType> inputs) {
        return loadGraph(graphPackage, inputs, CompileOptions.defaults());
    }

    /**
     * Does what {@link #loadGraph(Path, List)} does, with another time limit.
     *
     * @param graphPackage an {@code .mpsgraphpackage} folder
     * @param inputs the types of the main function's arguments
     * @param options of which only the time limit counts
     * @return the graph
     * @metal {@link #loadGraph(Path, List)}
     * @rule {@link #loadGraph(Path, List)}
     */
    public Graph loadGraph(Path graphPackage, List<TensorType> inputs, CompileOptions options) {
        Objects.requireNonNull(graphPackage, "graphPackage");
        Objects.requireNonNull(options, "options");
        List<TensorShape> shapes = inputs.stream().map(input -> input.shape).toList();
        return new Graph(new GraphLoading(device, graphPackage, shapes, options.watchdog(device)).load());
    }

    /**
     * Starts to record this GPU's work for Xcode. Java must have been started with the environment variable
     * {@code MTL_CAPTURE_ENABLED=1}.
     *
     * @param trace a path that ends in {@code .gputrace} and does not exist yet
     * @return the capture, which records until it is closed
     * @throws ValidationException if the variable is missing, the path cannot be used, or a capture is running
     * @metal MTLCaptureManager sharedCaptureManager supportsDestination: isCapturing startCaptureWithDescriptor:error:
     * @metal MTLCaptureDescriptor setCaptureObject: setDestination: setOutputURL:
     * @rule capture-not-enabled capture-output-invalid capture-already-running feature-unsupported use-after-close
     * @see DeviceFeature#CAPTURE
     */
    public Capture capture(Path trace) {
        return Capture.start(device, Objects.requireNonNull(trace, "trace"));
    }

    private static SourceFile.Resource resource(URL url) {
        return new SourceFile.Resource(
                Objects.requireNonNull(url, "resource is null: getResource found nothing under that name"));
    }

    /**
     * {@return what makes buffers with the given storage}
     *
     * @param storage where their bytes live
     * @metal MTLDevice newBufferWithLength:options: (with the {@link Storage} among its options)
     */
    public Allocator allocator(Storage storage) {
        return new PlacedAllocator(placement(storage));
    }

    /**
     * Maps a file as a read-only buffer, with no copy where the device has {@link DeviceFeature#NO_COPY_BUFFERS}. If the
     * file shrinks, later uses of the buffer are refused. A kernel's parameter for it must be {@code const} or {@code constant}.
     *
     * @param file a file that is not empty
     * @return its bytes, which are unmapped once the buffer is closed and the device has let go of them
     * @throws UncheckedIOException if it cannot be mapped
     * @metal MTLDevice newBufferWithBytesNoCopy:length:options:deallocator:
     * @metal function madvise (to have the file read ahead)
     * @rule buffer-zero-length buffer-over-max-length use-after-close
     */
    public DeviceBuffer.OfByte mapFile(Path file) {
        return new DeviceBuffer.OfByte(WrappedMemory.map(device, Objects.requireNonNull(file, "file"), 0, -1));
    }

    /**
     * Does what {@link #mapFile(Path)} does for a part of a file, which may be larger than any one buffer.
     *
     * @param file the file
     * @param offset where the part starts
     * @param length its size in bytes
     * @return its bytes
     * @throws IndexOutOfBoundsException if the file ends before the part does
     * @metal {@link #mapFile(Path)}
     * @rule {@link #mapFile(Path)} negative-size
     */
    public DeviceBuffer.OfByte mapFile(Path file, long offset, long length) {
        Sizes.notNegative(Math.min(offset, length), "The offset or length in a file");
        return new DeviceBuffer.OfByte(WrappedMemory.map(device, Objects.requireNonNull(file, "file"), offset, length));
    }

    /**
     * Keeps buffers resident, so that work which uses them is as fast after a pause as in a loop.
     *
     * <p>A view stands for its whole buffer, and a buffer of a heap for the whole heap. All the sets on one GPU together
     * hold at most three quarters of {@link DeviceLimits#workingSetBytes}. The buffers are taken in order, and each that
     * no longer fits is left out. Without {@link DeviceFeature#RESIDENCY_SETS} they all are.
     *
     * @param buffers the buffers, the most important first
     * @return the set, which keeps them resident until it is closed
     * @metal MTLDevice newResidencySetWithDescriptor:error:
     * @metal MTLResidencySet addAllocation: commit requestResidency
     * @rule wrong-device use-after-close
     */
    public ResidencySet keepResident(DeviceBuffer... buffers) {
        return keepResident(List.of(buffers));
    }

    /**
     * Does what {@link #keepResident(DeviceBuffer...)} does for a collection.
     *
     * @param buffers the buffers, the most important first
     * @return the set, which keeps them resident until it is closed
     * @metal {@link #keepResident(DeviceBuffer...)}
     * @rule {@link #keepResident(DeviceBuffer...)}
     */
    public ResidencySet keepResident(Collection<? extends DeviceBuffer> buffers) {
        return new ResidencySet(ResidencyHandle.of(
                device, buffers.stream().map(buffer -> buffer.view).toList()));
    }

    /**
     * {@return a new heap that places its resources itself}
     *
     * @param byteSize its size
     * @param storage private, or with {@link DeviceFeature#SHARED_HEAPS} also shared
     * @throws OutOfDeviceMemoryException if the device has no room for it
     * @metal MTLDevice newHeapWithDescriptor:
     * @metal MTLHeapDescriptor setSize: setType: setResourceOptions:
     * @rule heap-descriptor-unsupported buffer-zero-length buffer-over-max-length negative-size use-after-close
     * @see DeviceFeature#HEAPS
     */
    public Heap newHeap(long byteSize, Storage storage) {
        return new Heap(placement(storage).newHeap(byteSize, false));
    }

    /**
     * {@return a new heap whose resources you place, and may let overlap}
     *
     * @param byteSize its size
     * @param storage private, or with {@link DeviceFeature#SHARED_HEAPS} also shared
     * @throws OutOfDeviceMemoryException if the device has no room for it
     * @metal {@link #newHeap}
     * @rule {@link #newHeap}
     * @see DeviceFeature#PLACEMENT_HEAPS
     */
    public Heap newPlacementHeap(long byteSize, Storage storage) {
        return new Heap(placement(storage).newHeap(byteSize, true));
    }

    /**
     * {@return what a buffer would take in a heap}
     *
     * @param byteSize the buffer's size
     * @param storage the heap's storage
     * @metal MTLDevice heapBufferSizeAndAlignWithLength:options:
     * @rule {@link #newHeap}
     */
    public HeapFootprint heapFootprint(long byteSize, Storage storage) {
        long padded = Allocation.paddedSize(
                MemoryRules.checkSize(context, ElementTypes.BYTE, byteSize),
                Objects.requireNonNull(storage, "storage").mode);
        return footprint(storage, () -> context.backend.footprint(padded, storage.mode));
    }

    /**
     * {@return what a texture would take in a private heap}
     *
     * @param descriptor its kind, format and size
     * @metal MTLDevice heapTextureSizeAndAlignWithDescriptor:
     * @rule heap-descriptor-unsupported texture-too-large feature-unsupported use-after-close
     */
    public HeapFootprint heapFootprint(TextureDescriptor descriptor) {
        TextureShape shape =
                TextureRules.shapeOn(context, descriptor, Objects.requireNonNull(descriptor, "descriptor").shape);
        return footprint(Storage.PRIVATE, () -> context.backend.footprint(shape));
    }

    private HeapFootprint footprint(Storage storage, DeviceContext.Creation<Footprint> query) {
        HeapRules.checkSupported(context, storage.mode, false);
        return device.create("heap", query, HeapFootprint::new);
    }

    /**
     * {@return an empty batch for the device's own queue, which only the calling thread may record into}
     *
     * @rule use-after-close
     */
    public Batch newBatch() {
        return new Batch(device, device.ownQueue, device);
    }

    /**
     * {@return a new queue, whose work may overlap that of other queues unless they conflict}
     *
     * @metal MTLDevice newCommandQueue
     * @rule use-after-close
     */
    public CommandQueue newQueue() {
        return new CommandQueue(device, device.newQueue(false));
    }

    /**
     * {@return a new sampler}
     *
     * @param descriptor its filter, address mode and coordinates
     * @metal MTLDevice newSamplerStateWithDescriptor:
     * @metal {@link SamplerDescriptor}
     * @rule feature-unsupported use-after-close
     */
    public Sampler newSampler(SamplerDescriptor descriptor) {
        SamplerState state = Objects.requireNonNull(descriptor, "descriptor").state;
        context.require(DeviceFeature.TEXTURES, "Keep the texels in a buffer, or use another device.");
        return device.create(
                "sampler",
                () -> context.backend.newSampler(state),
                sampler -> new Sampler(new SamplerHandle(device, sampler, state)));
    }

    /**
     * {@return a new fence}
     *
     * @metal MTLDevice newFence
     * @rule use-after-close
     */
    public Fence newFence() {
        return device.create(
                "fence",
                context.backend::newFence,
                fence -> new Fence(new Handle(device, "Fence", "", fence, device.newOwner(fence::release))));
    }

    /**
     * {@return a new event, with the value 0}
     *
     * @rule use-after-close
     */
    public Event newEvent() {
        return device.create("event", Timeline::new, timeline -> new Event(new EventHandle(device, timeline)));
    }

    Library compile(SourceFile file, CompileOptions options) {
        try {
            return new Library(Compilation.run(
                    device,
                    file,
                    Objects.requireNonNull(options, "options").settings(device),
                    options.watchdog(device)));
        } catch (FailedCompile e) {
            throw CompileException.of(e);
        }
    }

    private Library load(String name, Precompiled.Origin origin, CompileOptions options) {
        try {
            return new Library(Precompiled.load(
                    device,
                    name,
                    origin,
                    Objects.requireNonNull(options, "options").checks(device),
                    options.watchdog(device)));
        } catch (FailedCompile e) {
            throw CompileException.of(e);
        }
    }

    /**
     * Closes the device and all that it made, without waiting. Committed work runs to its end, except that the CPU
     * device stops a dispatch that goes on for another two seconds, and fails its submission.
     */
    @Override
    public void close() {
        context.backend.closing();
        context.registry.close();
    }

    @Override
    public String toString() {
        return device.toString();
    }
}

package io.github.metaljava.apple;

import static io.github.metaljava.apple.Tensors.missing;
import static io.github.metaljava.apple.Tensors.present;
import static io.github.metaljava.apple.bindings.Bindings.MPSCommandBuffer_commandBufferWithCommandBuffer_;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphCompilationDescriptor_setOptimizationLevel_;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphDevice_deviceWithMTLDevice_;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphExecutable_encodeToCommandBuffer_inputsArray_resultsArray_executionDescriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphExecutable_getOutputTypesWithDevice_inputTypes_compilationDescriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphExecutable_getOutputTypesWithDevice_inputTypes_compilationDescriptor__since;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphExecutable_initWithMPSGraphPackageAtURL_compilationDescriptor_;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphExecutable_initWithMPSGraphPackageAtURL_compilationDescriptor__since;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphExecutable_setOptions_;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphOptimizationLevel0;
import static io.github.metaljava.apple.bindings.Bindings.MPSGraphOptionsNone;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_commit;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandQueue_commandBuffer;
import static io.github.metaljava.apple.bindings.Bindings.MTLCommandQueue_setLabel_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newCommandQueue;

import io.github.metaljava.apple.bindings.Libraries;
import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.command.CommandStream;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendGraph;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.TensorShape;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** An {@code MPSGraphExecutable}, with a queue of its own: MPS takes as many of a queue's slots as it likes. */
final class AppleGraph implements BackendGraph {
    /** Borrowed: the core releases a device after its graphs. */
    private final Owned device;

    private final Owned executable;
    private final Owned queue;
    private final MacOs macOs;
    private volatile List<TensorShape> inputTypes = List.of();
    private volatile List<TensorShape> outputTypes = List.of();

    private AppleGraph(Owned device, Owned executable, Owned queue, MacOs macOs) {
        this.device = device;
        this.executable = executable;
        this.queue = queue;
        this.macOs = macOs;
    }

    static AppleGraph load(Owned device, Path folder, MacOs macOs) throws CompileFailure {
        try (Owned queue = Owned.adopt(MTLDevice_newCommandQueue(device.id()))) {
            if (queue == null) {
                throw missing("a command queue");
            }
            return new AppleGraph(device, executable(device, folder, macOs), queue.share(), macOs);
        } catch (BackendFailure e) {
            throw new CompileFailure(CompileFailure.Culprit.COMPILER, String.valueOf(e.getMessage()));
        }
    }

    private static Owned executable(Owned device, Path folder, MacOs macOs) throws BackendFailure {
        if (!macOs.has(MPSGraphExecutable_initWithMPSGraphPackageAtURL_compilationDescriptor__since())
                || !MatrixMultiplication.isSupported(device.id())) {
            throw new BackendFailure("MPSGraph packages need macOS 14, and a GPU with Metal Performance Shaders.");
        }
        Libraries.openGraphs();
        MemorySegment url = present(Foundation.toFileUrl(folder), "a URL of the package");
        Owned executable;
        try (Owned descriptor = compilationDescriptor()) {
            executable = Owned.adopt(MPSGraphExecutable_initWithMPSGraphPackageAtURL_compilationDescriptor_(
                    present(Owned.uninitialised("MPSGraphExecutable"), "an executable"), url, descriptor.id()));
        }
        if (executable == null) {
            throw missing("an executable");
        }
        // By default it synchronises a managed result, over whatever the host is writing to the rest of that buffer.
        MPSGraphExecutable_setOptions_(executable.id(), MPSGraphOptionsNone());
        return executable;
    }

    /** The default level may move work to the Neural Engine, where Metal.jl has seen it hang. */
    private static Owned compilationDescriptor() throws BackendFailure {
        Owned descriptor = Owned.newInstance("MPSGraphCompilationDescriptor");
        if (descriptor == null) {
            throw missing("a compilation descriptor");
        }
        MPSGraphCompilationDescriptor_setOptimizationLevel_(descriptor.id(), MPSGraphOptimizationLevel0());
        return descriptor;
    }

    @Override
    public List<TensorShape> specialise(List<TensorShape> inputs) throws CompileFailure {
        try {
            outputTypes = AutoreleasePool.call(() -> outputsFor(inputs));
            inputTypes = inputs;
            return outputTypes;
        } catch (BackendFailure e) {
            throw new CompileFailure(CompileFailure.Culprit.SOURCE, String.valueOf(e.getMessage()));
        }
    }

    /** To ask for the types of the outputs is to specialise. */
    private List<TensorShape> outputsFor(List<TensorShape> inputs) throws BackendFailure {
        if (!macOs.has(MPSGraphExecutable_getOutputTypesWithDevice_inputTypes_compilationDescriptor__since())) {
            throw missing("the types of the outputs");
        }
        MemorySegment graphDevice = MPSGraphDevice_deviceWithMTLDevice_(
                present(Foundation.classNamed("MPSGraphDevice"), "a device"), device.id());
        MemorySegment types;
        try (Owned descriptor = compilationDescriptor()) {
            types = MPSGraphExecutable_getOutputTypesWithDevice_inputTypes_compilationDescriptor_(
                    executable.id(), present(graphDevice, "a device"), Tensors.types(inputs), descriptor.id());
        }
        List<TensorShape> outputs = new ArrayList<>();
        for (MemorySegment type : Foundation.elements(present(types, "the types of the outputs"))) {
            outputs.add(Tensors.read(type, outputs.size()));
        }
        return List.copyOf(outputs);
    }

    /**
     * Encodes, because the executable's own run reports a fault of the GPU only to a block. MPS may commit the command
     * buffer and go on in others, of which the wrapper then stands for the last.
     */
    @Override
    public Outcome run(List<BackendBuffer> inputs, List<BackendBuffer> outputs) throws BackendFailure {
        return AutoreleasePool.call(() -> {
            MemorySegment feeds = Tensors.data(inputTypes, inputs);
            MemorySegment results = Tensors.data(outputTypes, outputs);
            MemorySegment wrapper = present(Foundation.classNamed("MPSCommandBuffer"), "a command buffer");
            try (Owned first = Owned.retain(MTLCommandQueue_commandBuffer(queue.id()));
                    Owned last = first == null
                            ? null
                            : Owned.retain(MPSCommandBuffer_commandBufferWithCommandBuffer_(wrapper, first.id()))) {
                if (first == null || last == null) {
                    throw missing("a command buffer");
                }
                MemorySegment encoded =
                        MPSGraphExecutable_encodeToCommandBuffer_inputsArray_resultsArray_executionDescriptor_(
                                executable.id(), last.id(), feeds, results, MemorySegment.NULL);
                MTLCommandBuffer_commit(last.id());
                Outcome start = new AppleSubmission(first.share(), new CommandStream()).finish();
                Outcome end = new AppleSubmission(last.share(), new CommandStream()).finish();
                if (Foundation.isNil(encoded)) {
                    return new Outcome.Failed("MPSGraph could not encode the graph, and gave no reason.", null);
                }
                return start instanceof Outcome.Failed ? start : end;
            }
        });
    }

    @Override
    public void setLabel(String label) {
        AutoreleasePool.run(() -> MTLCommandQueue_setLabel_(queue.id(), Foundation.toNsString(label)));
    }

    @Override
    public void release() {
        executable.close();
        queue.close();
    }
}

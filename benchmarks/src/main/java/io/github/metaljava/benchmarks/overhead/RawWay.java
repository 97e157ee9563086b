package io.github.metaljava.benchmarks.overhead;

import static io.github.metaljava.apple.bindings.Bindings.MTLCommandBuffer_waitUntilCompleted;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newCommandQueue;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newComputePipelineStateWithFunction_options_reflection_error_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newLibraryWithSource_options_error_;
import static io.github.metaljava.apple.bindings.Bindings.MTLLibrary_newFunctionWithName_;
import static io.github.metaljava.apple.bindings.Bindings.objc_autoreleasePoolPop;
import static io.github.metaljava.apple.bindings.Bindings.objc_autoreleasePoolPush;

import io.github.metaljava.UnsafeInterop;
import io.github.metaljava.apple.bindings.MTLSize;
import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Foundation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.function.Consumer;

/** The baselines' common part: Metal's objects, with no library in between. They last as long as the process. */
abstract class RawWay implements Way {
    final Scene scene;
    final MemorySegment queue;
    final MemorySegment pipeline;
    final MemorySegment[] ring;
    final MemorySegment size = MTLSize.allocate(Arena.global());
    final MemorySegment bias = Arena.global().allocate(ValueLayout.JAVA_INT);

    RawWay(Scene scene) {
        this.scene = scene;
        MemorySegment device = UnsafeInterop.nativeHandle(scene.device);
        MemorySegment nil = MemorySegment.NULL;
        queue = AutoreleasePool.call(() -> MTLDevice_newCommandQueue(device));
        pipeline = AutoreleasePool.call(() -> {
            MemorySegment source = Foundation.toNsString(Scene.resource("add.metal"));
            MemorySegment library = MTLDevice_newLibraryWithSource_options_error_(device, source, nil, nil);
            MemorySegment function = MTLLibrary_newFunctionWithName_(library, Foundation.toNsString("add"));
            return MTLDevice_newComputePipelineStateWithFunction_options_reflection_error_(
                    device, function, 0, nil, nil);
        });
        ring = Arrays.stream(scene.ring).map(UnsafeInterop::nativeHandle).toArray(MemorySegment[]::new);
        MTLSize.width(size, Scene.THREADS);
        MTLSize.height(size, 1);
        MTLSize.depth(size, 1);
    }

    /** Returns the committed command buffer. */
    abstract MemorySegment encode(int dispatches) throws Throwable;

    @Override
    public final void submit(int dispatches) {
        inPool(dispatches, _ -> {});
    }

    @Override
    public final void drain() {
        inPool(0, commands -> MTLCommandBuffer_waitUntilCompleted(commands));
    }

    private void inPool(int dispatches, Consumer<MemorySegment> then) {
        MemorySegment pool = objc_autoreleasePoolPush();
        try {
            then.accept(encode(dispatches));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        } finally {
            objc_autoreleasePoolPop(pool);
        }
    }
}

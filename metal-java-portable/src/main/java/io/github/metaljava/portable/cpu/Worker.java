package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.msl.Parameter;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** The native memory that one host thread needs, to run groups and to describe dispatches to the others. */
final class Worker {
    /** The most that {@code setBytes} can bind. */
    static final int INLINE_BYTES = 4096;

    /** Each threadgroup parameter starts at a multiple of this. */
    static final int THREADGROUP_ALIGNMENT = 16;

    /** The threadgroup memory of a group, with the padding between its parameters. */
    static final int THREADGROUP_SPAN =
            CpuBackend.THREADGROUP_BYTES + Parameter.Resource.TABLE_SIZE * THREADGROUP_ALIGNMENT;

    /** Room for what {@code races.c} keeps, of which a kernel touches only the part for its own threadgroup memory. */
    static final int SHADOW_BYTES = 200 * THREADGROUP_SPAN;

    private static final long SHADOW = Abi.offset(Abi.WORKER, "shadow");
    private static final long DISPATCH = Type.alignUp(Abi.WORKER.byteSize(), 256);
    private static final long INLINE = Type.alignUp(DISPATCH + Abi.DISPATCH.byteSize(), 256);
    private static final long THREADGROUP = INLINE + (long) Parameter.Resource.TABLE_SIZE * INLINE_BYTES;
    private static final long END = THREADGROUP + THREADGROUP_SPAN;

    private final Allocation fixed;
    private final MemorySegment dispatch;
    private @Nullable Allocation frames;
    private @Nullable Allocation shadow;

    Worker() throws BackendFailure {
        fixed = Allocation.zeroed(END);
        dispatch = fixed.contents().asSlice(DISPATCH, Abi.DISPATCH);
    }

    /** Returns the memory that starts with {@link Abi#WORKER}. */
    MemorySegment state() {
        return fixed.contents();
    }

    MemorySegment dispatch() {
        return dispatch;
    }

    MemorySegment inlineBytes(int index) {
        return fixed.contents().asSlice(INLINE + (long) index * INLINE_BYTES, INLINE_BYTES);
    }

    long threadgroupMemory() {
        return fixed.contents().address() + THREADGROUP;
    }

    long frames() {
        return frames == null ? 0 : frames.contents().address();
    }

    /** Gets ready to run groups of a kernel. */
    void prepare(CpuPipeline pipeline, int groupThreads) throws BackendFailure {
        boolean watches = pipeline.checks() == Checks.THOROUGH;
        if (watches && shadow == null) {
            shadow = Allocation.zeroed(SHADOW_BYTES);
        }
        state().set(
                        ValueLayout.JAVA_LONG,
                        SHADOW,
                        watches && shadow != null ? shadow.contents().address() : 0);
        reserveFrames(pipeline.host().privateBytes(groupThreads));
    }

    private void reserveFrames(long bytes) throws BackendFailure {
        if (frames == null || frames.contents().byteSize() < bytes) {
            Allocation larger = Allocation.zeroed(bytes);
            releaseFrames();
            frames = larger;
        }
    }

    private void releaseFrames() {
        if (frames != null) {
            frames.release();
        }
    }

    void release() {
        releaseFrames();
        if (shadow != null) {
            shadow.release();
        }
        fixed.release();
    }
}

package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.spi.BackendFailure;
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

    /** The most that the variables of one group's threads may take, and also of all the groups that run at once. */
    static final long MAX_FRAMES_BYTES = 512 << 20;

    /** Room for the sanitizer's records, whose pages cost nothing until they are used. */
    static final int SANITIZER_BYTES = 512 << 20;

    private static final long KEPT_FRAMES_BYTES = 1 << 20;
    private static final long SANITIZER = Abi.offset(Abi.WORKER, "sanitizer");
    private static final long DISPATCH = Type.alignUp(Abi.WORKER.byteSize(), 256);
    private static final long INLINE = Type.alignUp(DISPATCH + Abi.DISPATCH.byteSize(), 256);
    private static final long THREADGROUP = INLINE + (long) Parameter.Resource.TABLE_SIZE * INLINE_BYTES;
    private static final long FIRST_SHADOW = THREADGROUP + 2 * Abi.THREADGROUP_SPAN;
    private static final long END = FIRST_SHADOW + Abi.THREADGROUP_SPAN;

    private final Allocation fixed;
    private final MemorySegment dispatch;
    private @Nullable Allocation frames;
    private @Nullable Allocation sanitizer;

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

    /** Returns the shadow with which each group's threadgroup memory starts. */
    MemorySegment firstShadow() {
        return fixed.contents().asSlice(FIRST_SHADOW, Abi.THREADGROUP_SPAN);
    }

    /** Gets ready to run groups of a kernel. */
    void prepare(KernelCode code, int groupThreads) throws BackendFailure {
        long bytes = code.host().privateBytes(groupThreads);
        // Sanitized code keeps shadows in its frames, which must start as zeros.
        if (frames == null || frames.contents().byteSize() < bytes || code.sanitized()) {
            frames = release(frames);
            frames = Allocation.zeroed(bytes);
        }
        long records = 0;
        if (code.sanitized()) {
            sanitizer = sanitizer != null ? sanitizer : Allocation.zeroed(SANITIZER_BYTES);
            records = sanitizer.contents().address();
            state().asSlice(Abi.offset(Abi.WORKER, "undefined"), (long) Integer.BYTES * Abi.MAX_THREADS)
                    .fill((byte) 0);
        }
        state().set(ValueLayout.JAVA_LONG, SANITIZER, records);
    }

    /** Gives back whatever is too large to keep while the worker is idle. */
    void rest() {
        sanitizer = release(sanitizer);
        if (frames != null && frames.contents().byteSize() > KEPT_FRAMES_BYTES) {
            frames = release(frames);
        }
    }

    void release() {
        frames = release(frames);
        fixed.release();
    }

    private static @Nullable Allocation release(@Nullable Allocation allocation) {
        if (allocation != null) {
            allocation.release();
        }
        return null;
    }
}

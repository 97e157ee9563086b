package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.metaljava.internal.spi.BackendFailure;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Zero-filled native memory. The C library maps a large block afresh, so its pages cost nothing until they are used. */
public final class Allocation {
    static final long ALIGNMENT = 256;

    private static final MethodHandle CALLOC = link("calloc", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG));
    private static final MethodHandle FREE = link("free", FunctionDescriptor.ofVoid(JAVA_LONG));

    private final long block;
    private final MemorySegment contents;

    private Allocation(long block, long byteSize) {
        this.block = block;
        this.contents = MemorySegment.ofAddress(Math.ceilDiv(block, ALIGNMENT) * ALIGNMENT)
                .reinterpret(byteSize);
    }

    private static MethodHandle link(String name, FunctionDescriptor descriptor) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), descriptor);
    }

    public static Allocation zeroed(long byteSize) throws BackendFailure {
        long block;
        try {
            block = byteSize < 0 ? 0 : (long) CALLOC.invokeExact(1L, byteSize + ALIGNMENT);
        } catch (Throwable e) {
            throw new AssertionError("calloc cannot throw", e);
        }
        if (block == 0) {
            throw new BackendFailure("The system has no memory for another " + byteSize + " bytes.");
        }
        return new Allocation(block, byteSize);
    }

    public MemorySegment contents() {
        return contents;
    }

    public void release() {
        try {
            FREE.invokeExact(block);
        } catch (Throwable e) {
            throw new AssertionError("free cannot throw", e);
        }
    }
}

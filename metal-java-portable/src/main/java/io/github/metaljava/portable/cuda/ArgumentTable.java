package io.github.metaljava.portable.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.portable.msl.Parameter;
import io.github.metaljava.portable.ptx.Signature;
import io.github.metaljava.portable.ptx.Signature.Passing;
import io.github.metaljava.portable.ptx.Signature.Slot;
import io.github.metaljava.portable.ptx.Variant;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The arguments of one dispatch, and how they are passed to its kernel. */
final class ArgumentTable {
    static final int MAX_VALUE_BYTES = 4096;

    private final @Nullable Bound[] buffers = new Bound[Parameter.Resource.TABLE_SIZE];
    private final int[] threadgroupBytes = new int[Parameter.Resource.TABLE_SIZE];

    /** The buffers that kernels may write through addresses. */
    private final Set<Range> declaredWritten = new HashSet<>();

    private sealed interface Bound {}

    private record Value(MemorySegment bytes) implements Bound {}

    private record Range(long start, long end) implements Bound {
        boolean overlaps(Range other) {
            return start < other.end && other.start < end;
        }
    }

    ArgumentTable(List<Argument> arguments) throws BackendFailure {
        for (Argument argument : arguments) {
            switch (argument) {
                case Argument.Buffer(int index, var bytes, var pointers) -> {
                    long address = CudaBuffer.address(bytes);
                    buffers[index] = new Range(address, address + bytes.length());
                    declare(pointers);
                }
                case Argument.Value(int index, byte[] bytes, var pointers) -> {
                    buffers[index] = new Value(MemorySegment.ofArray(bytes));
                    declare(pointers);
                }
                case Argument.ThreadgroupMemory(int index, int length) -> threadgroupBytes[index] = length;
                default -> throw new BackendFailure("The cuda device has no textures or samplers.");
            }
        }
    }

    private void declare(List<Argument.Pointer> pointers) {
        for (Argument.Pointer pointer : pointers) {
            if (pointer.written()) {
                CudaBuffer buffer = (CudaBuffer) pointer.target().buffer();
                declaredWritten.add(new Range(buffer.deviceAddress(), buffer.deviceAddress() + buffer.byteSize()));
            }
        }
    }

    /** Returns whether the bindings are as the fast variant assumes. */
    boolean suitFast(List<Slot> slots) {
        for (Slot slot : slots) {
            if (slot.passing() != Passing.THREADGROUP
                    && buffers[slot.index()] instanceof Range range
                    && (slot.passing() == Passing.VALUE
                            || (slot.passing() == Passing.READ_ADDRESS && mayBeWritten(range, slots)))) {
                return false;
            }
        }
        return true;
    }

    private boolean mayBeWritten(Range read, List<Slot> slots) {
        for (Slot slot : slots) {
            if (slot.passing() == Passing.ADDRESS
                    && buffers[slot.index()] instanceof Range written
                    && written.overlaps(read)) {
                return true;
            }
        }
        return !declaredWritten.isEmpty() && declaredWritten.stream().anyMatch(read::overlaps);
    }

    /** Adds a kernel's parameters to a launch, and returns how much shared memory they take. */
    int pass(CudaPipeline kernel, Variant variant, CudaStream stream) throws BackendFailure {
        LaunchParameters parameters = stream.parameters();
        int shared = 0;
        for (Slot slot : kernel.signature().slots()) {
            if (slot.passing() == Passing.THREADGROUP) {
                parameters.add(Integer.BYTES).set(JAVA_INT, 0, shared);
                shared += Math.ceilDiv(threadgroupBytes[slot.index()], Signature.THREADGROUP_ALIGNMENT)
                        * Signature.THREADGROUP_ALIGNMENT;
                continue;
            }
            switch (buffers[slot.index()]) {
                case Value(MemorySegment bytes)
                when slot.passing() == Passing.VALUE && variant == Variant.FAST ->
                    parameters.add(slot.bytes()).copyFrom(bytes.asSlice(0, Math.min(slot.bytes(), bytes.byteSize())));
                case Value(MemorySegment bytes) ->
                    parameters.add(Long.BYTES).set(JAVA_LONG, 0, stream.staging() + parameters.stage(bytes));
                case Range range -> parameters.add(Long.BYTES).set(JAVA_LONG, 0, range.start());
                case null ->
                    throw new BackendFailure("Kernel '%s' uses [[buffer(%s)]], to which nothing is bound."
                            .formatted(kernel.name(), slot.index()));
            }
        }
        return shared;
    }
}

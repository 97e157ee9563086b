package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.codegen.Region;
import io.github.metaljava.portable.ir.Type;
import io.github.metaljava.portable.kernel.DataBytes;
import io.github.metaljava.portable.msl.AddressSpace;
import io.github.metaljava.portable.msl.Parameter.Resource;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The buffers, values and threadgroup lengths of one dispatch. The core checks all of it first, unless the user has switched a rule off. Since a kernel
 * runs in the JVM's own process, whatever its memory safety rests on is checked again here.
 */
final class ArgumentTables {
    private static final long BASES = Abi.offset(Abi.DISPATCH, "base");
    private static final long LENGTHS = Abi.offset(Abi.DISPATCH, "length");
    private static final long WRITABLE_LENGTHS = Abi.offset(Abi.DISPATCH, "writable_length");
    private static final long CONTENDED = Abi.offset(Abi.DISPATCH, "contended");
    private static final long THREADGROUP_BYTES = Abi.offset(Abi.DISPATCH, "threadgroup_bytes");
    private static final long ADDRESSES = Abi.offset(Abi.DISPATCH, "address");

    /** The most alignment that an Apple GPU asks of an offset, in each address space. */
    private static final long DEVICE_ALIGNMENT = 16;

    private static final long CONSTANT_ALIGNMENT = 4;

    private final Worker worker;
    private final long[] addresses = new long[Resource.TABLE_SIZE];
    private final long[] offsets = new long[Resource.TABLE_SIZE];
    private final long[] bufferLengths = new long[Resource.TABLE_SIZE];
    private final int[] threadgroupLengths = new int[Resource.TABLE_SIZE];
    private final ReachableBuffers reachable = new ReachableBuffers();

    /** Null where bytes were set. */
    private final @Nullable CpuBuffer[] buffers = new CpuBuffer[Resource.TABLE_SIZE];

    ArgumentTables(Worker worker) {
        this.worker = worker;
    }

    /** Unbinds everything, and frees what that took. */
    void clear() {
        reachable.clear();
        Arrays.fill(addresses, 0);
        Arrays.fill(threadgroupLengths, 0);
    }

    void setBuffer(Argument.Buffer argument) throws BackendFailure {
        Command.Range bytes = argument.bytes();
        CpuBuffer buffer = (CpuBuffer) bytes.buffer();
        requireIndex("Buffer", argument.index());
        reachable.declare(argument.pointers());
        setMemory(argument.index(), buffer.source(bytes.offset(), bytes.length()), buffer, bytes.offset());
    }

    void setBytes(Argument.Value argument) throws BackendFailure {
        int index = argument.index();
        int length = argument.bytes().length;
        requireIndex("Buffer", index);
        if (length > Worker.INLINE_BYTES) {
            throw new BackendFailure(
                    length + " bytes were set at index " + index + ", but the limit is " + Worker.INLINE_BYTES + ".");
        }
        reachable.declare(argument.pointers());
        setMemory(
                index,
                worker.inlineBytes(index).asSlice(0, length).copyFrom(MemorySegment.ofArray(argument.bytes())),
                null,
                0);
    }

    private void setMemory(int index, MemorySegment bytes, @Nullable CpuBuffer buffer, long offset) {
        addresses[index] = bytes.address();
        bufferLengths[index] = bytes.byteSize();
        buffers[index] = buffer;
        offsets[index] = offset;
    }

    void setThreadgroupMemory(int index, int length) throws BackendFailure {
        requireIndex("Threadgroup", index);
        threadgroupLengths[index] = Math.max(0, length);
    }

    private static void requireIndex(String table, int index) throws BackendFailure {
        if (index < 0 || index >= Resource.TABLE_SIZE) {
            throw new BackendFailure(
                    table + " index " + index + " is not between 0 and " + (Resource.TABLE_SIZE - 1) + ".");
        }
    }

    /** Writes the base and the length of each resource that a kernel uses into the worker's dispatch. */
    void bindTo(CpuPipeline pipeline) throws BackendFailure {
        long total = pipeline.staticThreadgroupMemoryBytes();
        long end = total;
        for (Resource resource : pipeline.usedResources()) {
            int index = resource.index();
            if (resource.space() == AddressSpace.THREADGROUP) {
                long start = Type.alignUp(end, Worker.THREADGROUP_ALIGNMENT);
                write(resource, start, threadgroupLengths[index]);
                end = start + threadgroupLengths[index];
                total += threadgroupLengths[index];
            } else {
                requireBuffer(pipeline, resource);
                write(resource, addresses[index], bufferLengths[index]);
            }
        }
        if (total > CpuBackend.THREADGROUP_BYTES) {
            throw new BackendFailure("Kernel '" + pipeline.name() + "' needs " + total
                    + " bytes of threadgroup memory, but the device has " + CpuBackend.THREADGROUP_BYTES + ".");
        }
        worker.dispatch().set(JAVA_INT, THREADGROUP_BYTES, (int) end);
        if (pipeline.host().usesAddresses()) {
            bindAddresses(pipeline.host().regions());
        }
    }

    /** Says which buffers the dispatch can change, and which bytes of threadgroup memory start undefined. */
    void describeForSanitizer(CpuPipeline pipeline) {
        MemorySegment dispatch = worker.dispatch();
        BitSet undefined = (BitSet) pipeline.host().undefined().clone();
        for (Region region : pipeline.host().regions()) {
            if (region instanceof Region.Bound(Resource resource)) {
                long element = (long) Long.BYTES * Abi.slot(resource);
                if (region.isShared()) {
                    int size = (int) Math.max(1, resource.element().size());
                    BitSet data = DataBytes.of(resource.element().reflected(), size);
                    int start = (int) dispatch.get(JAVA_LONG, BASES + element);
                    IntStream.range(0, threadgroupLengths[resource.index()])
                            .forEach(at -> undefined.set(start + at, data.get(at % size)));
                } else {
                    dispatch.set(JAVA_LONG, CONTENDED + element, mayChange(pipeline, resource.index()) ? 1 : 0);
                }
            }
        }
        MemorySegment shadow = worker.firstShadow().fill((byte) 0);
        undefined.stream().forEach(at -> shadow.set(JAVA_BYTE, at, (byte) -1));
    }

    private boolean mayChange(CpuPipeline pipeline, int index) {
        return pipeline.host().usesAddresses()
                || pipeline.usedResources().stream()
                        .filter(other -> other.space() == AddressSpace.DEVICE && other.writable())
                        .map(Resource::index)
                        .anyMatch(other -> addresses[other] < addresses[index] + bufferLengths[index]
                                && addresses[index] < addresses[other] + bufferLengths[other]);
    }

    private void bindAddresses(List<Region> regions) throws BackendFailure {
        for (int region = 0; region < regions.size(); region++) {
            if (regions.get(region) instanceof Region.Bound(Resource resource)
                    && resource.kind() == Binding.Kind.BUFFER) {
                CpuBuffer buffer = buffers[resource.index()];
                long offset = offsets[resource.index()];
                if (buffer != null) {
                    reachable.bind(buffer, offset, region, resource.writable());
                }
                long address = buffer != null ? buffer.deviceAddress() + offset : Abi.address(region);
                worker.dispatch().set(JAVA_LONG, ADDRESSES + (long) Long.BYTES * Abi.slot(resource), address);
            }
        }
        reachable.publishTo(worker.dispatch());
    }

    private void requireBuffer(CpuPipeline pipeline, Resource resource) throws BackendFailure {
        if (addresses[resource.index()] == 0) {
            throw new BackendFailure(
                    "Kernel '" + pipeline.name() + "' uses " + resource + ", but nothing is bound there.");
        }
        long most = resource.space() == AddressSpace.CONSTANT ? CONSTANT_ALIGNMENT : DEVICE_ALIGNMENT;
        long alignment = Math.clamp(resource.element().alignment(), 1, most);
        if (offsets[resource.index()] % alignment != 0) {
            throw new BackendFailure("Kernel '" + pipeline.name() + "' has " + resource + " bound at offset "
                    + offsets[resource.index()] + ", which is not a multiple of " + alignment + ".");
        }
    }

    private void write(Resource resource, long base, long length) {
        long element = (long) Long.BYTES * Abi.slot(resource);
        worker.dispatch().set(JAVA_LONG, BASES + element, base);
        worker.dispatch().set(JAVA_LONG, LENGTHS + element, length);
        CpuBuffer buffer = resource.kind() == Binding.Kind.BUFFER ? buffers[resource.index()] : null;
        boolean refusesWrites = buffer != null && buffer.contents().isReadOnly();
        worker.dispatch().set(JAVA_LONG, WRITABLE_LENGTHS + element, refusesWrites ? 0 : length);
    }
}

package io.github.metaljava.apple;

import io.github.metaljava.apple.bindings.Bindings;
import io.github.metaljava.apple.bindings.MTLSize;
import io.github.metaljava.apple.bindings.Messages;
import io.github.metaljava.apple.bindings.NSRange;
import io.github.metaljava.internal.command.CommandChunk;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.ref.Reference;

/**
 * Messages for a compute encoder, written down in native memory so that they can be sent any number of times. Each is
 * its kind and then its arguments, as 64-bit words. Metal reads the arrays and the bytes where they lie.
 */
final class MessageTape {
    /** The pipeline, and a spare word. */
    static final int PIPELINE = 0;

    /** The first index, the count, the buffers and their offsets. */
    static final int BUFFERS = 1;

    /** The index, the length and the bytes. */
    static final int BYTES = 2;

    /** Three sides of the grid, and three of a group. */
    static final int THREADS = 3;

    static final int GROUPS = 4;

    /** The buffer of the counts, their offset, a spare word, and three sides of a group. */
    static final int INDIRECT = 5;

    /** The length and the index. */
    static final int THREADGROUP_MEMORY = 6;

    /** The object and the index. */
    static final int TEXTURE = 7;

    static final int SAMPLER = 8;

    /** The buffer and its usage. */
    static final int USE = 9;

    private static final MethodHandle SET_PIPELINE = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_setComputePipelineState_$address(),
            Bindings.MTLComputeCommandEncoder_setComputePipelineState_$descriptor());
    private static final MethodHandle SET_BUFFER = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_setBuffer_offset_atIndex_$address(),
            Bindings.MTLComputeCommandEncoder_setBuffer_offset_atIndex_$descriptor());
    private static final MethodHandle SET_BUFFERS = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_setBuffers_offsets_withRange_$address(),
            Bindings.MTLComputeCommandEncoder_setBuffers_offsets_withRange_$descriptor());
    private static final MethodHandle SET_BYTES = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_setBytes_length_atIndex_$address(),
            Bindings.MTLComputeCommandEncoder_setBytes_length_atIndex_$descriptor());
    private static final MethodHandle DISPATCH_THREADS = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_dispatchThreads_threadsPerThreadgroup_$address(),
            Bindings.MTLComputeCommandEncoder_dispatchThreads_threadsPerThreadgroup_$descriptor());
    private static final MethodHandle DISPATCH_GROUPS = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_dispatchThreadgroups_threadsPerThreadgroup_$address(),
            Bindings.MTLComputeCommandEncoder_dispatchThreadgroups_threadsPerThreadgroup_$descriptor());
    private static final MethodHandle DISPATCH_INDIRECT = Messages.withLongs(
            Bindings
                    .MTLComputeCommandEncoder_dispatchThreadgroupsWithIndirectBuffer_indirectBufferOffset_threadsPerThreadgroup_$address(),
            Bindings
                    .MTLComputeCommandEncoder_dispatchThreadgroupsWithIndirectBuffer_indirectBufferOffset_threadsPerThreadgroup_$descriptor());
    private static final MethodHandle SET_THREADGROUP_MEMORY = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_setThreadgroupMemoryLength_atIndex_$address(),
            Bindings.MTLComputeCommandEncoder_setThreadgroupMemoryLength_atIndex_$descriptor());
    private static final MethodHandle SET_TEXTURE = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_setTexture_atIndex_$address(),
            Bindings.MTLComputeCommandEncoder_setTexture_atIndex_$descriptor());
    private static final MethodHandle SET_SAMPLER = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_setSamplerState_atIndex_$address(),
            Bindings.MTLComputeCommandEncoder_setSamplerState_atIndex_$descriptor());
    private static final MethodHandle USE_RESOURCE = Messages.withLongs(
            Bindings.MTLComputeCommandEncoder_useResource_usage_$address(),
            Bindings.MTLComputeCommandEncoder_useResource_usage_$descriptor());

    private static final int WORD = Long.BYTES;

    /** The JIT folds the checks of a constant segment away. Those of any other cost five times the access. */
    private static final MemorySegment ALL_MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    private final MemorySegment range = NSRange.allocate(Arena.ofAuto());
    private final MemorySegment grid = MTLSize.allocate(Arena.ofAuto());
    private final MemorySegment group = MTLSize.allocate(Arena.ofAuto());
    private MemorySegment memory = Arena.ofAuto().allocate(256, WORD);
    private long length;

    /** Returns the position of the next message. */
    long length() {
        return length;
    }

    void clear() {
        length = 0;
    }

    /** Begins a message, and returns the address for the words of its arguments. */
    private long begin(int kind, long words) {
        long end = length + (1 + words) * WORD;
        if (end > memory.byteSize()) {
            memory = Arena.ofAuto().allocate(end + end / 2, WORD).copyFrom(memory);
        }
        long at = memory.address() + length;
        length = end;
        put(at, 0, kind);
        return at + WORD;
    }

    private static void put(long at, long word, long value) {
        ALL_MEMORY.set(ValueLayout.JAVA_LONG_UNALIGNED, at + word * WORD, value);
    }

    private static long get(long at, long word) {
        return ALL_MEMORY.get(ValueLayout.JAVA_LONG_UNALIGNED, at + word * WORD);
    }

    void add(int kind, long first, long second) {
        long at = begin(kind, 2);
        put(at, 0, first);
        put(at, 1, second);
    }

    /** Takes the whole tables. */
    void addBuffers(int first, int count, long[] buffers, long[] offsets) {
        long at = begin(BUFFERS, 2 + 2L * count);
        put(at, 0, first);
        put(at, 1, count);
        for (int i = 0; i < count; i++) {
            put(at, 2L + i, buffers[first + i]);
            put(at, 2L + count + i, offsets[first + i]);
        }
    }

    void addBytes(int index, int[] words, int bytes) {
        long at = begin(BYTES, 2L + Math.ceilDiv(bytes, WORD));
        put(at, 0, index);
        put(at, 1, bytes);
        MemorySegment.copy(
                words, 0, ALL_MEMORY, ValueLayout.JAVA_INT_UNALIGNED, at + 2 * WORD, CommandChunk.wordsFor(bytes));
    }

    void addLaunch(int kind, long x, long y, long z, int groupX, int groupY, int groupZ) {
        long at = begin(kind, 6);
        put(at, 0, x);
        put(at, 1, y);
        put(at, 2, z);
        put(at, 3, groupX);
        put(at, 4, groupY);
        put(at, 5, groupZ);
    }

    /** Sends the messages between two positions to the encoder at an address. */
    void send(long encoder, long from, long to) {
        try {
            sendAll(encoder, memory.address() + from, memory.address() + to);
        } catch (Throwable e) {
            throw Messages.unchecked(e);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private void sendAll(long encoder, long start, long end) throws Throwable {
        for (long next = start; next < end; ) {
            int kind = (int) get(next, 0);
            long at = next + WORD;
            long words = switch (kind) {
                case PIPELINE -> sendPipeline(encoder, at);
                case BUFFERS -> sendBuffers(encoder, at);
                case BYTES -> sendBytes(encoder, at);
                case THREADS, GROUPS, INDIRECT -> sendLaunch(encoder, kind, at);
                default -> sendOther(encoder, kind, get(at, 0), get(at, 1));
            };
            next = at + words * WORD;
        }
    }

    // Each of these returns the number of words.

    private static long sendPipeline(long encoder, long at) throws Throwable {
        SET_PIPELINE.invokeExact(encoder, get(at, 0));
        return 2;
    }

    private long sendBuffers(long encoder, long at) throws Throwable {
        long count = get(at, 1);
        if (count == 1) {
            SET_BUFFER.invokeExact(encoder, get(at, 2), get(at, 3), get(at, 0));
        } else {
            put(range.address(), 0, get(at, 0));
            put(range.address(), 1, count);
            SET_BUFFERS.invokeExact(encoder, at + 2 * WORD, at + (2 + count) * WORD, range);
        }
        return 2 + 2 * count;
    }

    private static long sendBytes(long encoder, long at) throws Throwable {
        long length = get(at, 1);
        SET_BYTES.invokeExact(encoder, at + 2 * WORD, length, get(at, 0));
        return 2 + ((length + WORD - 1) >>> 3);
    }

    private long sendLaunch(long encoder, int kind, long at) throws Throwable {
        copySize(at, grid.address());
        copySize(at + 3 * WORD, group.address());
        if (kind == THREADS) {
            DISPATCH_THREADS.invokeExact(encoder, grid, group);
        } else if (kind == GROUPS) {
            DISPATCH_GROUPS.invokeExact(encoder, grid, group);
        } else {
            DISPATCH_INDIRECT.invokeExact(encoder, get(at, 0), get(at, 1), group);
        }
        return 6;
    }

    private static void copySize(long from, long to) {
        put(to, 0, get(from, 0));
        put(to, 1, get(from, 1));
        put(to, 2, get(from, 2));
    }

    private static long sendOther(long encoder, int kind, long first, long second) throws Throwable {
        switch (kind) {
            case THREADGROUP_MEMORY -> SET_THREADGROUP_MEMORY.invokeExact(encoder, first, second);
            case TEXTURE -> SET_TEXTURE.invokeExact(encoder, first, second);
            case SAMPLER -> SET_SAMPLER.invokeExact(encoder, first, second);
            default -> USE_RESOURCE.invokeExact(encoder, first, second);
        }
        return 2;
    }
}

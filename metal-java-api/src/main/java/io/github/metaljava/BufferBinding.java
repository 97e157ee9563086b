package io.github.metaljava;

import io.github.metaljava.internal.commands.FlatCommandList;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One entry of an encoder's buffer table: what the user has bound there, and what the backend was last told. */
final class BufferBinding {
    private static final byte[] NO_BYTES = {};
    private static final VarHandle FOUR_BYTES =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final MemorySegment NO_SEGMENT = MemorySegment.ofArray(NO_BYTES);

    final int index;

    /** Null for inline bytes, and when nothing is bound. */
    @Nullable
    BufferView view;

    /** From the start of the allocation. */
    long offset;

    /** -1 when nothing is bound. */
    long length = -1;

    /** What a value with pointers refers to. */
    @Nullable
    Pointees pointees;

    /** How much of what is bound is in {@link #valueBytes()}: all if it is inline, and nothing of a user's buffer. */
    int knownBytes;

    private @Nullable Use use;
    private byte[] bytes = NO_BYTES;
    private MemorySegment segment = NO_SEGMENT;

    /** The number of the buffer in the command list, or -1 for none. */
    private int sentBuffer = -1;

    private int sentFourBytes;
    private long sentOffset;
    private long sentLength = -1;
    private byte[] sentBytes = NO_BYTES;

    BufferBinding(int index) {
        this.index = index;
    }

    /** Binds a buffer. Without a use, the recording takes hold of it only if the dispatch is accepted. */
    void setBuffer(BufferView buffer, long from, @Nullable Use kept) {
        view = buffer;
        offset = buffer.offset + from;
        length = buffer.byteSize - from;
        use = kept;
        pointees = null;
        knownBytes = 0;
    }

    /** Binds the buffer of a large value, and keeps a copy of the value's start for extents to read. */
    void setSpilled(BufferView buffer, MemorySegment start, @Nullable Use kept) {
        setBytes(start);
        setBuffer(buffer, 0, kept);
        knownBytes = (int) start.byteSize();
    }

    void setBytes(MemorySegment source) {
        int size = (int) source.byteSize();
        reserve(size);
        // Copy first: a segment that is closed, or confined to another thread, must leave the binding as it was.
        if (size == Integer.BYTES) {
            FOUR_BYTES.set(bytes, 0, source.get(ValueLayout.JAVA_INT_UNALIGNED, 0));
        } else {
            MemorySegment.copy(source, ValueLayout.JAVA_BYTE, 0, bytes, 0, size);
        }
        becomeInline(size);
    }

    /** Binds an int, a uint or a float, which is what most values are. */
    void setFourBytes(int bits) {
        reserve(Integer.BYTES);
        FOUR_BYTES.set(bytes, 0, bits);
        becomeInline(Integer.BYTES);
    }

    /** Binds so many zeros, and returns memory that starts with them. */
    MemorySegment setZeros(int size) {
        reserve(size);
        Arrays.fill(bytes, 0, size, (byte) 0);
        becomeInline(size);
        return segment;
    }

    private void reserve(int size) {
        if (bytes.length < size) {
            bytes = Arrays.copyOf(bytes, Math.max(size, 16));
            segment = MemorySegment.ofArray(bytes);
        }
    }

    private void becomeInline(int size) {
        view = null;
        use = null;
        pointees = null;
        offset = 0;
        length = size;
        knownBytes = size;
    }

    MemorySegment valueBytes() {
        return segment;
    }

    /** Takes on a value that was written into another binding. */
    void copyOf(BufferBinding other) {
        MemorySegment known = other.segment.asSlice(0, other.knownBytes);
        if (other.view != null) {
            setSpilled(other.view, known, other.use);
        } else {
            setBytes(known);
        }
        pointees = other.pointees;
    }

    /** Has the work keep the buffer, and those that a value refers to. */
    void keep(Work work) {
        if (view != null && use == null) {
            use = work.use(view);
        }
        if (pointees != null) {
            pointees.keep(work);
        }
    }

    /** Notes the access, and records the binding unless the backend has it already. */
    void send(Slot slot, Work work, AccessLog log, FlatCommandList sink) {
        if (length <= 0) {
            return;
        }
        if (pointees != null) {
            pointees.send(work, log, sink);
        }
        Use kept = use;
        if (kept == null) {
            sendInline(sink);
            return;
        }
        log.note(kept, offset, length, slot.writable);
        int buffer = kept.listed();
        if (buffer != sentBuffer || offset != sentOffset || length != sentLength) {
            sink.setBuffer(index, buffer, offset, length);
            sentBuffer = buffer;
            sentOffset = offset;
            sentLength = length;
        }
    }

    private void sendInline(FlatCommandList sink) {
        int size = (int) length;
        boolean sameKind = sentBuffer < 0 && length == sentLength;
        if (size == Integer.BYTES) {
            int bits = (int) FOUR_BYTES.get(bytes, 0);
            if (!sameKind || bits != sentFourBytes) {
                sink.setFourBytes(index, bits);
                sentFourBytes = bits;
            }
        } else if (!sameKind || !Arrays.equals(bytes, 0, size, sentBytes, 0, size)) {
            if (sentBytes.length < size) {
                sentBytes = Arrays.copyOf(sentBytes, bytes.length);
            }
            sink.setBytes(index, bytes, 0, size);
            System.arraycopy(bytes, 0, sentBytes, 0, size);
        }
        sentBuffer = -1;
        sentLength = length;
    }
}

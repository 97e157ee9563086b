package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.portable.codegen.Abi;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The buffers whose addresses a kernel may follow: those that its arguments point to and, as in Metal, those that are
 * bound to it.
 */
final class ReachableBuffers {
    private static final long TABLE = Abi.offset(Abi.DISPATCH, "reachable");
    private static final long COUNT = Abi.offset(Abi.DISPATCH, "reachable_count");
    private static final long ENTRY_BYTES = Abi.REACHABLE.byteSize();
    private static final long BASE = Abi.offset(Abi.REACHABLE, "base");
    private static final long LENGTH = Abi.offset(Abi.REACHABLE, "length");
    private static final long WRITABLE_LENGTH = Abi.offset(Abi.REACHABLE, "writable_length");
    private static final long PARAMETER = Abi.offset(Abi.REACHABLE, "parameter");
    private static final long PARAMETER_OFFSET = Abi.offset(Abi.REACHABLE, "parameter_offset");

    private final Set<CpuBuffer> opened = new HashSet<>();
    private @Nullable Allocation table;

    /** How much of a buffer a dispatch could read and write through its address. */
    record Reach(long length, long writableLength) {}

    static Reach reachOf(MemorySegment dispatch, int id) {
        if (id >= dispatch.get(JAVA_LONG, COUNT)) {
            return new Reach(0, 0);
        }
        MemorySegment entry = MemorySegment.ofAddress(dispatch.get(JAVA_LONG, TABLE) + id * ENTRY_BYTES)
                .reinterpret(ENTRY_BYTES);
        return new Reach(entry.get(JAVA_LONG, LENGTH), entry.get(JAVA_LONG, WRITABLE_LENGTH));
    }

    void declare(List<Argument.Pointer> pointers) throws BackendFailure {
        for (Argument.Pointer pointer : pointers) {
            open((CpuBuffer) pointer.target().buffer(), pointer.written());
        }
    }

    /**
     * Adds a parameter's buffer. If that is the only way to the buffer, its addresses lead back to the parameter and
     * its slice. Otherwise an address does not tell which way it came, and the whole buffer is its bounds.
     */
    void bind(CpuBuffer buffer, long offset, int region, boolean written) throws BackendFailure {
        boolean only = !opened.contains(buffer);
        MemorySegment entry = open(buffer, written);
        entry.set(JAVA_LONG, PARAMETER, only ? region : 0);
        entry.set(JAVA_LONG, PARAMETER_OFFSET, only ? offset : 0);
    }

    void publishTo(MemorySegment dispatch) throws BackendFailure {
        MemorySegment entries = tableWith(0);
        dispatch.set(JAVA_LONG, TABLE, entries.address());
        dispatch.set(JAVA_LONG, COUNT, entries.byteSize() / ENTRY_BYTES);
    }

    /** Forgets everything, and frees the table. */
    void clear() {
        opened.clear();
        if (table != null) {
            table.release();
            table = null;
        }
    }

    private MemorySegment open(CpuBuffer buffer, boolean written) throws BackendFailure {
        opened.add(buffer);
        MemorySegment contents = buffer.contents();
        MemorySegment entry = entry(buffer.id());
        entry.set(JAVA_LONG, BASE, contents.address());
        entry.set(JAVA_LONG, LENGTH, contents.byteSize());
        if (written && !contents.isReadOnly()) {
            entry.set(JAVA_LONG, WRITABLE_LENGTH, contents.byteSize());
        }
        return entry;
    }

    private MemorySegment entry(int id) throws BackendFailure {
        return tableWith(id).asSlice(id * ENTRY_BYTES, ENTRY_BYTES);
    }

    private MemorySegment tableWith(int id) throws BackendFailure {
        Allocation old = table;
        if (old != null && id * ENTRY_BYTES < old.contents().byteSize()) {
            return old.contents();
        }
        Allocation larger = Allocation.zeroed(2 * (id + 1L) * ENTRY_BYTES);
        if (old != null) {
            larger.contents().copyFrom(old.contents());
            old.release();
        }
        table = larger;
        return larger.contents();
    }
}

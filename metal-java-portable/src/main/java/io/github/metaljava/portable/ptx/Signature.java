package io.github.metaljava.portable.ptx;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import io.github.metaljava.portable.msl.Parameter;
import java.util.List;
import java.util.Optional;

/**
 * How a kernel is called. Its parameters are twelve {@code uint}s and then one for each slot. The twelve are three each
 * of the grid's threads, its threadgroups, the threads of a threadgroup, and the position of the launch's first group.
 *
 * @param maxThreads the largest threadgroup that the source allows
 * @param requiredSize the only one that it allows, if it says so
 */
public record Signature(
        List<Binding> bindings,
        List<Slot> slots,
        Shape shape,
        int maxThreads,
        int threadgroupBytes,
        Optional<GroupSize> requiredSize) {
    /** The name of the function in every module. */
    public static final String ENTRY = "metal_kernel";

    public static final int SIMD_WIDTH = 32;
    public static final int MAX_THREADS = 1024;
    public static final int MAX_THREADGROUP_BYTES = 32768;
    public static final int GEOMETRY_BYTES = 48;
    public static final int MAX_SLOTS = 2 * Parameter.Resource.TABLE_SIZE;

    /** The most that all values take together, of the 4,096 bytes that a launch can carry. */
    public static final int MAX_VALUE_BYTES = 3072;

    /** What the offset of each threadgroup parameter is a multiple of. */
    public static final int THREADGROUP_ALIGNMENT = 128;

    /** How a parameter reaches the kernel. */
    public enum Passing {
        /** The address of a buffer that may be written. */
        ADDRESS,
        /** The address of a buffer that is only read. */
        READ_ADDRESS,
        /** The first bytes of a buffer that is only read. */
        VALUE,
        /** A {@code uint} offset into the launch's shared memory. */
        THREADGROUP
    }

    /**
     * A parameter that the code uses.
     *
     * @param bytes the size of a value; otherwise 0
     */
    public record Slot(Passing passing, int index, int bytes) {}

    /** The grids that the fast variant can run. */
    public enum Shape {
        /** Threadgroups are whole, except for the last of each row. */
        RAGGED_ROWS,
        WHOLE_GROUPS,
        /** Threadgroups are whole, and so are their SIMD groups. */
        WHOLE_SIMD_GROUPS,
        /** Threadgroups are whole, and each of their rows is made of whole SIMD groups. */
        SIMD_ROWS
    }
}

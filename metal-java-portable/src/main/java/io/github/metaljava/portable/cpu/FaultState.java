package io.github.metaljava.portable.cpu;

import io.github.metaljava.portable.codegen.Abi;
import io.github.metaljava.portable.codegen.Region;
import io.github.metaljava.portable.ir.SourceLine;
import io.github.metaljava.portable.kernel.Access;
import io.github.metaljava.portable.msl.Parameter;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a worker's state after a fault, and describes its threads and source lines. */
record FaultState(CpuPipeline pipeline, KernelCode code, MemorySegment dispatch, MemorySegment worker) {
    int workerInt(String field, int element) {
        return worker.get(ValueLayout.JAVA_INT, Abi.offset(Abi.WORKER, field) + (long) Integer.BYTES * element);
    }

    long workerLong(String field) {
        return worker.get(ValueLayout.JAVA_LONG, Abi.offset(Abi.WORKER, field));
    }

    long ofSlot(String field, Parameter.Resource resource) {
        return dispatch.get(
                ValueLayout.JAVA_LONG, Abi.offset(Abi.DISPATCH, field) + (long) Long.BYTES * Abi.slot(resource));
    }

    Access access(String field, int element) {
        return code.host().accesses().get(workerInt(field, element));
    }

    /** A pointer that was made from a number can name any region. */
    Region faultRegion() {
        int number = workerInt("fault_region", 0);
        List<Region> regions = code.host().regions();
        return number < regions.size() ? regions.get(number) : new Region.Nowhere();
    }

    /** Returns the lines of a report that name a thread of the current group, and where it is. */
    String location(int index, @Nullable SourceLine line) {
        long[] group = new long[3];
        long[] size = new long[3];
        Arrays.setAll(group, axis -> Integer.toUnsignedLong(workerInt("position", axis)));
        Arrays.setAll(size, axis -> workerInt("size", axis));
        return thread(group, size, index) + lines(line);
    }

    /** Does the same for the group with this number. */
    String location(long groupNumber, int index, @Nullable SourceLine line) {
        long[] group = new long[3];
        long[] size = new long[3];
        long rest = groupNumber;
        for (int axis = 0; axis < 3; axis++) {
            group[axis] = rest % side("grid_groups", axis);
            rest /= side("grid_groups", axis);
            long full = side("group_size", axis);
            size[axis] = Math.min(full, side("grid_threads", axis) - group[axis] * full);
        }
        return thread(group, size, index) + lines(line);
    }

    static String lines(@Nullable SourceLine line) {
        StringBuilder text = new StringBuilder();
        for (SourceLine at = line; at != null && at.line() > 0; at = at.caller()) {
            text.append(at.equals(line) ? "\n  at " : "\n  called from ").append(at);
        }
        return text.toString();
    }

    private String thread(long[] group, long[] size, int number) {
        long[] local = new long[3];
        long[] global = new long[3];
        long index = number;
        for (int axis = 0; axis < 3; axis++) {
            local[axis] = index % size[axis];
            index /= size[axis];
            long full = side("group_size", axis);
            global[axis] = group[axis] * full + local[axis];
            // The worker's row may span several groups.
            group[axis] += local[axis] / full;
            local[axis] %= full;
        }
        return "\n  in thread " + triple(global) + " of the grid, which is " + triple(local) + " of threadgroup "
                + triple(group);
    }

    private long side(String field, int axis) {
        return Integer.toUnsignedLong(
                dispatch.get(ValueLayout.JAVA_INT, Abi.offset(Abi.DISPATCH, field) + (long) Integer.BYTES * axis));
    }

    private static String triple(long[] position) {
        return "(" + position[0] + ", " + position[1] + ", " + position[2] + ")";
    }
}

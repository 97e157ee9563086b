package io.github.metaljava.internal.model;

import io.github.metaljava.internal.context.Sizes;
import org.jspecify.annotations.Nullable;

/**
 * What is inside a {@code Grid}.
 *
 * @param countsGroups whether {@code x}, {@code y} and {@code z} count whole groups, and not threads
 * @param indirect the buffer that holds the numbers of groups, in their place
 * @param groupX 0, like the other two, until there is a group size
 */
public record GridSpec(
        boolean countsGroups,
        @Nullable BufferView indirect,
        long x,
        long y,
        long z,
        int groupX,
        int groupY,
        int groupZ) {
    public static final int INDIRECT_BYTES = 3 * Integer.BYTES;

    public GridSpec withGroup(int width, int height, int depth) {
        return new GridSpec(countsGroups, indirect, x, y, z, width, height, depth);
    }

    public boolean hasGroupSize() {
        return groupX > 0;
    }

    public boolean isEmpty() {
        return x == 0 || y == 0 || z == 0;
    }

    public long threads() {
        return Sizes.times(threads(0), threads(1), threads(2));
    }

    /** Returns the number of threads along an axis, from 0 for x. */
    public long threads(int axis) {
        return countsGroups ? Sizes.times(count(axis), groupSize(axis)) : count(axis);
    }

    public long groups() {
        return Sizes.times(groups(0), groups(1), groups(2));
    }

    public long groups(int axis) {
        return countsGroups ? count(axis) : Math.ceilDiv(count(axis), groupSize(axis));
    }

    public int groupSize(int axis) {
        return axis == 0 ? groupX : axis == 1 ? groupY : groupZ;
    }

    private long count(int axis) {
        return axis == 0 ? x : axis == 1 ? y : z;
    }

    @Override
    public String toString() {
        return (indirect != null
                        ? "Grid.indirect(" + indirect + ")"
                        : "%s(%s, %s, %s)".formatted(countsGroups ? "Grid.groups" : "Grid.threads", x, y, z))
                + (hasGroupSize() ? ".groupSize(%s, %s, %s)".formatted(groupX, groupY, groupZ) : "");
    }
}

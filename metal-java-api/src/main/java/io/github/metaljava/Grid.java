package io.github.metaljava;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one dispatch, in one to three dimensions. Immutable.
 *
 * <p>A grid counts either threads or whole threadgroups. For a grid of threads the library picks a group size, unless
 * the kernel has a {@code threadgroup} parameter. Choose one yourself also if the kernel's own threadgroup arrays
 * assume one, which the library cannot tell.
 *
 * {@snippet class=snippets.Running region=grids}
 */
public final class Grid {
    final boolean countsGroups;
    final long x;
    final long y;
    final long z;

    /** The buffer that holds the number of groups, in place of x, y and z. */
    final @Nullable BufferView indirect;

    /** All three are 0 until a size is chosen. */
    final int groupX;

    final int groupY;
    final int groupZ;

    private Grid(
            boolean countsGroups,
            @Nullable BufferView indirect,
            long x,
            long y,
            long z,
            int groupX,
            int groupY,
            int groupZ) {
        this.indirect = indirect;
        this.countsGroups = countsGroups;
        this.x = Sizes.notNegative(x, "The grid's width");
        this.y = Sizes.notNegative(y, "The grid's height");
        this.z = Sizes.notNegative(z, "The grid's depth");
        this.groupX = groupX;
        this.groupY = groupY;
        this.groupZ = groupZ;
    }

    /**
     * {@return a grid of exactly so many threads} The groups at the far edges may be smaller than the others.
     *
     * @param x the width
     * @rule negative-size
     */
    public static Grid threads(long x) {
        return threads(x, 1, 1);
    }

    /**
     * {@return a grid of exactly so many threads}
     *
     * @param x the width
     * @param y the height
     * @rule negative-size
     */
    public static Grid threads(long x, long y) {
        return threads(x, y, 1);
    }

    /**
     * {@return a grid of exactly so many threads}
     *
     * @param x the width
     * @param y the height
     * @param z the depth
     * @rule negative-size
     */
    public static Grid threads(long x, long y, long z) {
        return new Grid(false, null, x, y, z, 0, 0, 0);
    }

    /**
     * {@return a grid of so many whole threadgroups} It needs a {@link #groupSize(int)}.
     *
     * @param x the width
     * @rule negative-size
     */
    public static Grid groups(long x) {
        return groups(x, 1, 1);
    }

    /**
     * {@return a grid of so many whole threadgroups}
     *
     * @param x the width
     * @param y the height
     * @rule negative-size
     */
    public static Grid groups(long x, long y) {
        return groups(x, y, 1);
    }

    /**
     * {@return a grid of so many whole threadgroups}
     *
     * @param x the width
     * @param y the height
     * @param z the depth
     * @rule negative-size
     */
    public static Grid groups(long x, long y, long z) {
        return new Grid(true, null, x, y, z, 0, 0, 0);
    }

    /**
     * {@return a grid whose size the device reads when the work runs} So an earlier kernel can decide it. It needs a
     * {@link #groupSize(int)}.
     *
     * @param groupCounts a buffer or slice that starts with three {@code uint}s: the groups along x, y and z
     */
    public static Grid indirect(DeviceBuffer groupCounts) {
        return new Grid(true, groupCounts.view, 1, 1, 1, 0, 0, 0);
    }

    /**
     * {@return this grid, in threadgroups of the given size}
     *
     * @param x the width of a group, in threads
     * @rule empty-group negative-size
     */
    public Grid groupSize(int x) {
        return groupSize(x, 1, 1);
    }

    /**
     * {@return this grid, in threadgroups of the given size}
     *
     * @param x the width of a group, in threads
     * @param y the height of a group, in threads
     * @rule empty-group negative-size
     */
    public Grid groupSize(int x, int y) {
        return groupSize(x, y, 1);
    }

    /**
     * {@return this grid, in threadgroups of the given size}
     *
     * @param x the width of a group, in threads
     * @param y the height of a group, in threads
     * @param z the depth of a group, in threads
     * @rule empty-group negative-size
     */
    public Grid groupSize(int x, int y, int z) {
        if (Sizes.notNegative(Math.min(x, Math.min(y, z)), "A side of the group") == 0) {
            throw Rule.EMPTY_GROUP.broken(
                    "A group of %s x %s x %s has no threads. Make each side at least 1.".formatted(x, y, z));
        }
        return new Grid(countsGroups, indirect, this.x, this.y, this.z, x, y, z);
    }

    boolean hasGroupSize() {
        return groupX > 0;
    }

    boolean isEmpty() {
        return x == 0 || y == 0 || z == 0;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid grid
                && indirect == grid.indirect
                && countsGroups == grid.countsGroups
                && x == grid.x
                && y == grid.y
                && z == grid.z
                && groupX == grid.groupX
                && groupY == grid.groupY
                && groupZ == grid.groupZ;
    }

    @Override
    public int hashCode() {
        return Objects.hash(x, y, z, groupX, groupY, groupZ);
    }

    @Override
    public String toString() {
        return (indirect != null
                        ? "Grid.indirect(" + indirect + ")"
                        : "%s(%s, %s, %s)".formatted(countsGroups ? "Grid.groups" : "Grid.threads", x, y, z))
                + (hasGroupSize() ? ".groupSize(%s, %s, %s)".formatted(groupX, groupY, groupZ) : "");
    }
}

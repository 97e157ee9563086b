package io.github.metaljava;

import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.context.Sizes;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.GridSpec;
import org.jspecify.annotations.Nullable;

/**
 * The threads of one dispatch, in one to three dimensions. Immutable.
 *
 * <p>A grid counts either threads or whole threadgroups. For a grid of threads the library picks a group size, unless
 * the kernel has a {@code threadgroup} parameter. Choose one yourself also if the kernel's own threadgroup arrays
 * assume one, which the library cannot tell. A kernel that declares {@code [[required_threads_per_threadgroup]]} gets
 * that size with any grid, and refuses another.
 *
 * {@snippet class=snippets.Running region=grids}
 *
 * @metal MTLComputePipelineState requiredThreadsPerThreadgroup
 */
public final class Grid {
    final GridSpec spec;

    private Grid(GridSpec spec) {
        this.spec = spec;
    }

    private Grid(boolean countsGroups, @Nullable BufferView indirect, long x, long y, long z) {
        this(new GridSpec(
                countsGroups,
                indirect,
                Sizes.notNegative(x, "The grid's width"),
                Sizes.notNegative(y, "The grid's height"),
                Sizes.notNegative(z, "The grid's depth"),
                0,
                0,
                0));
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
        return new Grid(false, null, x, y, z);
    }

    /**
     * {@return a grid of so many whole threadgroups} It needs a {@link #groupSize(int)}, unless the kernel
     * declares one.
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
        return new Grid(true, null, x, y, z);
    }

    /**
     * {@return a grid whose size the device reads when the work runs} So an earlier kernel can decide it. It needs a
     * {@link #groupSize(int)}, unless the kernel declares one.
     *
     * @param groupCounts a buffer or slice that starts with three {@code uint}s: the groups along x, y and z
     */
    public static Grid indirect(DeviceBuffer groupCounts) {
        return new Grid(true, groupCounts.view, 1, 1, 1);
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
            throw RuleId.EMPTY_GROUP.broken(
                    "A group of %s x %s x %s has no threads. Make each side at least 1.".formatted(x, y, z));
        }
        return new Grid(spec.withGroup(x, y, z));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Grid that && spec.equals(that.spec);
    }

    @Override
    public int hashCode() {
        return spec.hashCode();
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}

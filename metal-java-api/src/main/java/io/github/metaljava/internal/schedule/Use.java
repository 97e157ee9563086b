package io.github.metaljava.internal.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one resource that one piece of work reads and writes. They stop changing when its list is sealed.
 *
 * <p>Most work conflicts with nothing, so accesses are only logged, and become ranges when someone asks.
 */
public final class Use {
    private static final Access[] KINDS = Access.values();

    /** Entries of the log, newest first, and then the ranges that have been worked out from those before. */
    sealed interface History {}

    private record Logged(
            long start, long end, int order, @Nullable History earlier) implements History {}

    /** The bytes that are read, and those that are updated, before they are written; and those that may be written. */
    record Ranges(ByteRanges read, ByteRanges updated, ByteRanges written) implements History {
        private void add(Logged next) {
            Access access = KINDS[next.order % KINDS.length];
            if (access != Access.WRITE) {
                (access == Access.READ ? read : updated).addExcept(next.start, next.end, written);
            }
            if (access != Access.READ) {
                written.add(next.start, next.end);
            }
        }
    }

    public final Resource resource;

    /** What the list's commands call the resource. */
    public final int number;

    /** The use that the same list began before this one. */
    public final @Nullable Use next;

    private @Nullable Work work;

    /** The latest entry of the log, which is empty if there is none. Most logs never need another. */
    private long start;

    private long end;

    /** It sorts by command, and then by kind: a command does not read what it writes itself, so its reads come first. */
    private int order;

    private @Nullable History earlier;
    private boolean writes;

    Use(Resource resource, int number, @Nullable Use next) {
        this.resource = resource;
        this.number = number;
        this.next = next;
    }

    /** Returns a chain with the same accesses, for another commit of a prepared list. */
    static @Nullable Use copyOf(@Nullable Use first) {
        Use copies = null;
        for (Use use = first; use != null; use = use.next) {
            copies = new Use(use.resource, use.number, copies);
            copies.earlier = use.ranges();
            copies.writes = use.writes;
        }
        return copies;
    }

    void commit(Work committed) {
        work = committed;
    }

    /** Returns the work of a use that has been committed. */
    Work work() {
        return Objects.requireNonNull(work);
    }

    /** Notes an access of the command at a position, in bytes from the start of the resource. */
    @SuppressWarnings("EnumOrdinal") // The kinds are declared in the order in which a command's accesses count.
    void note(long offset, long length, Access access, int command) {
        long from = resource.base + offset;
        boolean addsNothing = start <= from
                && from + length <= end
                && order < command * KINDS.length
                && (access == Access.READ || order % KINDS.length != Access.READ.ordinal());
        if (length > 0 && !addsNothing) {
            push();
            start = from;
            end = from + length;
            order = command * KINDS.length + access.ordinal();
            writes |= access != Access.READ;
        }
    }

    private void push() {
        if (start < end) {
            earlier = new Logged(start, end, order, earlier);
            end = start;
        }
    }

    /** Takes back the accesses of a command that was refused halfway. */
    void forget(int command) {
        push();
        while (earlier instanceof Logged entry && entry.order / KINDS.length == command) {
            earlier = entry.earlier;
        }
    }

    synchronized Ranges ranges() {
        push();
        if (earlier instanceof Ranges known) {
            return known;
        }
        List<Logged> log = new ArrayList<>();
        for (; earlier instanceof Logged entry; earlier = entry.earlier) {
            log.add(entry);
        }
        Ranges ranges = earlier instanceof Ranges known
                ? known
                : new Ranges(new ByteRanges(), new ByteRanges(), new ByteRanges());
        log.sort(Comparator.comparingInt(Logged::order));
        log.forEach(ranges::add);
        earlier = ranges;
        return ranges;
    }

    /** Returns the bytes that are read before they are written. */
    public ByteRanges read() {
        return ranges().read;
    }

    /** Returns the bytes that may be written. */
    public ByteRanges written() {
        return ranges().written;
    }

    /** Returns where the accesses start, as the hazards count bytes. With none, that is after {@link #end()}. */
    public long start() {
        return Math.min(read().start(), written().start());
    }

    public long end() {
        return Math.max(read().end(), written().end());
    }

    public boolean writes() {
        return writes;
    }

    /** Returns whether the order of another access against this use matters. */
    public boolean conflictsWith(Access access, long start, long end) {
        return (writes && written().overlaps(start, end)) || (access != Access.READ && read().overlaps(start, end));
    }

    public boolean conflictsWith(Use other) {
        return touchesResultsOf(other) || (writes && written().overlaps(other.read()));
    }

    public boolean touchesResultsOf(Use other) {
        return other.writes && (read().overlaps(other.written()) || written().overlaps(other.written()));
    }
}

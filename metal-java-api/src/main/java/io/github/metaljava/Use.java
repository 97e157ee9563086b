package io.github.metaljava;

import io.github.metaljava.internal.commands.AccessedBytes;
import io.github.metaljava.internal.layout.Layout;
import org.jspecify.annotations.Nullable;

/** The bytes of one resource that one piece of work reads and writes. They stop changing at the commit. */
final class Use {
    final Work work;
    final Resource resource;
    /** How many resources the work had before this one. */
    final int number;

    private final AccessedBytes bytes = new AccessedBytes();

    /** How a buffer was last bound. Most are bound the same way again, and are then cleared already. */
    private @Nullable Layout boundElement;

    private long boundOffset;
    private long boundLength;

    /** The number of that range in the work's command list. */
    int range;

    /** The {@link Demands} that it has been cleared for. */
    long cleared;

    /** Whether all of the resource has been noted as read, and as written, so that there is nothing to add. */
    private boolean allRead;

    private boolean allWritten;

    /** The list of uses, under the lock of the resource's hazards. */
    @Nullable
    Use previous;

    @Nullable
    Use next;

    Use(Work work, Resource resource, int number) {
        this.number = number;
        this.work = work;
        this.resource = resource;
    }

    /** Notes an access, in bytes from the start of the resource. */
    void note(long offset, long length, boolean written) {
        if (!(written ? allWritten : allRead)) {
            add(offset, length, written);
        }
    }

    private void add(long offset, long length, boolean written) {
        bytes.add(resource.base + offset, resource.base + offset + length, written);
        if (length == resource.footprint) {
            allRead = true;
            allWritten |= written;
        }
    }

    @SuppressWarnings("ReferenceEquality") // A shortcut on every dispatch; an equal layout is just checked again.
    boolean wasLastBoundAs(Layout element, long offset, long length) {
        return element == boundElement && offset == boundOffset && length == boundLength;
    }

    /** Notes that a range of this buffer is bound, and has been cleared for some demands. */
    void noteBound(Layout element, long offset, long length, long demands) {
        if (!wasLastBoundAs(element, offset, length)) {
            range = work.commands.number(((Allocation) resource).backend, offset, length);
            boundElement = element;
            boundOffset = offset;
            boundLength = length;
            cleared = 0;
        }
        cleared |= demands;
    }

    void noteAll(boolean written) {
        note(0, resource.footprint, written);
    }

    /** Returns where the accesses start, as the hazards count bytes. With none, that is after {@link #end()}. */
    long start() {
        return bytes.start();
    }

    long end() {
        return bytes.end();
    }

    boolean writes() {
        return bytes.hasWrites();
    }

    boolean conflictsWith(Hazards.Access access, long start, long end) {
        return bytes.conflictsWith(start, end, access == Hazards.Access.WRITE);
    }
}

package io.github.metaljava.internal.schedule;

/**
 * What one command does to a range of a resource.
 *
 * @param handle names the resource in messages, and keeps it from counting as forgotten
 * @param offset in bytes from the start of the resource
 */
public record MemoryAccess(Resource resource, Object handle, long offset, long length, Access access) {
    /** Takes the accesses of one command, in any order, and returns the use that each belongs to. */
    public interface Sink {
        Use access(Resource resource, Object handle, long offset, long length, Access access);
    }

    public void tell(Sink sink) {
        sink.access(resource, handle, offset, length, access);
    }
}

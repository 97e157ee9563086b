package io.github.metaljava;

/** A legal allocation failed, even after forgotten buffers were freed. */
public final class OutOfDeviceMemoryException extends MetalException {
    private static final long serialVersionUID = 1;

    /** The size that was asked for. */
    private final long requestedBytes;

    /** What the handle held at the time. */
    private final long allocatedBytes;

    OutOfDeviceMemoryException(String message, long requestedBytes, long allocatedBytes) {
        super(message, null);
        this.requestedBytes = requestedBytes;
        this.allocatedBytes = allocatedBytes;
    }

    /** {@return the size that was asked for, or 0 for an object such as a queue} */
    public long requestedBytes() {
        return requestedBytes;
    }

    /** {@return what {@link Device#allocatedBytes()} was at the time} */
    public long allocatedBytes() {
        return allocatedBytes;
    }
}

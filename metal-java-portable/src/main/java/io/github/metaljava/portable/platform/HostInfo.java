package io.github.metaljava.portable.platform;

import io.github.metaljava.internal.spi.BackendFailure;

/**
 * What the system says of the processor and the memory.
 *
 * @param instructionSet text that differs between processors that cannot share machine code
 * @param memoryBytes the machine's memory, or the container's limit if that is lower
 */
public record HostInfo(String processor, String instructionSet, long memoryBytes) {
    public static HostInfo current() throws BackendFailure {
        return Platform.current().system().host();
    }
}

package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.portable.platform.OperatingSystem.Mapping;
import io.github.metaljava.portable.platform.Platform;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Iterator;

/** What the system says of this process's pages. */
public final class Mappings {
    private Mappings() {}

    public static int pageBytes() {
        Linker linker = Linker.nativeLinker();
        MethodHandle getPageSize = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("getpagesize"), FunctionDescriptor.of(ValueLayout.JAVA_INT));
        try {
            return (int) getPageSize.invokeExact();
        } catch (Throwable e) {
            throw new AssertionError("getpagesize cannot throw", e);
        }
    }

    /**
     * Returns whether every byte of a range may be written.
     *
     * @throws BackendFailure if some of them cannot even be read
     */
    static boolean isWritable(long address, long byteSize) throws BackendFailure {
        boolean writable = true;
        long next = address;
        for (Iterator<Mapping> above =
                        Platform.current().system().mappings(address).iterator();
                above.hasNext(); ) {
            Mapping mapping = above.next();
            if (Long.compareUnsigned(mapping.start(), next) > 0 || !mapping.readable()) {
                break;
            }
            writable &= mapping.writable();
            next = mapping.end();
            if (next - address >= byteSize) {
                return writable;
            }
        }
        throw new BackendFailure("The " + byteSize + " bytes at address 0x" + Long.toHexString(address)
                + " are not all mapped and readable.");
    }
}

package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.spi.BackendFailure;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What Linux says of this process's pages. */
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
        long covered = 0;
        for (String line : lines()) {
            // The lines ascend, and begin like "7f00-7f80 rw-p".
            String[] fields = line.split("[- ]", 3);
            long next = address + covered;
            long end = Long.parseUnsignedLong(fields[1], 16);
            if (Long.compareUnsigned(end, next) <= 0) {
                continue;
            }
            if (Long.compareUnsigned(Long.parseUnsignedLong(fields[0], 16), next) > 0 || fields[2].charAt(0) != 'r') {
                break;
            }
            writable &= fields[2].charAt(1) == 'w';
            covered = end - address;
            if (covered >= byteSize) {
                return writable;
            }
        }
        throw new BackendFailure("The " + byteSize + " bytes at address 0x" + Long.toHexString(address)
                + " are not all mapped and readable.");
    }

    private static List<String> lines() throws BackendFailure {
        try {
            // Only a line feed ends a line: a file's name may hold a carriage return.
            return List.of(Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                    .strip()
                    .split("\n", -1));
        } catch (IOException e) {
            throw new BackendFailure("The CPU device could not read the process's memory map: " + e.getMessage(), e);
        }
    }
}

package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.metaljava.portable.toolchain.CacheFolder;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;

/** A shared library in this process. */
final class NativeCode {
    private static final int RTLD_LAZY = 1;

    private final Arena lifetime;
    private final SymbolLookup symbols;

    private NativeCode(Arena lifetime, SymbolLookup symbols) {
        this.lifetime = lifetime;
        this.symbols = symbols;
    }

    /** Loads a copy that is deleted at once, so that nothing which happens to the cache can touch running code. */
    @SuppressWarnings("MustBeClosedChecker") // The result owns the arena.
    static NativeCode load(byte[] library, CacheFolder folder) throws IOException {
        try (CacheFolder.ScratchFile file = folder.newScratchFile()) {
            Files.write(file.path(), library);
            Arena lifetime = Arena.ofShared();
            try {
                return new NativeCode(lifetime, SymbolLookup.libraryLookup(file.path(), lifetime));
            } catch (IllegalArgumentException e) {
                lifetime.close();
                throw new IOException("the system would not load the compiled code: " + whyNotLoaded(file.path()), e);
            }
        }
    }

    /** Java does not pass on the dynamic linker's reason, so this repeats the attempt. */
    private static String whyNotLoaded(Path file) {
        Linker linker = Linker.nativeLinker();
        MethodHandle open = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("dlopen"), FunctionDescriptor.of(ADDRESS, ADDRESS, JAVA_INT));
        MethodHandle error =
                linker.downcallHandle(linker.defaultLookup().findOrThrow("dlerror"), FunctionDescriptor.of(ADDRESS));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment _ = (MemorySegment) open.invokeExact(arena.allocateFrom(file.toString()), RTLD_LAZY);
            MemorySegment reason = (MemorySegment) error.invokeExact();
            return reason.address() == 0
                    ? "it gave no reason"
                    : reason.reinterpret(Long.MAX_VALUE).getString(0);
        } catch (Throwable e) {
            throw new AssertionError("dlopen cannot throw", e);
        }
    }

    MemorySegment function(String name) {
        return symbols.findOrThrow(name);
    }

    void unload() {
        lifetime.close();
    }
}

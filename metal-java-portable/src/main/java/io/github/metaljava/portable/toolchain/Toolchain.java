package io.github.metaljava.portable.toolchain;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.portable.platform.Platform;
import java.io.IOException;
import java.nio.file.Path;

/** The pinned clang and lld. They need no compiler, header or SDK of the system's. */
public final class Toolchain {
    private final Platform host;
    private final Platform target;
    private final LlvmArchive archive;
    private final CacheFolder cache;

    Toolchain(CacheFolder cache) throws BackendFailure {
        this(cache, Platform.current());
    }

    private Toolchain(CacheFolder cache, Platform target) throws BackendFailure {
        this.host = Platform.current();
        this.target = target;
        this.archive = LlvmArchive.find(host);
        this.cache = cache;
    }

    /** Returns the toolchain in this user's cache. It is unpacked when a program is first asked for. */
    public static Toolchain ofUser() throws BackendFailure {
        requireAvailable();
        return new Toolchain(CacheFolder.ofUser());
    }

    /** Checks, without writing anything, that this platform has a clang and that the application includes it. */
    public static void requireAvailable() throws BackendFailure {
        LlvmArchive.find(Platform.current());
    }

    /** Returns the same programs, set to build libraries for another platform. */
    public Toolchain targeting(Platform other) throws BackendFailure {
        return new Toolchain(cache, other);
    }

    /** Returns the platform that libraries are built for. */
    public Platform platform() {
        return target;
    }

    /** Returns the platform that the programs run on. */
    Platform host() {
        return host;
    }

    public CacheFolder cache() {
        return cache;
    }

    /** Returns the compiler. It comes without headers, even {@code stdint.h}. */
    public Path clang() throws BackendFailure {
        return program("clang");
    }

    /** Returns the linker, {@code ld.lld}. It writes ELF unless its first option is a {@code -flavor}. */
    public Path linker() throws BackendFailure {
        return program("ld.lld");
    }

    private Path program(String name) throws BackendFailure {
        try {
            return Installation.ensure(cache, host, archive).resolve(name);
        } catch (IOException e) {
            throw new BackendFailure(
                    "Could not unpack clang, which takes up to 275 MB: " + e
                            + "\nMake room, or set XDG_CACHE_HOME to another folder.",
                    e);
        }
    }
}

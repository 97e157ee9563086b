package io.github.metaljava.portable.platform;

import io.github.metaljava.internal.spi.BackendFailure;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the compiler and the CPU device need to know of a system. */
public sealed interface OperatingSystem permits Linux, MacOs {
    /** A range of this process's pages. Addresses are unsigned. */
    record Mapping(long start, long end, boolean readable, boolean writable) {}

    /** Returns the folder for caches, relative to the user's home. */
    String caches();

    /** Returns LLVM's shared libraries: the name by which clang looks for each, and its name in the jar. */
    Map<String, String> llvmLibraries();

    /** Returns lld's options for a shared library. A missing symbol must fail when it is loaded, or before. */
    List<String> linkerOptions();

    /** Returns the resources beside this class that stand for the system's libraries in a link. */
    List<String> libraryStubs();

    HostInfo host() throws BackendFailure;

    /** Returns the memory that a process uses, with what is swapped out or compressed, or 0 once it has ended. */
    long memoryBytes(long pid);

    /** Returns the mappings that end above an address, in ascending order. */
    Stream<Mapping> mappings(long address) throws BackendFailure;
}

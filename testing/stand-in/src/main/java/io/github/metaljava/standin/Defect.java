package io.github.metaljava.standin;

/** A bug in Apple's own code, which some inputs trigger every time. A segfault or an abort really ends the process. */
public enum Defect {
    /** Compiling the source, or loading the {@code .metallib}, writes to an address that is not mapped. */
    LIBRARY_SEGFAULT,
    /** Compiling or loading blocks until the defect is removed. */
    LIBRARY_HANG,
    /** The library is made, but building any of its pipelines segfaults. */
    PIPELINE_SEGFAULT,
    PIPELINE_HANG,
    /** Building any of the library's pipelines gives the error of a compiler service that has crashed. */
    PIPELINE_INTERNAL_ERROR,
    /** Loading a package whose graph file holds the text fails an assertion, and calls {@code abort()}. */
    PACKAGE_ABORT,
    PACKAGE_HANG
}

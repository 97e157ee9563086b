package io.github.metaljava.samples.ensemble;

/** Where a thread keeps its network's activations. */
enum Scratch {
    /** A local array, which a function constant picks from a few fixed sizes. Each width needs its own pipeline. */
    LOCAL,
    /** A part of a buffer. One pipeline serves any width. */
    BUFFER;

    /** The largest array in {@code ensemble.metal}. */
    static final int WIDEST_LOCAL = 64;
}

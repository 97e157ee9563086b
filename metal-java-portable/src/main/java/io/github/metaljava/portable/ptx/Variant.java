package io.github.metaljava.portable.ptx;

/** The two forms in which each kernel is compiled. The host chooses one for each dispatch. */
public enum Variant {
    /**
     * Assumes what holds for most dispatches: the grid has the signature's {@link Signature.Shape} and fits one launch,
     * each {@link Signature.Passing#VALUE} was given as bytes, and nothing that is written overlaps what is only read.
     */
    FAST,
    /** Assumes nothing. A block is a row of whole warps, and every buffer is passed as an address. */
    GENERAL
}

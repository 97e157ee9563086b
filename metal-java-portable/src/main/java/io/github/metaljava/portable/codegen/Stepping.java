package io.github.metaljava.portable.codegen;

/** How much one call of a kernel's code does. */
public enum Stepping {
    /** Runs one row of a group whose threads never wait for each other. */
    ROWS,
    /** The same for threads that cannot tell their groups apart, so that one row may span several. */
    JOINED_ROWS,
    /** Takes some lanes of a SIMD group from one site to their next. */
    LANES,
    /** Runs a whole group, as loops over its threads from one site to the next. */
    GROUPS
}

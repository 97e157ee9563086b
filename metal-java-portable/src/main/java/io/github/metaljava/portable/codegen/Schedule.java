package io.github.metaljava.portable.codegen;

/** A way for a {@link ThreadLoop} to go through threads. Making one opens the loop. */
sealed interface Schedule permits RowLoop, GroupSchedule {
    ThreadLoop.Current thread();

    /** Closes the loop around the body, once that has been lowered. */
    Stepping close();
}

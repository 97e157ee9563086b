package io.github.metaljava.portable.cpu;

/** What the scheduler, as opposed to a kernel's own checks, can find. */
enum Finding {
    NOTHING,
    /** Two threads of a group wait at different barriers. */
    BARRIERS_DIFFER,
    RACE,
    /** The dispatch was told to stop, and a group has not begun. */
    STOPPED
}

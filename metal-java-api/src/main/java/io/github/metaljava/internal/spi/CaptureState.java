package io.github.metaljava.internal.spi;

/** Whether a GPU capture could start. It is the same for all devices of a process. */
public enum CaptureState {
    /** The process was started without the capture layer. */
    DISABLED,
    IDLE,
    RUNNING
}

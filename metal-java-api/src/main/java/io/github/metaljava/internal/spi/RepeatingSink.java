package io.github.metaljava.internal.spi;

/** A sink that keeps the sizes of its latest dispatch, so that a list need not give them again. */
public interface RepeatingSink extends CommandSink {
    /** Dispatches the same grid as the encoder's latest dispatch, which was not indirect. */
    void dispatchAgain();
}

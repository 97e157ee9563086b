package io.github.metaljava.benchmarks.cpu;

/** One way to do a piece of {@link Work}, compiled and with its buffers filled. It lives as long as its JVM. */
interface Contender {
    /** Does the work once, and waits for it. */
    void run() throws Throwable;

    /** Prepares for timing, and may spoil the output. */
    default void warmUp() {}

    float[] output() throws Throwable;
}

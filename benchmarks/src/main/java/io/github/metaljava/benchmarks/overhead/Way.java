package io.github.metaljava.benchmarks.overhead;

/** A way to get a scene's dispatches to Metal. */
interface Way {
    /** Encodes and commits one command buffer, and waits only if the queue is full. */
    void submit(int dispatches);

    /** Waits for all that was submitted. */
    void drain();
}

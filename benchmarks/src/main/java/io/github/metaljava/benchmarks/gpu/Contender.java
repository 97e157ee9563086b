package io.github.metaljava.benchmarks.gpu;

/** One way to do a piece of work. */
interface Contender {
    /** Does the work once, on an output that shows where it is not written, and returns so many of its elements. */
    float[] result(int count);

    /** Returns the device's time for so many runs, one straight after another. */
    double seconds(int runs);
}

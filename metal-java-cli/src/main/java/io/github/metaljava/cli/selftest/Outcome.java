package io.github.metaljava.cli.selftest;

/** How a test ended. */
enum Outcome {
    PASSED("passed"),
    SKIPPED("skipped"),
    FAILED("FAILED"),
    CRASHED("CRASHED"),
    HUNG("HUNG"),
    NOT_RUN("NOT RUN");

    private final String word;

    Outcome(String word) {
        this.word = word;
    }

    boolean isProblem() {
        return this != PASSED && this != SKIPPED;
    }

    @Override
    public String toString() {
        return word;
    }
}

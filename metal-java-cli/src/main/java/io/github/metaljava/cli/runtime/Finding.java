package io.github.metaljava.cli.runtime;

/** What the runtime says of one declaration. */
public record Finding(Verdict verdict, String evidence) {
    /** Whether that agrees with the declaration. */
    public enum Verdict {
        CONFIRMED,
        CONTRADICTED,
        UNDECIDED
    }

    static Finding confirmed(String evidence) {
        return new Finding(Verdict.CONFIRMED, evidence);
    }

    static Finding contradicted(String evidence) {
        return new Finding(Verdict.CONTRADICTED, evidence);
    }

    static Finding undecided(String evidence) {
        return new Finding(Verdict.UNDECIDED, evidence);
    }
}

import org.jspecify.annotations.NullMarked;

/** Runs a JUnit 5 test on each device. */
@NullMarked
module io.github.metaljava.junit {
    requires transitive io.github.metaljava;
    requires transitive org.junit.jupiter.api;
    requires static org.jspecify;

    exports io.github.metaljava.junit;

    opens io.github.metaljava.junit to
            org.junit.platform.commons;
}

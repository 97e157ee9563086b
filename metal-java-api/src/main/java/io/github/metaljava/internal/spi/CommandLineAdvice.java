package io.github.metaljava.internal.spi;

/** What a message adds when it sends its reader to the command line, which they may never have installed. */
public final class CommandLineAdvice {
    /** {@code .ci/version} rewrites the version. */
    public static final String HOW_TO_RUN = "In place of 'metal-java', write"
            + " 'java -jar ~/.m2/repository/io/github/metaljava/metal-java-cli/0.1.0-SNAPSHOT/metal-java-cli-0.1.0-SNAPSHOT.jar',"
            + " once 'mvn dependency:get -Dartifact=io.github.metaljava:metal-java-cli:0.1.0-SNAPSHOT' has fetched that.";

    private CommandLineAdvice() {}
}

package io.github.metaljava.integration.manual;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Device;
import io.github.metaljava.Metal;
import io.github.metaljava.internal.spi.CommandLineAdvice;
import io.github.metaljava.standin.StandIn;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static Manual manual;

    @BeforeAll
    static void read() throws Exception {
        manual = Manual.read(Path.of(System.getProperty("project.root")));
    }

    private static void assertNone(List<String> problems) {
        assertTrue(problems.isEmpty(), () -> "\n" + String.join("\n", problems) + "\n");
    }

    @Test
    void javaCompilesAndProgramsPrintWhatThePageSays(@TempDir Path folder) throws Exception {
        JavaExamples examples = new JavaExamples(manual, folder);
        assertNone(examples.compile());
        StandIn.whyUnavailable().ifPresent(Assumptions::abort);
        assertNone(examples.run());
    }

    @Test
    void kernelsCompile() {
        StandIn.whyUnavailable().ifPresent(Assumptions::abort);
        assertFalse(manual.blocks("metal").isEmpty());
        try (Device device = Metal.open("cpu")) {
            assertNone(OtherExamples.compileKernels(manual, device));
        }
    }

    @Test
    void everyBlockIsOfAKnownKind() {
        assertNone(OtherExamples.ofNoKnownKind(manual));
    }

    @Test
    void quotationsOfCAreTrue() throws Exception {
        assertNone(OtherExamples.misquotedC(manual));
    }

    @Test
    void commandsParseAndTheirScriptsExist() throws Exception {
        assertNone(OtherExamples.faultyCommands(manual));
    }

    @Test
    void buildFilesNameThisVersion() throws Exception {
        assertNone(OtherExamples.faultyBuildFiles(manual));
    }

    @Test
    void messagesNameThisVersionOfTheCommandLine() throws Exception {
        String version = Files.readString(manual.root().resolve("pom.xml")).split("</?version>", 3)[1];
        for (String part : List.of("/%1$s/metal-java-cli-%1$s.jar'", ":metal-java-cli:%s'")) {
            assertTrue(CommandLineAdvice.HOW_TO_RUN.contains(part.formatted(version)), CommandLineAdvice.HOW_TO_RUN);
        }
    }

    @Test
    void linksResolve() {
        assertNone(References.brokenLinks(manual));
    }

    @Test
    void theIndexListsEveryPage() {
        assertNone(References.unlistedPages(manual));
    }

    @Test
    void membersThatTheProseNamesExist() {
        assertNone(References.unknownMembers(manual));
    }
}

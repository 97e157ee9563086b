package io.github.metaljava.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest extends OnCpu {
    @ParameterizedTest
    @ValueSource(strings = {"doctor", "selftest", "check", "inspect", "replay", "reduce"})
    void everySubcommandIsListedAndHasHelp(String name) {
        Run.of("--help").exits(0).prints("  " + name + " ");
        Run.of(name, "--help").exits(0).prints("Usage: metal-java " + name);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            chek a.metal                    | Did you mean: metal-java check
            check                           | Missing required parameter: 'FILE'
            check --jobs 0 a.metal          | '0' is no whole number above 0
            check --time-limit=-1 a.metal   | '-1' is no whole number above 0
            check -D 1x a.metal             | '1x' cannot name a macro
            check --std 9.9 a.metal         | MSL 9.9 is not a version
            check --std new a.metal         | --std takes a version
            check --math quick a.metal      | Invalid value for option '--math'
            replay --tolerance NaN a.zip    | A tolerance is a number from 0 up
            inspect a.metal b.metal         | Unmatched argument
            """)
    void aWrongCommandLineExitsWith2(String line, String complaint) {
        Run.of((Object[]) line.split(" ")).exits(2).complains(complaint);
    }

    @Test
    void noSubcommandIsAWrongCommandLine() {
        Run.of().exits(2).complains("Missing required subcommand", "doctor");
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "inspect", "replay", "reduce"})
    void aMissingFileAFolderAndAnEmptyArchiveAreNamed(String name) throws IOException {
        Run.of(name, folder.resolve("absent.metal")).exits(1).complains("There is no file", "absent.metal");
        Run.of(name, folder).exits(1).complains(name.equals("check") ? "no .metal file in" : "is a folder");
        Run.of(name, write("empty.repro.zip", "")).exits(1).complains("empty.repro.zip is");
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() {
        PrintWriter closed = new PrintWriter(new StringWriter());
        closed.close();
        assertEquals(1, Main.run(closed, new PrintWriter(new StringWriter()), "--help"));
    }

    @Test
    void aStreamWithoutALocaleGetsUtf8() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Main.writer(new PrintStream(bytes, true, US_ASCII)).printf("5 µs");
        assertEquals("5 µs", bytes.toString(UTF_8));
    }

    @Test
    void anUnknownDeviceIsNamed() throws IOException {
        Run.of("check", "--device", "voodoo", write("a.metal", "")).exits(1).complains("There is no device 'voodoo'");
    }

    @Test
    void doctorRunsAKernelOnEachDeviceAndSaysWhyOthersAreMissing() {
        Run.of("doctor")
                .exits(0)
                .prints(
                        Runtime.version().toString(),
                        "Native access     enabled",
                        "Default device    cpu",
                        device.info().toString(),
                        "1024 threads, 32768 bytes",
                        "Test kernel     passed",
                        "apple is not available\n  Cannot open the device 'apple'. Metal needs macOS");
    }

    @Test
    void doctorFailsWhenADeviceCannotRunAKernel() {
        System.setProperty("metal.checks", "careless");
        try {
            Run.of("doctor").exits(1).prints("FAILED. -Dmetal.checks is 'careless'");
        } finally {
            System.clearProperty("metal.checks");
        }
    }
}

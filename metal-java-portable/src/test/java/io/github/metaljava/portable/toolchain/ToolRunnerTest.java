package io.github.metaljava.portable.toolchain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.CompileException;
import io.github.metaljava.Device;
import io.github.metaljava.Metal;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A tool that is given a named pipe to read runs for as long as a test needs, and takes no processor time. */
@EnabledOnOs({OS.LINUX, OS.MAC})
@Timeout(300)
class ToolRunnerTest {
    private Path pipe;

    /** Runs a tool on a named pipe. */
    public static void main(String[] arguments) throws Exception {
        run(arguments[0], arguments[1]);
    }

    private static byte[] run(String tool, String pipe) throws Exception {
        ToolRunner tools = new ToolRunner(Toolchain.ofUser());
        return tool.equals("lld")
                ? tools.link(List.of(pipe), new byte[0])
                : tools.clang(List.of("-cc1", "-E", "-include", pipe), "", Culprit.SOURCE);
    }

    @BeforeEach
    void makeThePipe(@TempDir Path folder) throws Exception {
        pipe = folder.resolve("pipe");
        assertEquals(0, new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor());
    }

    private List<ProcessHandle> readers(ProcessHandle parent) {
        return parent.children()
                .filter(child -> arguments(child).anyMatch(pipe.toString()::equals))
                .toList();
    }

    private static Stream<String> arguments(ProcessHandle process) {
        return process.info().arguments().stream().flatMap(Stream::of);
    }

    private static void until(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(20);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"clang", "lld"})
    void aToolAndItsFilesDoNotOutliveAJvmThatIsKilled(String name) throws Exception {
        Process jvm = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ToolRunnerTest.class.getName(),
                        name,
                        pipe.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        // This returns once the tool has opened the other end.
        try (OutputStream _ = Files.newOutputStream(pipe)) {
            ProcessHandle tool = readers(jvm.toHandle()).getFirst();
            List<Path> scratch = jvm.children()
                    .flatMap(ToolRunnerTest::arguments)
                    .filter(argument -> argument.contains("/scratch/"))
                    .map(Path::of)
                    .toList();
            assertFalse(scratch.isEmpty());

            jvm.destroyForcibly();

            // A zombie counts as alive, but has no arguments.
            until(() -> arguments(tool).findAny().isEmpty() && scratch.stream().noneMatch(Files::exists));
        } finally {
            jvm.destroyForcibly();
        }
    }

    @Test
    void oneToolRunsForEachCoreAndAnInterruptEndsBothTheRunningAndTheWaiting() throws Exception {
        int cores = Runtime.getRuntime().availableProcessors();
        List<Future<CompileFailure>> failures = new ArrayList<>();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (int i = 0; i < cores + 3; i++) {
                failures.add(threads.submit(
                        () -> assertThrows(CompileFailure.class, () -> run("clang", pipe.toString()))));
            }
            try {
                until(() -> readers(ProcessHandle.current()).size() >= cores);
                Thread.sleep(500);
                assertEquals(cores, readers(ProcessHandle.current()).size());
            } finally {
                threads.shutdownNow();
            }
        }

        for (Future<CompileFailure> failure : failures) {
            assertEquals("The compilation was interrupted.", failure.get().getMessage());
        }
        assertEquals(List.of(), readers(ProcessHandle.current()));
    }

    private static String doubling(String word, int times) {
        return IntStream.range(0, times)
                .mapToObj(i -> "#define m%s m%s m%2$s\n".formatted(i + 1, i))
                .collect(Collectors.joining("", "#define m0 " + word + "\n", "m" + times));
    }

    @Test
    void aMacroThatExpandsTooFarIsTheSourcesFault() {
        try (Device device = Metal.open("cpu")) {
            CompileException refusal =
                    assertThrows(CompileException.class, () -> device.compile(doubling("x".repeat(1000), 50)));

            assertTrue(refusal.getMessage().contains("more than 32 MiB as text"), refusal.getMessage());
            assertFalse(refusal.isCompilerFailure());
        }
    }

    @Test
    void soIsAFloodOfErrors() throws Exception {
        ToolRunner tools = new ToolRunner(Toolchain.ofUser());
        String errors = doubling("_Static_assert(0, \"" + "x".repeat(10_000) + "\");", 50);
        List<String> arguments = List.of("-cc1", "-fsyntax-only", "-fno-caret-diagnostics", "-ferror-limit", "0");

        CompileFailure refusal =
                assertThrows(CompileFailure.class, () -> tools.clang(arguments, errors, Culprit.SOURCE));

        assertTrue(refusal.getMessage().contains("more than 32 MiB of errors and warnings"), refusal.getMessage());
        assertEquals(Culprit.SOURCE, refusal.culprit());
    }
}

package io.github.metaljava.portable.toolchain;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ends a tool if this JVM dies, even by SIGKILL. A shell waits on a pipe that only the JVM holds open, and the system
 * closes that pipe with the JVM. Linux's {@code PR_SET_PDEATHSIG} has no counterpart on macOS.
 */
final class Lifeline implements AutoCloseable {
    private static final Path SHELL = Path.of("/bin/sh");
    private static final String SCRIPT = "read -r tool; read -r never; kill -9 \"$tool\"; rm -f \"$@\"";

    /** Null in a container image that has no shell. Its processes all end with the first, which is the JVM. */
    private final @Nullable Process shell;

    /** Takes the files to delete after the tool. It starts before the tool, which is thus never without it. */
    Lifeline(List<Path> scratch) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(SHELL.toString(), "-c", SCRIPT, "metal-java")
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD);
        scratch.forEach(file -> builder.command().add(file.toString()));
        builder.environment().clear();
        shell = Files.isExecutable(SHELL) ? builder.start() : null;
    }

    void attach(Process tool) throws IOException {
        if (shell != null) {
            shell.getOutputStream().write((tool.pid() + "\n").getBytes(US_ASCII));
            shell.getOutputStream().flush();
        }
    }

    /** The shell is killed before its pipe is closed, so it cannot signal a process id that has been used again. */
    @Override
    public void close() {
        if (shell != null) {
            shell.destroyForcibly();
        }
    }
}

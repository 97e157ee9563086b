package io.github.metaljava.portable.toolchain;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.platform.OperatingSystem;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The resources that one run of a tool may use. They are polled, since macOS has no {@code rlimit} that bounds resident
 * memory, and since a tool that hits one crashes without saying why.
 *
 * @param heapPerByte how much of the heap Java needs for each byte of the output
 */
public record ResourceLimits(Duration processorTime, long memoryBytes, long outputBytes, int heapPerByte) {
    /** The largest libraries of ggml and MLX take less than a quarter of this, and of the next. */
    private static final long MEMORY_BYTES = 4L << 30;

    private static final long OUTPUT_BYTES = 512L << 20;

    /** Twice the limit on a source file. Java splits this text into tokens, which take many times its size. */
    private static final long PREPROCESSED_BYTES = 32L << 20;

    private static final long LOG_BYTES = 32L << 20;
    private static final long MILLIS_BETWEEN_LOOKS = 20;

    /** Returns the limits for a tool's arguments. Time is left to the compile's own limit, which interrupts. */
    static ResourceLimits standard(List<String> arguments) {
        Duration forever = ChronoUnit.FOREVER.getDuration();
        return arguments.contains("-E")
                ? new ResourceLimits(forever, MEMORY_BYTES, PREPROCESSED_BYTES, 128)
                : new ResourceLimits(forever, MEMORY_BYTES, OUTPUT_BYTES, 2);
    }

    /** Waits for a process to end, and throws as soon as it has taken too much. */
    void enforce(OperatingSystem system, Process process, Path output, Path log)
            throws CompileFailure, InterruptedException {
        long start = System.nanoTime();
        boolean ended = false;
        while (!ended) {
            ended = process.waitFor(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS);
            Optional<String> excess = excess(output, log).or(() -> excess(system, process, start));
            if (excess.isPresent()) {
                throw new CompileFailure(Culprit.SOURCE, """
                        error: the compiler stopped at its limit, since this input takes more than %s
                        Look for a macro, a template or an array that expands too far, or split the library.\
                        """.formatted(excess.get()));
            }
        }
    }

    private Optional<String> excess(Path output, Path log) {
        long written = output.toFile().length();
        if (written > outputBytes) {
            return Optional.of((outputBytes >> 20) + " MiB as text");
        }
        long room = Runtime.getRuntime().maxMemory() / heapPerByte;
        if (written > room) {
            return Optional.of((room >> 10) + " KiB as text, which is all that Java's heap (-Xmx) has room for");
        }
        return log.toFile().length() > LOG_BYTES
                ? Optional.of((LOG_BYTES >> 20) + " MiB of errors and warnings")
                : Optional.empty();
    }

    private Optional<String> excess(OperatingSystem system, Process process, long start) {
        if (!process.isAlive()) {
            return Optional.empty();
        }
        if (system.memoryBytes(process.pid()) > memoryBytes) {
            return Optional.of((memoryBytes >> 20) + " MiB of memory");
        }
        // A tool has one thread, so its processor time is at most its age. On macOS Java knows only the age.
        Duration age = Duration.ofNanos(System.nanoTime() - start);
        return age.compareTo(processorTime) > 0
                        && process.info().totalCpuDuration().orElse(age).compareTo(processorTime) > 0
                ? Optional.of(processorTime.toSeconds() + " s")
                : Optional.empty();
    }
}

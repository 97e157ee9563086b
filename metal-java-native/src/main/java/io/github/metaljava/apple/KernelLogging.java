package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLCompileOptions_setEnableLogging_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCompileOptions_setEnableLogging__since;
import static io.github.metaljava.apple.bindings.Bindings.sysctlbyname;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * Takes a kernel's {@code os_log} messages to standard error. Metal does that by itself if the environment asks it to
 * before the first device is made, which is long before any source is seen. The only other way would be a block.
 */
final class KernelLogging {
    private static final int FIRST_MACOS = 15;
    private static final Pattern HEADER = Pattern.compile("#[ \\t]*include[ \\t]*<metal_logging>");

    private final MacOs macOs;
    private final AtomicBoolean warned = new AtomicBoolean();

    KernelLogging(MacOs macOs) {
        this.macOs = macOs;
    }

    /** Call it before Metal is asked for a device. */
    static void prepareEnvironment(MacOs macOs) {
        if (obstacle(macOs).isEmpty()) {
            MetalEnvironment.setDefault("MTL_LOG_LEVEL", "MTLLogLevelDebug");
            // The default of 1 KB holds a few dozen messages, and Metal drops the rest.
            MetalEnvironment.setDefault("MTL_LOG_BUFFER_SIZE", Integer.toString(1 << 20));
            MetalEnvironment.setDefault("MTL_LOG_TO_STDERR", "1");
        }
    }

    /** A log needs a residency set. There is no device to ask yet, so the system is asked what kind of Mac this is. */
    private static Optional<String> obstacle(MacOs macOs) {
        if (macOs.major() < FIRST_MACOS) {
            return Optional.of("it needs macOS " + FIRST_MACOS);
        }
        if (systemSays("kern.hv_vmm_present")) {
            return Optional.of("the GPU of a virtual machine cannot log");
        }
        if (!systemSays("hw.optional.arm64")) {
            return Optional.of("it needs Apple silicon");
        }
        return MetalEnvironment.enablesCapture()
                ? Optional.of("it does not work with MTL_CAPTURE_ENABLED")
                : Optional.empty();
    }

    private static boolean systemSays(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(ValueLayout.JAVA_INT);
            MemorySegment size = arena.allocateFrom(ValueLayout.JAVA_LONG, value.byteSize());
            return sysctlbyname(arena.allocateFrom(name), value, size, MemorySegment.NULL, 0) == 0
                    && value.get(ValueLayout.JAVA_INT, 0) != 0;
        }
    }

    /** Logging has a cost, so only a source that mentions it gets it. Without the option, its calls do nothing. */
    void configure(Owned options, CompileRequest request) {
        if (!request.source().contains("os_log")) {
            return;
        }
        Optional<String> obstacle = obstacle(macOs);
        if (obstacle.isPresent()) {
            if (!warned.getAndSet(true)) {
                System.getLogger("io.github.metaljava")
                        .log(
                                System.Logger.Level.WARNING,
                                "A kernel's os_log prints nothing on this GPU, because " + obstacle.get()
                                        + ". The CPU device prints its messages.");
            }
        } else if (request.language().compareTo(new MslVersion(3, 2)) >= 0
                && macOs.has(MTLCompileOptions_setEnableLogging__since())) {
            MTLCompileOptions_setEnableLogging_(options.id(), Foundation.toBool(true));
        }
    }

    /**
     * Returns the source with an {@code os_log} that does nothing, if it failed for want of one. That is not done at
     * once, since some sources bring their own for older systems.
     */
    Optional<String> withSilentLog(String source, CompileFailure failure) {
        String log = String.valueOf(failure.getMessage());
        if (macOs.major() >= FIRST_MACOS || !(log.contains("os_log") || log.contains("metal_logging"))) {
            return Optional.empty();
        }
        try (InputStream header = Objects.requireNonNull(KernelLogging.class.getResourceAsStream("silent-os-log.h"))) {
            return Optional.of(new String(header.readAllBytes(), StandardCharsets.UTF_8)
                    + HEADER.matcher(source).replaceAll(""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package io.github.metaljava.standin;

import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Controls the stand-in. A JVM has one, so tests that use it must not run in parallel. Any thread may call it. */
public final class StandIn {
    /** The system property that names the library which the Apple backend opens in place of each of Apple's. */
    public static final String LIBRARY_PROPERTY = "io.github.metaljava.internal.appleLibrary";

    /** The system property that names the cache of isolated compiles. Installing sets it, to spare the user's own. */
    public static final String COMPILE_CACHE_PROPERTY = "io.github.metaljava.internal.isolatedCompileCache";

    /** A name that is no path. It opens the stand-in once that is installed, as a framework's name does on a Mac. */
    public static final String BARE_NAME = "libmetal-stand-in.so";

    /** As in {@code control/settings.h}. */
    private static final int MAX_FAMILIES = 16;

    private static @Nullable StandIn installed;

    private final Path path;
    private final NativeLibrary library;
    private final Findings<Violation> violations = new Findings<>();
    private final Findings<String> kernelFaults = new Findings<>();
    private final Findings<Label> labels = new Findings<>();

    private Setup setup;

    private StandIn(Setup setup) throws BackendFailure {
        this.setup = setup;
        this.path = Path.of(setup.library());
        this.library = new NativeLibrary(path);
        BackendDevice cpu = CpuAccess.open();
        Handles handles = new Handles();
        new Host(library, cpu, handles, violations, labels).connect();
        Worker.startAll(library, cpu, handles, violations, kernelFaults);
        apply(setup);
    }

    /** Returns why this machine cannot run the stand-in, if it cannot. */
    public static Optional<String> whyUnavailable() {
        if (!System.getProperty("os.name", "").equals("Linux")) {
            return Optional.of("The stand-in needs Linux.");
        }
        try {
            Toolchain.requireAvailable();
            return Optional.empty();
        } catch (BackendFailure e) {
            return Optional.of("The stand-in needs the CPU device. " + e.getMessage());
        }
    }

    /**
     * Builds and loads the library, unless that has been done, and sets {@link #LIBRARY_PROPERTY} to its path. Call it
     * before the Apple backend is first used.
     */
    public static synchronized StandIn install() {
        if (installed == null) {
            try {
                installed = new StandIn(new Setup(NativeBuild.library().toString(), Profile.appleSilicon(), Map.of()));
            } catch (BackendFailure | IOException e) {
                throw new IllegalStateException("Could not install the stand-in: " + e.getMessage(), e);
            }
        }
        System.setProperty(LIBRARY_PROPERTY, installed.path.toString());
        if (System.getProperty(COMPILE_CACHE_PROPERTY) == null) {
            System.setProperty(
                    COMPILE_CACHE_PROPERTY,
                    installed.path.resolveSibling("isolated-compiles").toString());
        }
        return installed;
    }

    /** Installs the stand-in as the parent JVM has it, if it has one. Here a violation aborts, as on a Mac. */
    static synchronized void inherit() {
        String inherited = System.getProperty(Setup.PROPERTY);
        if (installed != null || inherited == null) {
            return;
        }
        try {
            installed = new StandIn(Setup.decode(inherited));
        } catch (BackendFailure e) {
            throw new IllegalStateException("Could not install the stand-in: " + e.getMessage(), e);
        }
        installed.library.run("standin_make_violations_fatal");
        install();
    }

    /**
     * Returns the options that install the stand-in, with its present profile and defects, in a child JVM that has it
     * on the class path. A helper process gets them without being asked.
     */
    public synchronized List<String> childOptions() {
        return List.of(
                "-D" + Setup.PROPERTY + "=" + setup.encode(),
                "-D" + COMPILE_CACHE_PROPERTY + "=" + System.getProperty(COMPILE_CACHE_PROPERTY));
    }

    /** Does what {@link #install()} does, but sets the property to {@link #BARE_NAME}. */
    public static synchronized StandIn installByBareName() {
        StandIn standIn = install();
        System.setProperty(LIBRARY_PROPERTY, BARE_NAME);
        return standIn;
    }

    public Path path() {
        return path;
    }

    /**
     * Imitates a new process on another Mac, which has yet to make its first device and has set no variable. The macOS
     * version applies at once; a device that is still open keeps its limits.
     */
    public synchronized void use(Profile profile) {
        apply(setup.with(profile));
        library.run("standin_restart");
    }

    /** Sets an environment variable, as Metal and the Apple backend see it. Metal reads it when it makes its first device. */
    public void setVariable(String name, String value) {
        try (Arena arena = Arena.ofConfined()) {
            Words words = new Words(arena);
            library.run("standin_set_variable", words.text(name), words.text(value));
        }
    }

    /** Makes the defect strike on every input that holds the text, in place of any earlier text for it. */
    public synchronized void addDefect(Defect defect, String trigger) {
        apply(setup.with(defect, trigger));
    }

    /** Removes every defect, which lets the calls that hang go on. */
    public synchronized void removeDefects() {
        apply(setup.withoutDefects());
    }

    /** Returns how many calls in this process hang because of a defect. */
    public long hangingCalls() {
        return library.get("standin_hanging");
    }

    private void apply(Setup chosen) {
        setup = chosen;
        System.setProperty(Setup.PROPERTY, chosen.encode());
        Profile profile = chosen.profile();
        try (Arena arena = Arena.ofConfined()) {
            Words words = new Words(arena);
            for (Defect defect : Defect.values()) {
                String trigger = chosen.defects().get(defect);
                if (library.get(
                                "standin_set_defect",
                                words.text(defect.name()),
                                trigger == null ? 0 : words.text(trigger))
                        == 0) {
                    throw new IllegalStateException("The native library does not know " + defect);
                }
            }
            library.run("standin_set_build", chosen.build());
            long names = words.of(profile.gpus().stream()
                    .mapToLong(gpu -> words.text(gpu.name()))
                    .toArray());
            long limits = words.of(profile.gpus().stream()
                    .mapToLong(gpu -> words.of(limits(gpu)))
                    .toArray());
            library.run("standin_set_macos", profile.macOs(), 0);
            library.run("standin_set_page_size", profile.pageBytes());
            library.run(
                    "standin_set_gpus",
                    profile.gpus().size(),
                    names,
                    limits,
                    Words.flag(profile.hasDefaultDevice()),
                    Words.flag(profile.listsDevices()));
        }
    }

    @SuppressWarnings("EnumOrdinal") // The C enum has the same order.
    private long[] limits(Gpu gpu) {
        LongStream numbers = LongStream.of(
                Words.flag(gpu.unifiedMemory()),
                gpu.maxBufferBytes(),
                gpu.workingSetBytes(),
                gpu.maxThreadsPerGroup(),
                gpu.maxPipelineThreads(),
                gpu.maxThreadgroupMemoryBytes(),
                gpu.constantAlignment(),
                gpu.features().stream()
                        .mapToLong(feature -> 1L << feature.ordinal())
                        .sum());
        long[] families = gpu.families().stream()
                .mapToLong(family -> library.constant("MTLGPUFamily" + family))
                .toArray();
        return LongStream.concat(numbers, Arrays.stream(Arrays.copyOf(families, MAX_FAMILIES)))
                .toArray();
    }

    /** Returns the violations since the last call, oldest first, up to the first thousand. */
    public List<Violation> takeViolations() {
        library.run("standin_let_go");
        return violations.take();
    }

    /** Returns the labels that were set since the last call, oldest first, up to the first thousand. */
    public List<Label> takeLabels() {
        return labels.take();
    }

    /** Returns what the CPU device said of kernels that faulted since the last call. Shader validation saw none of them. */
    public List<String> takeKernelFaults() {
        return kernelFaults.take();
    }

    /**
     * Counts the live objects that were made since the last reset, by the name of their class or protocol. A pool that
     * was pushed and not popped counts as an {@code NSAutoreleasePool}.
     */
    public Map<String, Long> liveObjects() {
        library.run("standin_let_go");
        for (long capacity = 256; ; ) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment names = arena.allocate(ValueLayout.JAVA_LONG, capacity);
                long count = library.get("standin_list_live", names.address(), capacity);
                if (count <= capacity) {
                    return LongStream.range(0, count)
                            .mapToObj(i -> Words.textAt(names.getAtIndex(ValueLayout.JAVA_LONG, i)))
                            .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
                }
                capacity = 2 * count;
            }
        }
    }

    /** Returns the total length of the buffers among {@link #liveObjects()}. */
    public long liveBufferBytes() {
        library.run("standin_let_go");
        return library.get("standin_live_buffer_bytes");
    }

    /** Makes the fault strike at its next chance. */
    public void inject(Fault fault) {
        inject(fault, 1);
    }

    /** Makes the fault strike at that many of its next chances, in place of any earlier injection of it. */
    public void inject(Fault fault, long times) {
        try (Arena arena = Arena.ofConfined()) {
            if (library.get("standin_inject", new Words(arena).text(fault.name()), times) == 0) {
                throw new IllegalStateException("The native library does not know " + fault);
            }
        }
    }

    /** Makes the next command buffer that is committed run nothing, and end with this {@code MTLCommandBufferError}. */
    public void failNextCommandBuffer(long code) {
        failCommandBuffer(0, code);
    }

    /** Does the same for the command buffer that is committed after that many others. */
    public void failCommandBuffer(long position, long code) {
        library.run("standin_fail_command_buffer", position, code);
    }

    /** Makes failed command buffers blame the encoder with this index, or none for -1. A matrix product has one too. */
    public void blameEncoder(int index) {
        library.run("standin_blame_encoder", index);
    }

    /** Returns how many bytes residency sets have wired. */
    public long wiredBytes() {
        return library.get("standin_wired_bytes");
    }

    /** Returns how many bytes the process has asked the system to read ahead. */
    public long readAheadBytes() {
        return library.get("standin_read_ahead_bytes");
    }

    /** Acts as a process that was started with {@code MTL_CAPTURE_ENABLED=1}. */
    public void enableCapture() {
        library.run("standin_set_capture_enabled", 1);
    }

    /** Keeps committed command buffers from starting. One that has started runs to its end. */
    public void hold() {
        library.run("standin_set_held", 1);
    }

    public void resume() {
        library.run("standin_set_held", 0);
    }

    /** Returns how many command buffers, on all queues, are committed and have not ended. */
    public long unfinishedCommandBuffers() {
        return library.get("standin_unfinished");
    }

    /** Returns how many messages with this selector the process has sent, outside {@link #skipChecks()}. */
    public long messageCount(String selector) {
        try (Arena arena = Arena.ofConfined()) {
            return library.get("standin_message_count", new Words(arena).text(selector));
        }
    }

    /**
     * Makes finished work keep its no-copy buffers until {@link #letGoOfNoCopyBuffers()}. Otherwise it keeps them for 20
     * ms, or until the violations or the live objects are asked for.
     */
    public void keepNoCopyBuffers() {
        library.run("standin_set_lingering_kept", 1);
    }

    public void letGoOfNoCopyBuffers() {
        library.run("standin_set_lingering_kept", 0);
        library.run("standin_let_go");
    }

    /** From now on, dispatches that are committed and matrix products that are encoded are checked, but do not run. */
    public void skipKernels() {
        library.run("standin_set_execution", 0, 1);
    }

    /** Also stops checking what is encoded, so that a benchmark measures its caller. A wrong call may then crash. */
    public void skipChecks() {
        library.run("standin_set_execution", 0, 0);
    }

    /** Undoes {@link #skipKernels()} and {@link #skipChecks()}. */
    public void runKernels() {
        library.run("standin_set_execution", 1, 1);
    }

    /**
     * Resumes, waits for committed work, and returns to the state after installation. Objects that are still alive stay
     * usable, but are no longer counted.
     */
    public void reset() {
        removeDefects();
        resume();
        library.run("standin_await_idle");
        letGoOfNoCopyBuffers();
        runKernels();
        library.run("standin_set_capture_enabled", 0);
        failNextCommandBuffer(0);
        blameEncoder(0);
        for (Fault fault : Fault.values()) {
            inject(fault, 0);
        }
        use(Profile.appleSilicon());
        library.run("standin_forget_live");
        violations.take();
        kernelFaults.take();
        labels.take();
    }

    NativeLibrary library() {
        return library;
    }
}

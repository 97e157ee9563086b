package io.github.metaljava.portable.platform;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.metaljava.internal.spi.BackendFailure;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * macOS, which is asked through libSystem. No function here is variadic or has an argument on the stack, which is where
 * Apple's arm64 convention is its own. The numbers are from xnu's {@code sys/resource.h} and {@code mach/vm_region.h}.
 */
record MacOs(String architecture, SymbolLookup libSystem) implements OperatingSystem {
    /** The version that kernels are built for. */
    static final String TARGET = "13.0";

    /** The version that clang was built for. */
    private static final int[] REQUIRED = {13, 7};

    private static final int RUSAGE_INFO_V0 = 0;
    private static final int RUSAGE_INFO_V0_BYTES = 96;
    private static final int PHYSICAL_FOOTPRINT_OFFSET = 72;

    private static final int VM_REGION_BASIC_INFO_64 = 9;
    private static final int VM_REGION_BASIC_INFO_COUNT_64 = 9;
    private static final int VM_PROT_READ = 1;
    private static final int VM_PROT_WRITE = 2;

    private static final int SYSCTL_BYTES = 4096;

    MacOs(String architecture) {
        this(architecture, name -> Linker.nativeLinker().defaultLookup().find(name));
    }

    static void requireRecent(String version) throws BackendFailure {
        int[] parts = Stream.of(version.split("\\D+", -1))
                .filter(part -> part.matches("\\d{1,9}"))
                .mapToInt(Integer::parseInt)
                .toArray();
        if (Arrays.compare(parts, REQUIRED) < 0) {
            throw new BackendFailure("The CPU device needs macOS 13.7 or later, and this is " + version + ".");
        }
    }

    @Override
    public String caches() {
        return "Library/Caches";
    }

    @Override
    public Map<String, String> llvmLibraries() {
        return Map.of("libLLVM.dylib", "libLLVM.dylib", "libclang-cpp.dylib", "libclang-cpp.dylib");
    }

    /** Apple silicon runs only signed code. With chained fixups, dyld binds every symbol as it loads the library. */
    @Override
    public List<String> linkerOptions() {
        return List.of("""
                -flavor darwin -dylib -arch %s -platform_version macos %s %<s -install_name metal-java.dylib \
                -fixup_chains -adhoc_codesign""".formatted(architecture, TARGET).split(" ", -1));
    }

    @Override
    public List<String> libraryStubs() {
        return List.of("libSystem.tbd");
    }

    @Override
    public HostInfo host() throws BackendFailure {
        long memory = sysctl("hw.memsize")
                .orElseThrow(() -> new BackendFailure("The CPU device could not read the sysctl hw.memsize."))
                .get(JAVA_LONG, 0);
        // The last two are absent on arm64.
        List<String> identity = Stream.of("brand_string", "features", "leaf7_features")
                .map(name -> sysctl("machdep.cpu." + name)
                        .map(text -> text.getString(0).strip())
                        .orElse("CPU"))
                .toList();
        return new HostInfo(identity.getFirst(), identity.toString(), memory);
    }

    private Optional<MemorySegment> sysctl(String name) {
        Arena arena = Arena.ofAuto();
        MemorySegment value = arena.allocate(SYSCTL_BYTES, Long.BYTES);
        MemorySegment length = arena.allocateFrom(JAVA_LONG, SYSCTL_BYTES);
        return succeeds("sysctlbyname", arena.allocateFrom(name), value, length, MemorySegment.NULL, 0L)
                ? Optional.of(value)
                : Optional.empty();
    }

    @Override
    public long memoryBytes(long pid) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment usage = arena.allocate(RUSAGE_INFO_V0_BYTES, Long.BYTES);
            return succeeds("proc_pid_rusage", (int) pid, RUSAGE_INFO_V0, usage)
                    ? usage.get(JAVA_LONG, PHYSICAL_FOOTPRINT_OFFSET)
                    : 0;
        }
    }

    @Override
    public Stream<Mapping> mappings(long address) {
        return Stream.iterate(region(address), Optional::isPresent, last -> last.flatMap(each -> region(each.end())))
                .flatMap(Optional::stream);
    }

    /** Returns the mapping that has an address, or else the next one. */
    private Optional<Mapping> region(long address) {
        int task = libSystem
                .findOrThrow("mach_task_self_")
                .reinterpret(Integer.BYTES)
                .get(JAVA_INT, 0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment start = arena.allocateFrom(JAVA_LONG, address);
            MemorySegment size = arena.allocate(JAVA_LONG);
            MemorySegment info = arena.allocate(JAVA_INT, VM_REGION_BASIC_INFO_COUNT_64);
            MemorySegment count = arena.allocateFrom(JAVA_INT, VM_REGION_BASIC_INFO_COUNT_64);
            MemorySegment unusedPort = arena.allocate(JAVA_INT);
            if (!succeeds("mach_vm_region", task, start, size, VM_REGION_BASIC_INFO_64, info, count, unusedPort)) {
                return Optional.empty();
            }
            int protection = info.get(JAVA_INT, 0);
            return Optional.of(new Mapping(
                    start.get(JAVA_LONG, 0),
                    start.get(JAVA_LONG, 0) + size.get(JAVA_LONG, 0),
                    (protection & VM_PROT_READ) != 0,
                    (protection & VM_PROT_WRITE) != 0));
        }
    }

    /** Calls a function that returns 0 for success. Each argument is an int, a long or a pointer. */
    private boolean succeeds(String function, Object... arguments) {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(each -> each instanceof Integer ? JAVA_INT : each instanceof Long ? JAVA_LONG : ADDRESS)
                .toArray(MemoryLayout[]::new);
        MethodHandle handle = Linker.nativeLinker()
                .downcallHandle(FunctionDescriptor.of(JAVA_INT, layouts))
                .bindTo(libSystem.findOrThrow(function));
        try {
            return (int) handle.invokeWithArguments(arguments) == 0;
        } catch (Throwable e) {
            throw new AssertionError(function + " cannot throw", e);
        }
    }
}

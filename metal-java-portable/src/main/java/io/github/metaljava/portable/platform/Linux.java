package io.github.metaljava.portable.platform;

import io.github.metaljava.internal.spi.BackendFailure;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Linux, which is asked through the files of {@code /proc} and {@code /sys}. */
record Linux() implements OperatingSystem {
    private static final List<String> IDENTITY =
            List.of("vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features");

    @Override
    public String caches() {
        return ".cache";
    }

    @Override
    public Map<String, String> llvmLibraries() {
        return Map.of("libLLVM.so.20.1", "libLLVM.so", "libclang-cpp.so.20.1", "libclang-cpp.so");
    }

    @Override
    public List<String> linkerOptions() {
        return List.of("-shared", "-z", "now", "-z", "noexecstack");
    }

    @Override
    public List<String> libraryStubs() {
        return List.of();
    }

    @Override
    public long memoryBytes(long pid) {
        List<String> status = lines(Path.of("/proc/" + pid + "/status"));
        return bytes(status, "VmRSS").orElse(0L) + bytes(status, "VmSwap").orElse(0L);
    }

    @Override
    public Stream<Mapping> mappings(long address) throws BackendFailure {
        try {
            // Only a line feed ends a line: a file's name may hold a carriage return. A line begins "7f00-7f80 rw-p".
            return Stream.of(Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                            .strip()
                            .split("\n", -1))
                    .map(line -> line.split("[- ]", 3))
                    .map(fields -> new Mapping(
                            Long.parseUnsignedLong(fields[0], 16),
                            Long.parseUnsignedLong(fields[1], 16),
                            fields[2].charAt(0) == 'r',
                            fields[2].charAt(1) == 'w'))
                    .filter(mapping -> Long.compareUnsigned(mapping.end(), address) > 0);
        } catch (IOException e) {
            throw new BackendFailure("The CPU device could not read the process's memory map: " + e.getMessage(), e);
        }
    }

    @Override
    public HostInfo host() throws BackendFailure {
        return host(Path.of("/"));
    }

    static HostInfo host(Path root) throws BackendFailure {
        List<String> processor = lines(root.resolve("proc/cpuinfo"));
        long physical = bytes(lines(root.resolve("proc/meminfo")), "MemTotal")
                .orElseThrow(() -> new BackendFailure("The CPU device needs /proc, which is not mounted."));
        return new HostInfo(
                field(processor, "model name").orElse("CPU"),
                IDENTITY.stream().map(name -> field(processor, name)).toList().toString(),
                Math.min(physical, containerLimits(root).min().orElse(physical)));
    }

    /** A limit on any control group above this process's counts, in either version of the interface. */
    private static LongStream containerLimits(Path root) {
        Path groups = root.resolve("sys/fs/cgroup");
        Stream<Path> unified = lines(root.resolve("proc/self/cgroup")).stream()
                .filter(line -> line.startsWith("0::/"))
                .flatMap(line -> Stream.iterate(
                        resolve(groups, line.substring("0::/".length())),
                        group -> group != null && group.startsWith(groups),
                        Path::getParent))
                .map(group -> group.resolve("memory.max"));
        return Stream.concat(unified, Stream.of(groups.resolve("memory/memory.limit_in_bytes")))
                .flatMap(file -> lines(file).stream())
                .filter(line -> line.matches("\\d{1,18}"))
                .mapToLong(Long::parseLong);
    }

    /** Takes a name with one character for each byte. A URI passes those on whatever the locale is. */
    private static Path resolve(Path folder, String name) {
        String escaped = HexFormat.of().withPrefix("%").formatHex(name.getBytes(StandardCharsets.ISO_8859_1));
        return Path.of(URI.create(folder.toUri() + "/" + escaped.replace("%2f", "/")));
    }

    private static Optional<Long> bytes(List<String> lines, String name) {
        return field(lines, name)
                .map(text -> 1024 * Long.parseLong(text.replace("kB", "").strip()));
    }

    private static Optional<String> field(List<String> lines, String name) {
        return lines.stream()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2 && parts[0].strip().equals(name))
                .map(parts -> parts[1].strip())
                .findFirst();
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, StandardCharsets.ISO_8859_1);
        } catch (IOException _) {
            return List.of();
        }
    }
}

package io.github.metaljava.cli.selftest;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the report says of the machine. It asks the system's own tools, and loads no framework. */
final class MachineInfo {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final String UNKNOWN = "unknown";

    private MachineInfo() {}

    /** Returns each row's text by its heading, in order. */
    static Map<String, String> describe() {
        boolean mac = System.getProperty("os.name", "").startsWith("Mac");
        Map<String, String> rows = new LinkedHashMap<>();
        rows.put("Revision", revision());
        rows.put("System", properties("os.name", "os.version", "os.arch"));
        if (mac) {
            rows.put(
                    "macOS build", outputOf("/usr/bin/sw_vers", "-buildVersion").orElse(UNKNOWN));
            rows.put("Model", sysctl("hw.model"));
            rows.put("Rosetta", sysctl("sysctl.proc_translated").equals("1") ? "yes" : "no");
            rows.put("Memory", sysctl("hw.memsize") + " bytes");
        }
        String chip = mac ? sysctl("machdep.cpu.brand_string") : linuxChip();
        rows.put("Chip", chip + ", " + Runtime.getRuntime().availableProcessors() + " cores");
        rows.put("Java", properties("java.runtime.version", "java.vendor", "java.vm.name"));
        String variables = System.getenv().entrySet().stream()
                .filter(variable ->
                        variable.getKey().matches("(MTL|METAL)_.*") && !ValidationMode.decides(variable.getKey()))
                // A variable of the user's own may have such a name too, and hold anything.
                .map(variable ->
                        variable.getKey() + (variable.getValue().matches("\\d") ? "=" + variable.getValue() : ""))
                .sorted()
                .collect(Collectors.joining(" "));
        rows.put("Metal variables", variables.isEmpty() ? "none" : variables);
        return rows;
    }

    /** Returns this machine's host name, with and without its domain. */
    static List<String> hostNames() {
        return outputOf("uname", "-n").stream()
                .flatMap(name -> Stream.of(name, name.replaceFirst("\\..*", "")))
                .toList();
    }

    private static String properties(String... names) {
        return Stream.of(names).map(name -> System.getProperty(name, UNKNOWN)).collect(Collectors.joining(", "));
    }

    private static String sysctl(String name) {
        return outputOf("/usr/sbin/sysctl", "-n", name).orElse(UNKNOWN);
    }

    private static String linuxChip() {
        try {
            return Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                    .filter(line -> line.startsWith("model name"))
                    .map(line -> line.replaceFirst(".*?:\\s*", ""))
                    .findFirst()
                    .orElse(UNKNOWN);
        } catch (IOException _) {
            return UNKNOWN;
        }
    }

    /** The classes are in {@code metal-java-cli/target/classes} of a clone. Without one, macOS offers to install git. */
    private static String revision() {
        try {
            Path root = Path.of(MachineInfo.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .resolve("../../..")
                    .normalize();
            return Files.exists(root.resolve(".git"))
                    ? outputOf("git", "-C", root.toString(), "describe", "--always", "--dirty", "--abbrev=12")
                            .orElse(UNKNOWN)
                    : Objects.requireNonNullElse(MachineInfo.class.getPackage().getImplementationVersion(), UNKNOWN);
        } catch (URISyntaxException _) {
            return UNKNOWN;
        }
    }

    /** Returns the short answer of a tool, unless it is missing, fails or takes too long. */
    private static Optional<String> outputOf(String... command) {
        try {
            Process tool = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                return tool.waitFor(TIMEOUT) && tool.exitValue() == 0
                        ? Optional.of(new String(tool.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip())
                        : Optional.empty();
            } finally {
                tool.destroyForcibly();
            }
        } catch (IOException _) {
            return Optional.empty();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
    }
}

package io.github.metaljava.portable.platform;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.spi.BackendFailure;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Linux    | 6.1.0-13-amd64 | amd64   | linux-x86_64
            Linux    | 5.15           | aarch64 | linux-arm64
            Mac OS X | 13.7           | x86_64  | macosx-x86_64
            Mac OS X | 13.7.8         | aarch64 | macosx-arm64
            Mac OS X | 26.0           | aarch64 | macosx-arm64
            """)
    void javasPropertiesChooseTheJar(String system, String version, String architecture, String classifier)
            throws BackendFailure {
        assertEquals(classifier, Platform.of(system, version, architecture).classifier());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Mac OS X   | 13.6.9 | The CPU device needs macOS 13.7 or later, and this is 13.6.9.
            Windows 11 | 10.0   | There is no CPU device on Windows 11 (aarch64): it needs Linux or macOS, on x86-64 or arm64.
            """)
    void otherMachinesAreToldWhatTheDeviceNeeds(String system, String version, String message) {
        assertEquals(
                message,
                assertThrows(BackendFailure.class, () -> Platform.of(system, version, "aarch64"))
                        .getMessage());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aContainersMemoryLimitCountsWhereverItIsSet(@TempDir Path root) throws Exception {
        Files.createDirectories(root.resolve("proc/self"));
        Files.createDirectories(root.resolve("sys/fs/cgroup/pod/app"));
        Files.writeString(root.resolve("proc/meminfo"), "MemTotal:  8000 kB\n");
        assertEquals(8_192_000, Linux.host(root).memoryBytes());

        Files.writeString(root.resolve("proc/self/cgroup"), "0::/pod/app\n");
        Files.writeString(root.resolve("sys/fs/cgroup/pod/app/memory.max"), "max\n");
        Files.writeString(root.resolve("sys/fs/cgroup/pod/memory.max"), "5000\n");
        assertEquals(5000, Linux.host(root).memoryBytes());

        // The name is in UTF-8, whatever the locale is.
        Path accented = Files.createDirectory(Path.of(URI.create(root.toUri() + "sys/fs/cgroup/caf%C3%A9")));
        Files.writeString(accented.resolve("memory.max"), "4000\n");
        Files.writeString(root.resolve("proc/self/cgroup"), "0::/café\n");
        assertEquals(4000, Linux.host(root).memoryBytes());
    }
}

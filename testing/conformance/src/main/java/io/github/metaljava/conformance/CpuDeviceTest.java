package io.github.metaljava.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFaultException;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.NoDeviceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The CPU device beside the device under test. On a Mac this is what shows that clang starts, and that its code loads. */
@ExtendWith(FreshDevice.class)
final class CpuDeviceTest {
    private static final int THREADS = 64;
    private static final String SOURCE = """
            #include <metal_stdlib>
            using namespace metal;

            kernel void reverse(device int* data, uint t [[thread_position_in_grid]]) {
                threadgroup half tile[64];
                tile[t] = half(data[t]);
                threadgroup_barrier(mem_flags::mem_threadgroup);
                data[t] = int(tile[63 - t]);
            }

            kernel void gather(device const uchar* bytes, device int* data, uint t [[thread_position_in_grid]]) {
                data[t] = bytes[data[t]];
            }
            """;

    private static Device openCpu() {
        try {
            return Metal.open("cpu");
        } catch (NoDeviceException e) {
            // Any other reason is a failure.
            assumeFalse(String.valueOf(e.getMessage()).contains("needs macOS 13.7"), e.getMessage());
            throw e;
        }
    }

    @Test
    void bothDevicesRunTheSameKernel(Device device) {
        try (Device cpu = openCpu()) {
            for (Device each : List.of(cpu, device)) {
                DeviceBuffer.OfInt data =
                        each.intsOf(IntStream.range(0, THREADS).toArray());

                each.compile(SOURCE).pipeline("reverse").run(Grid.groups(1).groupSize(THREADS), data);

                assertArrayEquals(
                        IntStream.range(0, THREADS).map(i -> THREADS - 1 - i).toArray(), data.toArray());
            }
        }
    }

    @Test
    void itReadsAMappedFileAndReportsAnOverrun(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("bytes"), new byte[] {10, 20, 30});
        try (Device cpu = openCpu()) {
            ComputePipeline gather = cpu.compile(SOURCE).pipeline("gather");
            DeviceBuffer bytes = cpu.mapFile(file, 0, 3);
            DeviceBuffer.OfInt data = cpu.intsOf(2, 0);

            gather.run(Grid.threads(2), bytes, data);
            assertArrayEquals(new int[] {30, 10}, data.toArray());

            String fault = String.valueOf(
                    assertThrows(DeviceFaultException.class, () -> gather.run(Grid.threads(2), bytes, data))
                            .getMessage());
            assertTrue(fault.contains("out of bounds"), fault);
        }
    }
}

package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class DeviceTest extends Rig {
    private static final String STORE = "kernel void k(device uchar* data, constant ulong& at) { data[at] += 7; }";

    @Test
    void aBufferAbove2GibIsZeroAlignedAndReachableToItsEnd() throws Exception {
        long size = (2L << 30) + 4096;
        assumeTrue(device.description().maxBufferBytes() >= size, "the machine has too little memory");
        BackendBuffer huge = own(device.newBuffer(size, StorageMode.SHARED));
        byte[] last = MemorySegment.ofArray(new long[] {size - 1}).toArray(JAVA_BYTE);

        run(pipeline(STORE), threads(1, 1).withBytes(1, last), huge);

        assertEquals(7, huge.contents().get(JAVA_BYTE, size - 1));
        assertEquals(0, huge.contents().address() % 256);
    }

    @Test
    void aSimpleKernelVectorisesDespiteItsChecks() throws Exception {
        CpuPipeline kernel = (CpuPipeline) pipeline("""
                kernel void k(device const float* x, device float* y, constant uint& width,
                              uint2 at [[thread_position_in_grid]]) { y[at.y * width + at.x] += exp(x[at.x]); }""");

        byte[] optimised = new ToolRunner(Toolchain.ofUser())
                .clang(
                        List.of("-xir", "-O2", "-fno-vectorize", "-S", "-emit-llvm"),
                        kernel.host().ir(),
                        Culprit.COMPILER);

        assertMentions(new String(optimised, UTF_8), "store <8 x float>");
    }

    @Test
    void anImpossibleAllocationFailsCleanly() {
        assertMentions(
                assertThrows(BackendFailure.class, () -> device.newBuffer(1L << 60, StorageMode.SHARED))
                        .getMessage(),
                "no memory");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void releasingAPipelineUnloadsItsCode() throws Exception {
        BackendPipeline pipeline = library(STORE).newPipeline("k", List.of());
        long entry = ((CpuPipeline) pipeline).code().entry();
        String mapping = Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> Long.compareUnsigned(Long.parseUnsignedLong(line.split("[- ]")[1], 16), entry) > 0)
                .findFirst()
                .orElseThrow();

        pipeline.release();

        assertMentions(mapping, "metal-java");
        assertFalse(Files.readAllLines(Path.of("/proc/self/maps")).contains(mapping));
    }

    @Test
    void queuesRunSideBySideWithoutSharingThreadgroupMemory() throws Exception {
        BackendPipeline kernel = pipeline("""
                kernel void k(device int* data, uint i [[thread_position_in_grid]], uint t [[thread_index_in_threadgroup]]) {
                    threadgroup int tile[64];
                    tile[t] = data[i];
                    threadgroup_barrier(mem_flags::mem_threadgroup);
                    data[i] = tile[t ^ 1] + 1;
                }""");
        List<Callable<Boolean>> users = new ArrayList<>();
        for (int user = 1; user <= 4; user++) {
            int factor = user;
            BackendBuffer data =
                    intsOf(IntStream.range(0, 1 << 16).map(i -> i * factor).toArray());
            var ownQueue = own(device.newQueue());
            users.add(() -> {
                Command[] steps = new Command[50];
                Arrays.fill(steps, threads(1 << 16, 64).of(kernel, data));
                ownQueue.submit(compute(steps)).finish();
                return Arrays.equals(
                        IntStream.range(0, 1 << 16).map(i -> i * factor + 50).toArray(), ints(data));
            });
        }

        try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
            for (Future<Boolean> right : threads.invokeAll(users)) {
                assertTrue(right.get());
            }
        }
    }
}

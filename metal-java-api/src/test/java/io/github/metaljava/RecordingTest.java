package io.github.metaljava;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What reaches a backend. */
class RecordingTest {
    private final Bench bench = new Bench(FakeGpu.Mac.APPLE_SILICON, "");

    @AfterEach
    void close() {
        bench.close();
        assertEquals(0, bench.device.allocatedBytes());
    }

    @Test
    void onlyBindingsThatChangedAreSentAgain() {
        ComputePipeline scale = bench.library.pipeline("scale");
        DeviceBuffer.OfFloat out = bench.device.newFloats(8);
        try (Batch batch = bench.device.newBatch()) {
            batch.dispatch(scale, Bench.ONE, out, 1);
            batch.dispatch(scale, Bench.ONE, out, 1);
            batch.dispatch(scale, Bench.ONE, out, 2);
            batch.dispatch(scale, Bench.ONE, out.slice(2, 4), bench.device.intsOf(2));
            batch.dispatch(scale, Bench.ONE, out.slice(2, 4), 2);
            batch.commit().await();
        }
        String go = "dispatchThreads 1 1 1 1 1 1";
        assertEquals(
                List.of(
                        "beginCompute",
                        "setPipeline scale",
                        "setBuffer 0 0 32",
                        "setBytes 3 01000000",
                        go,
                        go,
                        "setBytes 3 02000000",
                        go,
                        "setBuffer 0 8 16",
                        "setBuffer 3 0 4",
                        go,
                        "setBytes 3 02000000",
                        go,
                        "endEncoding"),
                bench.gpu.log);
    }

    @Test
    void aRefusedDispatchLeavesNoTraceAndHoldsNoBuffer() {
        try (Batch batch = bench.device.newBatch()) {
            try (DeviceBuffer out = bench.device.newFloats(8)) {
                assertThrows(
                        ValidationException.class,
                        () -> batch.dispatch(bench.library.pipeline("scale"), Grid.groups(1), out, new int[2000]));
            }
            assertEquals(0, bench.device.allocatedBytes());
            batch.commit().await();
        }
        assertEquals(List.of(), bench.gpu.log);
    }

    @Test
    void threadgroupMemoryOfAnEarlierKernelIsTakenBackAndRestored() {
        try (ComputeEncoder encoder = bench.encoder("blur")) {
            encoder.setThreadgroupMemory(0, 64);
            encoder.setThreadgroupMemory(7, 32768);
            for (String kernel : List.of("blur", "empty", "blur")) {
                encoder.setPipeline(bench.library.pipeline(kernel));
                encoder.dispatch(Bench.ONE);
            }
        }
        bench.commands.commit().await();
        assertEquals(
                List.of("setThreadgroupMemory 0 64", "setThreadgroupMemory 0 0", "setThreadgroupMemory 0 64"),
                bench.gpu.log.stream()
                        .filter(line -> line.startsWith("setThreadgroup"))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void aChosenGroupFitsTheDeviceAndLaunchesExactlyTheGrid(FakeGpu.Mac mac) {
        Random random = new Random(1);
        try (Bench on = new Bench(mac, "")) {
            ComputePipeline heavy = on.library.pipeline("heavy");
            for (int i = 0; i < 300; i++) {
                long[] grid = random.ints(3, 0, 13)
                        .mapToLong(bits -> 1 + random.nextInt(1 << bits))
                        .toArray();
                on.gpu.log.clear();
                heavy.run(Grid.threads(grid[0], grid[1], grid[2]));
                String[] words = on.gpu.log.get(2).split(" ");
                long[] n =
                        Arrays.stream(words).skip(1).mapToLong(Long::parseLong).toArray();
                boolean groups = words[0].equals("dispatchGroups");
                assertEquals(mac == FakeGpu.Mac.WHOLE_GROUPS_ONLY, groups);
                assertArrayEquals(
                        grid,
                        IntStream.range(0, 3)
                                .mapToLong(k -> n[k] * (groups ? n[k + 3] : 1))
                                .toArray());
                assertTrue(n[3] * n[4] * n[5] <= mac.heavyKernelThreads && n[5] <= 64, on.gpu.log.get(2));
            }
        }
    }

    @Test
    void aLayoutMismatchShowsBothSidesAndMarksTheFirstDifference() {
        assertEquals(
                """
                Kernel 'move' was given a buffer of Packed for 'particles' [[buffer(0)]], but the layouts differ:
                  Java: Packed                 | Kernel
                     0  packed_float3 position |    0  float3 position
                    12  float mass             |   16  float mass       <-- the offsets differ
                    16  float charge           |   20  float charge
                        20 bytes in all        |       32 bytes in all
                Declare the same fields in the same order; @MslType gives one another type. [struct-layout-mismatch]""",
                assertThrows(
                                ValidationException.class,
                                () -> bench.run("move", Bench.ONE, bench.device.newBuffer(Boundaries.Packed.class, 2)))
                        .getMessage());
    }

    private List<String> logged(String prefix) {
        bench.commands.commit().await();
        return bench.gpu.log.stream().filter(line -> line.startsWith(prefix)).toList();
    }

    @Test
    void copiesAndFillsAboveTwoGibibytesAreSplit() {
        try (BlitEncoder blits = bench.commands.newBlitEncoder()) {
            blits.copy(bench.device.newBytes(4_300_013_568L), bench.device.newBytes(4_300_013_568L));
            blits.copy(
                    bench.device.newTexture(TextureDescriptor.of2D(PixelFormat.RGBA32_FLOAT, 16384, 16384)),
                    bench.device.newBytes(1L << 32));
            blits.fill(bench.device.newBytes((1L << 31) + 1), (byte) 7);
        }
        assertEquals(
                List.of(
                        "beginBlit",
                        "copyBuffer 0 0 2147483648",
                        "copyBuffer 2147483648 2147483648 2147483648",
                        "copyBuffer 4294967296 4294967296 5046272",
                        "copyFromTexture y=0 z=0 rows=8192 at 0",
                        "copyFromTexture y=8192 z=0 rows=8192 at 2147483648",
                        "fillBuffer 0 2147483648 7",
                        "fillBuffer 2147483648 1 7",
                        "endEncoding"),
                logged(""));
    }

    @Test
    void aConcurrentEncoderGetsABarrierExactlyWhereBindingsConflict() {
        DeviceBuffer.OfFloat out = bench.device.newFloats(4);
        try (ComputeEncoder encoder = bench.commands.newConcurrentComputeEncoder()) {
            encoder.setPipeline(bench.library.pipeline("fill"));
            for (int from : new int[] {0, 2, 1, 3}) {
                encoder.setBuffer(0, out.slice(from, from == 3 ? 1 : 2));
                encoder.dispatch(Bench.ONE);
            }
        }
        assertEquals(
                List.of("dispatchThreads", "dispatchThreads", "barrier", "dispatchThreads", "dispatchThreads"),
                logged("").stream()
                        .map(line -> line.split(" ")[0])
                        .filter(word -> word.matches("dispatch.*|barrier"))
                        .toList());
    }

    @Test
    void aBufferInsideAValueIsAddressedDeclaredAndKept() {
        try (ComputeEncoder encoder = bench.encoder("follow")) {
            try (DeviceBuffer out = bench.device.newFloats(4)) {
                encoder.setValue(0, new ResourceBoundaries.Arguments(out.slice(2, 1)));
            }
            encoder.dispatch(Bench.ONE);
        }
        assertEquals(16, bench.device.allocatedBytes());
        assertEquals(
                List.of("useBuffer true", "setBytes 0 0810000000000000"),
                logged("").subList(2, 4));
    }

    @Test
    void aBoundInterfaceGivesOutItsPipelines() {
        interface Limits {
            ComputePipeline heavy();
        }
        assertEquals(832, bench.library.bind(Limits.class).heavy().maxThreadsPerGroup());
    }

    @Test
    void theSamplersOfAnArrayAreSentAndNoOthers() {
        bench.encode(
                "blend",
                encoder -> IntStream.range(2, 6)
                        .forEach(i -> encoder.setSampler(i, bench.device.newSampler(SamplerDescriptor.nearest()))));
        assertEquals(List.of("setSampler 3", "setSampler 4"), logged("setSampler"));
    }

    interface Typed {
        void scale(Batch batch, Grid grid, @Extent("n") DeviceBuffer.OfFloat out, int n);

        void move(Batch batch, Grid grid, Boundaries.Particle particle);
    }

    /** Boxing would take 16 bytes or more for each of these calls, compiled or not. */
    @Test
    void typedCallsBoxNothing() {
        Typed typed = bench.library.bind(Typed.class);
        DeviceBuffer.OfFloat out = bench.device.newFloats(1000);
        Boundaries.Particle particle = new Boundaries.Particle(new Float3(1, 2, 3), 4, 5);
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rounds = 5000;
        long least = Long.MAX_VALUE;
        for (int attempt = 0; attempt < 5; attempt++) {
            try (Batch batch = bench.device.newBatch()) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int i = 0; i < rounds; i++) {
                    typed.scale(batch, Bench.ONE, out, 1000);
                    typed.move(batch, Bench.ONE, particle);
                }
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
        }
        assertTrue(least < rounds, least + " bytes were allocated");
    }
}

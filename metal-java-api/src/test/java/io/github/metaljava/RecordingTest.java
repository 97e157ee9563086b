package io.github.metaljava;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import java.time.Duration;
import java.util.AbstractList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What reaches a backend. */
class RecordingTest {
    private final Bench bench = new Bench(FakeGpu.Mac.APPLE_SILICON, "");

    @AfterEach
    void close() {
        bench.close();
        assertEquals(0, bench.device.allocatedBytes());
    }

    @Test
    void eachDispatchCarriesItsOwnArguments() {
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
        assertEquals(
                List.of(
                        "BeginCompute",
                        "scale(0: 0+32, 3: 01000000)",
                        "scale(0: 0+32, 3: 01000000)",
                        "scale(0: 0+32, 3: 02000000)",
                        "scale(0: 8+16, 3: 0+4)",
                        "scale(0: 8+16, 3: 02000000)",
                        "EndEncoding"),
                bench.gpu.describeLog());
    }

    /** The dispatch has passed its checks, and waits for the recording's lock, when another thread closes the object. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    @Timeout(60)
    void anObjectThatIsClosedAtTheLastMomentLeavesNoTraceOfTheDispatch(int closed) throws Exception {
        bench.gpu.kernels.put(
                "all",
                Stream.of("scale", "read", "sample")
                        .flatMap(name -> bench.gpu.kernels.get(name).stream())
                        .toList());
        ComputePipeline all = bench.device.compile("").pipeline("all");
        DeviceBuffer.OfFloat out = bench.device.newFloats(1);
        DeviceBuffer number = bench.device.newInts(1);
        DeviceBuffer counts = bench.device.newInts(3);
        Texture texture = bench.device.newTexture(TextureDescriptor.of2D(PixelFormat.R32_FLOAT, 1, 1));
        Sampler sampler = bench.device.newSampler(SamplerDescriptor.nearest());
        Batch batch = bench.device.newBatch();
        Thread recorder = Thread.currentThread();
        CountDownLatch locked = new CountDownLatch(1);
        FutureTask<Void> closing = new FutureTask<>(() -> {
            synchronized (batch.recorder.recording) {
                locked.countDown();
                while (recorder.getState() != Thread.State.BLOCKED) {
                    Thread.yield();
                }
                List.<AutoCloseable>of(all, number, counts, texture, sampler)
                        .get(closed)
                        .close();
            }
            return null;
        });
        new Thread(closing).start();
        locked.await();

        ValidationException refusal = assertThrows(
                ValidationException.class,
                () -> batch.dispatch(all, Grid.indirect(counts).groupSize(1), out, number, texture, sampler));
        closing.get();

        assertEquals("use-after-close", refusal.rule().id());
        // This would be refused if the open batch were to write the buffer.
        assertEquals(0, out.get(0));
        batch.commit().await();
        assertEquals(List.of(), bench.gpu.describeLog());
    }

    @Test
    @Timeout(60)
    void aThreadThatWaitsForALongBatchSubmitsItIfTheQueuesThreadHasNot() {
        bench.gpu.beforeDraft = () -> {
            while (bench.gpu.lastSubmitter == null) {
                Thread.yield();
            }
        };
        ComputePipeline empty = bench.library.pipeline("empty");
        Batch keepsTheThreadBusy = bench.device.newBatch();
        Batch batch = bench.device.newBatch();
        for (Batch each : List.of(keepsTheThreadBusy, batch)) {
            IntStream.range(0, 1000).forEach(_ -> each.dispatch(empty, Bench.ONE));
        }

        Submission submission = batch.commit();
        assertFalse(submission.await(Duration.ofMillis(1)));
        assertNull(bench.gpu.lastSubmitter);
        submission.await();

        assertEquals(Thread.currentThread(), bench.gpu.lastSubmitter);
        assertEquals(1000, bench.gpu.dispatches().size());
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
    void aDispatchCarriesOnlyTheThreadgroupMemoryOfItsKernel() {
        try (ComputeEncoder encoder = bench.encoder("blur")) {
            encoder.setThreadgroupMemory(0, 64);
            encoder.setThreadgroupMemory(7, 32768);
            for (String kernel : List.of("blur", "empty", "blur")) {
                encoder.setPipeline(bench.library.pipeline(kernel));
                encoder.dispatch(Bench.ONE);
            }
        }
        String blur = "blur(0: 64 threadgroup bytes)";
        assertEquals(List.of(blur, "empty()", blur), logged().subList(1, 4));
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
                Command.Dispatch dispatch = on.gpu.dispatches().getFirst();
                Command.Size group = dispatch.group();
                long[] launched = switch (dispatch.launch()) {
                    case Command.Launch.Threads(var n) -> new long[] {n.x(), n.y(), n.z()};
                    case Command.Launch.Groups(var n) ->
                        new long[] {n.x() * group.x(), n.y() * group.y(), n.z() * group.z()};
                    case Command.Launch.Indirect _ -> new long[0];
                };
                assertEquals(mac == FakeGpu.Mac.WHOLE_GROUPS_ONLY, dispatch.launch() instanceof Command.Launch.Groups);
                assertArrayEquals(grid, launched);
                assertTrue(group.x() * group.y() * group.z() <= mac.heavyKernelThreads && group.z() <= 64, "" + group);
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

    private List<String> logged() {
        bench.commands.commit().await();
        return bench.gpu.describeLog();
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
                        "BeginBlit",
                        "Copy 0+2147483648 0+2147483648",
                        "Copy 2147483648+2147483648 2147483648+2147483648",
                        "Copy 4294967296+5046272 4294967296+5046272",
                        "CopyTexels y=0 rows=8192 at 0",
                        "CopyTexels y=8192 rows=8192 at 2147483648",
                        "Fill 0+2147483648 7",
                        "Fill 2147483648+1 7",
                        "EndEncoding"),
                logged());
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
                List.of("fill(0: 0+8)", "fill(0: 8+8)", "Barrier", "fill(0: 4+8)", "fill(0: 12+4)"),
                logged().subList(1, 6));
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
        assertEquals("follow(0: 0810000000000000)", logged().get(1));
        Argument.Value value =
                (Argument.Value) bench.gpu.dispatches().getFirst().arguments().getFirst();
        assertEquals(
                List.of(true),
                value.pointers().stream().map(Argument.Pointer::written).toList());
    }

    @Test
    void aRunMayTakeTwoBuffersThatShareBytesOfAHeap() {
        Heap heap = bench.device.newPlacementHeap(4096, Storage.SHARED);
        bench.run(
                "scale",
                Bench.ONE,
                heap.allocatorAt(0).newFloats(4),
                heap.allocatorAt(0).newInts(4));
        assertEquals(1, bench.gpu.dispatches().size());
    }

    @Test
    void aCallFromTheWrongThreadDoesNotDisturbTheDispatchInProgress() {
        interface Kernels {
            void empty(Batch batch, Grid grid);
        }
        Kernels kernels = bench.library.bind(Kernels.class);
        DeviceBuffer out = bench.device.newFloats(1);
        try (Batch batch = bench.device.newBatch()) {
            // This is too large to go inline, so its elements are read while it has a buffer of its own.
            List<Integer> value = new AbstractList<>() {
                @Override
                public Integer get(int index) {
                    if (index == size() - 1) {
                        assertThrows(
                                ValidationException.class,
                                () -> Bench.onAnotherThread(() -> kernels.empty(batch, Bench.ONE)));
                    }
                    return index;
                }

                @Override
                public int size() {
                    return 2000;
                }
            };
            batch.dispatch(bench.library.pipeline("scale"), Bench.ONE, out, value);
            batch.commit().await();
        }
        assertEquals(1, bench.gpu.dispatches().size());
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
        assertEquals("blend(3: Sampler, 4: Sampler)", logged().get(1));
    }

    @Test
    void aKernelsRequiredGroupSizeIsTheDefaultOfEveryKindOfGrid() {
        try (Bench other = new Bench(FakeGpu.Mac.APPLE_SILICON, "")) {
            other.run("tiled", Grid.threads(1000));
            other.run("tiled", Grid.groups(3));
            other.run("tiled", Grid.indirect(other.device.newInts(3)));

            assertEquals(
                    Collections.nCopies(3, new Command.Size(8, 4, 2)),
                    other.gpu.dispatches().stream().map(Command.Dispatch::group).toList());
        }
    }
}

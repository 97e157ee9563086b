package io.github.metaljava;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An encoder does not check again what it has checked. None of that may show. */
class RepeatedDispatchTest {
    private static final List<String> KERNELS = List.of("fill", "scale", "move", "lookup", "peek");

    private final Bench bench = new Bench(FakeGpu.Mac.APPLE_SILICON, "");
    private final CommandQueue queue = bench.device.newQueue();
    private final Library library;

    RepeatedDispatchTest() {
        bench.gpu.kernels.put("peek", List.of(FakeGpu.buffer(0, "in", false, 4, 4, FakeGpu.FLOAT)));
        library = bench.device.compile("");
    }

    @AfterEach
    void close() {
        bench.close();
    }

    /** After 60 other kinds of parameter only some of the test's get a bit of their own, and after 70 none. */
    @ParameterizedTest
    @ValueSource(ints = {0, 60, 70})
    void anEncoderWithAHistoryJudgesAndBindsAsANewOneDoes(int otherKinds) {
        for (int i = 0; i < otherKinds; i++) {
            bench.gpu.kernels.put("other", List.of(FakeGpu.buffer(0, "x", false, 100 + 4 * i, 4, FakeGpu.FLOAT)));
            bench.device.compile("").pipeline("other");
        }
        List<ComputePipeline> pipelines =
                KERNELS.stream().map(library::pipeline).toList();
        DeviceBuffer.OfFloat floats = bench.device.newFloats(25);
        List<DeviceBuffer> buffers = List.of(
                floats, floats.asInts(), floats.slice(1, 2), bench.device.newFloats(51), bench.device.newInts(77));
        Random random = new Random(otherKinds);
        Map<Integer, Consumer<ComputeEncoder>> bound = new HashMap<>();
        List<String> expected = new ArrayList<>();
        int refused = 0;
        try (ComputeEncoder encoder = bench.commands.newComputeEncoder()) {
            ComputePipeline pipeline = pipelines.getFirst();
            for (int step = 0; step < 1500; step++) {
                pipeline = random.nextInt(4) == 0 ? pipelines.get(random.nextInt(pipelines.size())) : pipeline;
                if (random.nextInt(3) > 0) {
                    int index = random.nextInt(3) == 0 ? 3 : 0;
                    bound.put(index, anyBinding(random, index, buffers));
                    bound.get(index).accept(encoder);
                }
                Grid grid = Grid.threads(1 + random.nextInt(5) / 4);
                String verdict = verdict(encoder, pipeline, grid);
                assertEquals(verdictOfANewEncoder(bound.values(), pipeline, grid), verdict, "step " + step);
                expected.addAll(takeDispatches());
                refused += verdict.isEmpty() ? 0 : 1;
            }
        }
        bench.commands.commit().await();

        assertEquals(expected, takeDispatches());
        assertTrue(refused > 300 && expected.size() > 300, refused + " refused");
    }

    private static Consumer<ComputeEncoder> anyBinding(Random random, int index, List<DeviceBuffer> buffers) {
        if (random.nextInt(3) == 0) {
            byte[] bytes = new byte[List.of(2, 4, 4, 4, 8, 32).get(random.nextInt(6))];
            bytes[0] = (byte) random.nextInt(2);
            return encoder -> encoder.setBytes(index, MemorySegment.ofArray(bytes));
        }
        DeviceBuffer buffer = buffers.get(random.nextInt(buffers.size()));
        long offset = List.of(0, 0, 0, 0, 2, 4, 8).get(random.nextInt(7));
        return encoder -> encoder.setBuffer(index, buffer, offset);
    }

    private String verdictOfANewEncoder(
            Iterable<Consumer<ComputeEncoder>> bindings, ComputePipeline pipeline, Grid grid) {
        try (CommandBuffer commands = queue.newCommandBuffer()) {
            String verdict;
            try (ComputeEncoder encoder = commands.newComputeEncoder()) {
                bindings.forEach(binding -> binding.accept(encoder));
                verdict = verdict(encoder, pipeline, grid);
            }
            commands.commit().await();
            return verdict;
        }
    }

    private static String verdict(ComputeEncoder encoder, ComputePipeline pipeline, Grid grid) {
        try {
            encoder.setPipeline(pipeline);
            encoder.dispatch(grid);
            return "";
        } catch (ValidationException e) {
            return e.getMessage();
        }
    }

    /** Empties the backend's log, and returns each dispatch with the bindings that its kernel saw. */
    private List<String> takeDispatches() {
        List<String> dispatches = new ArrayList<>();
        Map<String, String> table = new TreeMap<>();
        String kernel = "";
        for (String line : bench.gpu.log) {
            String[] words = line.split(" ");
            switch (words[0]) {
                case "setPipeline" -> kernel = words[1];
                case "setBuffer", "setBytes" -> table.put(words[1], line);
                case "dispatchThreads" ->
                    dispatches.add(String.join(
                            "; ", kernel, table.get("0"), kernel.equals("scale") ? table.get("3") : "", line));
                default -> {}
            }
        }
        bench.gpu.log.clear();
        return dispatches;
    }

    @Test
    void aBufferThatWasOnlyReadSoFarCountsAsWrittenOnceItIs() {
        DeviceBuffer.OfFloat data = bench.device.newFloats(8);
        try (Batch batch = bench.device.newBatch()) {
            ComputePipeline peek = library.pipeline("peek");
            batch.dispatch(peek, Bench.ONE, data);
            batch.dispatch(peek, Bench.ONE, data);
            Use use = data.view.allocation.latestUse;
            assertFalse(use.writes());

            batch.dispatch(library.pipeline("fill"), Bench.ONE, data);
            assertTrue(use.writes());
        }
    }

    @Test
    void aBufferThatIsClosedBetweenTwoLikeDispatchesIsRefused() {
        ComputePipeline fill = library.pipeline("fill");
        DeviceBuffer.OfFloat data = bench.device.newFloats(8);
        try (Batch batch = bench.device.newBatch()) {
            batch.dispatch(fill, Bench.ONE, data);
            batch.dispatch(fill, Bench.ONE, data);
            data.close();

            assertEquals(
                    Rule.USE_AFTER_CLOSE,
                    assertThrows(ValidationException.class, () -> batch.dispatch(fill, Bench.ONE, data))
                            .rule());
        }
    }
}

package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.BASICS;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Event;
import io.github.metaljava.Grid;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Region;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many dispatches in one submission, and when their arguments are read. */
@ExtendWith(FreshDevice.class)
final class BatchTest {
    private static final Grid ONE = Grid.threads(1);

    @Test
    void eachDispatchSeesTheWritesOfThoseBeforeIt(Device device) {
        ComputePipeline append = BASICS.pipeline(device, "append_digit");
        ComputePipeline copy = BASICS.pipeline(device, "copy_ints");
        DeviceBuffer.OfInt data = device.newInts(1);
        DeviceBuffer.OfInt halfway = device.newInts(1);
        try (Batch batch = device.newBatch()) {
            batch.dispatch(append, ONE, data, 1);
            batch.dispatch(append, ONE, data, 2);
            batch.dispatch(copy, ONE, data, halfway);
            batch.dispatch(append, ONE, data, 3);
            batch.commit().await();
        }
        assertEquals(12, halfway.get(0));
        assertEquals(123, data.get(0));
    }

    @Test
    void batchesAndRunGoInCommitOrder(Device device) {
        ComputePipeline append = BASICS.pipeline(device, "append_digit");
        DeviceBuffer.OfInt data = device.newInts(1);
        try (Batch recordedFirst = device.newBatch();
                Batch recordedSecond = device.newBatch()) {
            recordedFirst.dispatch(append, ONE, data, 3);
            recordedSecond.dispatch(append, ONE, data, 1);
            recordedSecond.commit();
            CompletableFuture.runAsync(() -> append.run(ONE, data, 2)).join();
            recordedFirst.commit();
            append.run(ONE, data, 4);
        }
        assertEquals(1234, data.get(0));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 2000})
    void valuesAreCopiedAtDispatch(int count, Device device) {
        int[] values = IntStream.rangeClosed(1, count).toArray();
        DeviceBuffer.OfInt target = device.newInts(count);
        try (Batch batch = device.newBatch()) {
            batch.dispatch(BASICS.pipeline(device, "copy_ints"), Grid.threads(count), values, target);
            Arrays.fill(values, -1);
            batch.commit().await();
        }
        assertArrayEquals(IntStream.rangeClosed(1, count).toArray(), target.toArray());
    }

    @Test
    void aHostWriteToARangeThatAnUncommittedBatchUsesIsRefused(Device device) {
        DeviceBuffer.OfInt source = device.intsOf(1, 2, 3);
        DeviceBuffer.OfInt target = device.newInts(2);
        try (Batch batch = device.newBatch()) {
            batch.dispatch(BASICS.pipeline(device, "copy_ints"), Grid.threads(2), source.slice(0, 2), target);
            assertRefused("host-write-before-commit", () -> source.set(1, 9));
            assertRefused("host-write-before-commit", () -> source.copyFrom(new int[] {9}));
            assertRefused("host-write-before-commit", source::access);
            source.set(2, 9);
            assertArrayEquals(new int[] {1, 2, 9}, source.toArray());
            batch.commit();
            source.set(1, 8);
        }
        assertArrayEquals(new int[] {1, 2}, target.toArray());
    }

    @Test
    void anotherThreadMayWriteWhatAnUncommittedBatchUses(Device device) {
        DeviceBuffer.OfInt data = device.intsOf(1);
        try (Batch batch = device.newBatch()) {
            batch.dispatch(BASICS.pipeline(device, "append_digit"), ONE, data, 2);
            CompletableFuture.runAsync(() -> data.set(0, 7)).join();
            batch.commit().await();
        }
        assertEquals(72, data.get(0));
    }

    @Test
    void aRefusedDispatchLeavesTheBatchAsItWas(Device device) {
        ComputePipeline append = BASICS.pipeline(device, "append_digit");
        DeviceBuffer.OfInt data = device.newInts(1);
        DeviceBuffer.OfInt other = device.newInts(1);
        try (Batch batch = device.newBatch()) {
            batch.dispatch(append, ONE, data, 1);
            assertRefused("value-type-mismatch", () -> batch.dispatch(append, ONE, other, 2f));
            other.set(0, 5);
            batch.dispatch(append, ONE, data, 3);
            batch.commit().await();
        }
        assertEquals(13, data.get(0));
        assertEquals(5, other.get(0));
    }

    @Test
    void aBatchIsCommittedOnce(Device device) {
        ComputePipeline append = BASICS.pipeline(device, "append_digit");
        DeviceBuffer.OfInt data = device.newInts(1);
        try (Batch batch = device.newBatch()) {
            batch.dispatch(append, ONE, data, 1);
            batch.commit().await();
            assertRefused("commit-twice", batch::commit);
            assertRefused("encode-after-end", () -> batch.dispatch(append, ONE, data, 2));
        }
        assertEquals(1, data.get(0));
    }

    @Test
    void anEmptyBatchEndsAfterTheWorkBeforeIt(Device device) {
        SlowWork earlier = SlowWork.commit(device);
        try (Batch batch = device.newBatch()) {
            batch.commit().await();
        }
        assertTrue(earlier.submission().await(Duration.ZERO));
    }

    @Test
    void moreSubmissionsThanMetalsQueueHasSlotsAllRun(Device device) {
        ComputePipeline count = BASICS.pipeline(device, "count_threads");
        DeviceBuffer.OfInt total = device.newInts(1);
        SlowWork.commit(device);
        for (int i = 0; i < 200; i++) {
            try (Batch batch = device.newBatch()) {
                batch.dispatch(count, Grid.threads(3), total);
                batch.commit();
            }
        }
        assertEquals(600, total.get(0));
    }

    @Test
    void fillsAndCopiesTakeTheirTurnsAmongTheDispatches(Device device) {
        ComputePipeline count = BASICS.pipeline(device, "count_threads");
        DeviceBuffer.OfInt counter = device.intsOf(100);
        DeviceBuffer.OfInt results = device.newInts(4);
        try (Batch batch = device.newQueue().newBatch()) {
            batch.fill(results, (byte) -1);
            for (int i = 0; i < 3; i++) {
                batch.fill(counter, (byte) 0);
                batch.dispatch(count, Grid.threads(i + 1), counter);
                batch.copy(counter, results.slice(i, 4 - i));
            }
            batch.fill(results.slice(4, 0), (byte) 0);
            assertRefused("copy-out-of-range", () -> batch.copy(results, counter));
            assertRefused("copy-overlapping", () -> batch.copy(results.slice(0, 2), results.slice(1, 2)));
            assertRefused("read-before-commit", results::toArray);
            batch.commit();
        }
        assertArrayEquals(new int[] {1, 2, 3, -1}, results.toArray());
    }

    @Test
    @Needs(Capability.TEXTURES)
    void texelsAreCopiedInAndOut(Device device) {
        Texture texture = device.newTexture(TextureDescriptor.of2D(PixelFormat.R32_FLOAT, 2, 2));
        DeviceBuffer.OfFloat all = device.newFloats(4);
        DeviceBuffer.OfFloat column = device.newFloats(3);
        try (Batch batch = device.newBatch()) {
            batch.copy(device.floatsOf(1, 2, 3, 4), texture);
            batch.copy(device.floatsOf(7, 8), 8, texture, Region.of(0, 1, 2, 1));
            batch.copy(texture, all);
            batch.copy(texture, Region.of(1, 0, 1, 2), column, 8);
            assertRefused("copy-out-of-range", () -> batch.copy(texture, column));
            batch.commit();
        }
        assertArrayEquals(new float[] {1, 2, 7, 8}, all.toArray());
        assertArrayEquals(new float[] {2, 0, 8}, column.toArray());
    }

    @Test
    void batchesOnTwoQueuesTakeTurnsThroughAnEvent(Device device) {
        ComputePipeline append = BASICS.pipeline(device, "append_digit");
        DeviceBuffer.OfInt data = device.newInts(1);
        Event turn = device.newEvent();
        try (Batch outer = device.newQueue().newBatch();
                Batch inner = device.newBatch()) {
            outer.dispatch(append, ONE, data, 1);
            outer.signalEvent(turn, 1);
            outer.waitForEvent(turn, 2);
            outer.dispatch(append, ONE, data, 3);
            inner.waitForEvent(turn, 1);
            inner.dispatch(append, ONE, data, 2);
            inner.signalEvent(turn, 2);
            inner.commit();
            outer.commit().await();
        }
        assertEquals(123, data.get(0));
    }

    @Test
    void longBatchesKeepTheirPlacesAmongShortOnes(Device device) {
        ComputePipeline append = BASICS.pipeline(device, "append_digit");
        ComputePipeline count = BASICS.pipeline(device, "count_threads");
        DeviceBuffer.OfInt data = device.newInts(1);
        DeviceBuffer.OfInt total = device.newInts(1);
        for (int digit = 1; digit <= 6; digit++) {
            try (Batch batch = device.newBatch()) {
                for (int i = 0; i < digit % 2 * 300; i++) {
                    batch.dispatch(count, ONE, total);
                }
                batch.dispatch(append, ONE, data, digit);
                batch.commit();
            }
        }
        assertEquals(123456, data.get(0));
        assertEquals(900, total.get(0));
    }

    /** More are dropped than the 64 command buffers that one of Metal's queues allows at a time. */
    @Test
    void longBatchesThatAreDiscardedRunNothingAndLeaveTheQueueUsable(Device device) {
        ComputePipeline count = BASICS.pipeline(device, "count_threads");
        DeviceBuffer.OfInt total = device.newInts(1);
        for (int round = 0; round <= 100; round++) {
            Batch batch = device.newBatch();
            for (int i = 0; i < 300; i++) {
                batch.dispatch(count, ONE, total);
            }
            // The queue's thread ends this only after it has begun to encode the batch.
            count.run(ONE, device.newInts(1));
            if (round < 100) {
                batch.discard();
            } else {
                batch.commit();
            }
        }
        assertEquals(300, total.get(0));
    }
}

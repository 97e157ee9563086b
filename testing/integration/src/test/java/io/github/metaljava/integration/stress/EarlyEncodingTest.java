package io.github.metaljava.integration.stress;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Batch;
import io.github.metaljava.Capture;
import io.github.metaljava.CommandQueue;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFaultException;
import io.github.metaljava.Event;
import io.github.metaljava.Grid;
import io.github.metaljava.MatrixView;
import io.github.metaljava.PreparedBatch;
import io.github.metaljava.Submission;
import io.github.metaljava.ValidationException;
import io.github.metaljava.standin.Fault;
import io.github.metaljava.standin.StandIn;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A long batch goes to Metal while it is still being recorded. Nothing that a program can see depends on that. */
@ExtendWith(StandInWatch.class)
@Timeout(120)
class EarlyEncodingTest {
    private static final int LONG = 300;
    private static final int SUM = LONG * (LONG + 1) / 2;
    private static final Grid ONE = Grid.threads(1);

    private StandIn standIn;
    private Device device;
    private ComputePipeline add;
    private DeviceBuffer.OfInt total;

    @BeforeEach
    void open() {
        standIn = StandIn.install();
        standIn.enableCapture();
        device = Target.APPLE.open();
        add = Kernels.add(device);
        total = device.newInts(1);
    }

    @AfterEach
    void close() {
        device.close();
    }

    private long launches() {
        return standIn.messageCount("dispatchThreads:threadsPerThreadgroup:");
    }

    private long commandBuffersMade() {
        return standIn.messageCount("commandBufferWithDescriptor:");
    }

    private long liveCommandBuffers() {
        return standIn.liveObjects().getOrDefault("MTLCommandBuffer", 0L);
    }

    private Batch addSum(Batch batch, DeviceBuffer target) {
        for (int i = 1; i <= LONG; i++) {
            batch.dispatch(add, ONE, target, i);
        }
        return batch;
    }

    /** Returns an open batch that adds {@link #SUM}, once Metal has some of it. */
    private Batch halfEncoded() {
        long before = launches();
        Batch batch = addSum(device.newBatch(), total);
        Eventually.becomes(true, () -> launches() > before);
        return batch;
    }

    @Test
    void eachDispatchIsEncodedOnceAndRunsOnlyAfterTheCommit() {
        long before = launches();
        Batch batch = halfEncoded();
        assertEquals(0, CompletableFuture.supplyAsync(() -> total.get(0)).join());

        batch.commit().await();

        assertEquals(SUM, total.get(0));
        assertEquals(LONG, launches() - before);
    }

    @Test
    void workThatIsCommittedMeanwhileRunsFirst() {
        Batch late = halfEncoded();
        CompletableFuture.runAsync(() -> {
                    Batch early = addSum(device.newBatch(), total);
                    early.fill(total, (byte) 0);
                    early.dispatch(add, ONE, total, 7);
                    early.commit();
                })
                .join();

        late.commit();

        assertEquals(7 + SUM, total.get(0));
    }

    @Test
    void blitsAndEventsKeepTheirPlaces() {
        DeviceBuffer.OfInt seen = device.newInts(3);
        Event go = device.newEvent();
        Batch batch = halfEncoded();
        batch.copy(total, seen.slice(0, 1));
        addSum(batch, total).copy(total, seen.slice(1, 1));
        batch.waitForEvent(go, 1);
        addSum(batch, total).copy(total, seen.slice(2, 1));

        Submission submission = batch.commit();
        go.signal(1);
        submission.await();

        assertArrayEquals(new int[] {SUM, 2 * SUM, 3 * SUM}, seen.toArray());
    }

    @Test
    void aBatchThatEndsWithoutACommitGivesItsCommandBufferBack() {
        halfEncoded().discard();
        assertEquals(0, liveCommandBuffers());

        try (PreparedBatch prepared = halfEncoded().prepare()) {
            assertEquals(0, liveCommandBuffers());
            prepared.commit();
        }
        assertEquals(SUM, total.get(0));

        halfEncoded().close();
        assertEquals(0, liveCommandBuffers());

        halfEncoded();
        Eventually.becomesOnceCollected(0L, this::liveCommandBuffers);

        Batch open = halfEncoded();
        device.close();
        assertEquals(0, liveCommandBuffers());
        assertThrows(ValidationException.class, open::commit);
    }

    @Test
    void aProfileRunsEachDispatchOnce() {
        assertEquals(LONG, halfEncoded().profile().entries().getFirst().count());
        assertEquals(SUM, total.get(0));
    }

    @Test
    void openBatchesTakeOnlyOneOfTheQueuesSlots() {
        DeviceBuffer.OfInt other = device.newInts(1);
        List<Batch> open = List.of(halfEncoded(), addSum(device.newBatch(), total), addSum(device.newBatch(), total));
        Kernels.submit(device, add, other, 1).await();
        assertEquals(1, liveCommandBuffers());

        standIn.hold();
        for (int i = 0; i < 63; i++) {
            Kernels.submit(device, add, other, 1);
        }
        assertEquals(64, liveCommandBuffers());
        standIn.resume();
        CompletableFuture.runAsync(() -> open.forEach(Batch::commit)).join();

        assertEquals(3 * SUM, total.get(0));
    }

    @Test
    void aBatchGetsTheSlotOnceAnotherHasGivenItBack() {
        Batch holder = halfEncoded();
        Batch waiting = addSum(device.newBatch(), total);
        add.run(ONE, device.newInts(1), 1);
        holder.discard();
        long before = launches();

        addSum(waiting, total);

        Eventually.becomes(true, () -> launches() - before > LONG);
        waiting.commit();
        assertEquals(2 * SUM, total.get(0));
    }

    @Test
    void underMetalsValidationNothingIsEncodedBeforeTheCommit() {
        standIn.setVariable("MTL_DEBUG_LAYER", "1");
        CommandQueue queue = device.newQueue();
        long before = launches();

        Batch batch = addSum(queue.newBatch(), total);
        queue.newBatch().commit().await();

        assertEquals(before, launches());
        batch.commit();
        assertEquals(SUM, total.get(0));
    }

    @Test
    void aFailureBeforeTheCommitIsNotTheBatchs() {
        for (Fault fault : List.of(Fault.NIL_COMMAND_BUFFER, Fault.NIL_ENCODER)) {
            String selector = fault == Fault.NIL_ENCODER ? "computeCommandEncoder" : "commandBufferWithDescriptor:";
            long before = standIn.messageCount(selector);
            standIn.inject(fault, Long.MAX_VALUE);
            Batch batch = addSum(device.newBatch(), total);
            Eventually.becomes(true, () -> standIn.messageCount(selector) > before);
            standIn.inject(fault, 0);

            batch.commit().await();
        }
        assertEquals(2 * SUM, total.get(0));
    }

    @Test
    void aFaultNamesTheEncoderThatWasEncodedEarly() {
        Batch batch = halfEncoded();
        batch.fill(total, (byte) 0);
        addSum(batch, total);
        standIn.failNextCommandBuffer(3);
        standIn.blameEncoder(0);

        String message =
                assertThrows(DeviceFaultException.class, batch.commit()::await).getMessage();

        assertTrue(message.contains("the compute encoder 'encoder 1', which runs the kernel 'add'"), message);
    }

    @Test
    void aCaptureGetsACommandBufferThatWasMadeWhileItRan(@TempDir Path folder) {
        Batch batch = halfEncoded();
        try (Capture _ = device.capture(folder.resolve("a.gputrace"))) {
            long before = commandBuffersMade();
            batch.commit().await();
            assertEquals(1, commandBuffersMade() - before);

            Batch open = addSum(device.newBatch(), total);
            add.run(ONE, device.newInts(1), 1);
            assertEquals(0, liveCommandBuffers());
            open.discard();
        }
        assertEquals(SUM, total.get(0));
    }

    @Test
    void aMultiplicationIsEncodedOnlyAtTheCommit() {
        DeviceBuffer.OfFloat product = device.newFloats(1);
        MatrixView three = MatrixView.of(device.floatsOf(3), 1, 1);
        Batch batch = halfEncoded();
        batch.multiply(three, three, MatrixView.of(product, 1, 1));
        addSum(batch, total);
        add.run(ONE, device.newInts(1), 1);
        assertEquals(0, liveCommandBuffers());

        batch.commit();

        assertEquals(9, product.get(0));
        assertEquals(2 * SUM, total.get(0));
    }

    /** The stand-in reports a message to an object that has been freed. */
    @Test
    void buffersMayBeClosedAndTheBatchDiscardedWhileTheQueuesThreadEncodes() {
        for (int round = 0; round < 100; round++) {
            Batch batch = device.newBatch();
            for (int i = 0; i < 64 + 5 * round; i++) {
                try (DeviceBuffer temporary = device.newInts(1)) {
                    batch.dispatch(add, ONE, temporary, i);
                }
            }
            batch.discard();
            assertEquals(Integer.BYTES, device.allocatedBytes());
        }
    }
}

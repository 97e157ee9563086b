package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.BASICS;
import static io.github.metaljava.conformance.Refusals.assertMentions;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.HostAccess;
import io.github.metaljava.Submission;
import io.github.metaljava.WaitInterruptedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Submissions, and the host accesses that wait for them. */
@ExtendWith(FreshDevice.class)
final class WaitingTest {
    @Test
    void aHostReadWaitsForWorkThatWrites(Device device) {
        SlowWork work = SlowWork.commit(device);
        int read = work.state().get(0);
        assertEquals(work.expected(), read);
    }

    @Test
    void aHostWriteWaitsForWorkThatReads(Device device) {
        ComputePipeline copy = BASICS.pipeline(device, "copy_ints");
        DeviceBuffer.OfInt source = device.intsOf(1);
        DeviceBuffer.OfInt target = device.newInts(1);
        SlowWork.commit(device);
        try (Batch batch = device.newBatch()) {
            batch.dispatch(copy, Grid.threads(1), source, target);
            batch.commit();
        }
        source.set(0, 2);
        assertEquals(1, target.get(0));
    }

    @Test
    void aLoanWaitsForWorkThatWrites(Device device) {
        SlowWork work = SlowWork.commit(device);
        try (HostAccess access = work.state().access()) {
            int read = access.segment().get(JAVA_INT, 0);
            assertEquals(work.expected(), read);
        }
    }

    @Test
    void aHostAccessDoesNotWaitForWorkOnOtherBuffers(Device device) {
        DeviceBuffer.OfInt other = device.intsOf(7);
        SlowWork work = SlowWork.caughtRunning(device, running -> other.get(0) == 7 && !running.await(Duration.ZERO));
        assertEquals(work.expected(), work.state().get(0));
    }

    @Test
    void aTimeoutLeavesTheWorkRunning(Device device) {
        SlowWork work = SlowWork.caughtRunning(device, running -> !running.await(Duration.ofNanos(1)));
        assertTrue(work.submission().await(Duration.ofSeconds(Long.MAX_VALUE)));
        assertEquals(work.expected(), work.state().get(0));
    }

    @Test
    void aCancelledFutureLeavesTheWorkRunning(Device device) {
        SlowWork work =
                SlowWork.caughtRunning(device, running -> running.toFuture().cancel(true));
        work.submission().toFuture().join();
        assertEquals(work.expected(), work.state().get(0));
    }

    @Test
    void anInterruptedWaitKeepsTheFlagAndLeavesTheWorkRunning(Device device) {
        SlowWork work = SlowWork.caughtRunning(device, running -> {
            Thread.currentThread().interrupt();
            try {
                running.await();
                return false;
            } catch (WaitInterruptedException e) {
                return true;
            } finally {
                assertTrue(Thread.interrupted());
            }
        });
        assertEquals(work.expected(), work.state().get(0));
    }

    @Test
    void aFutureCompletesWhenTheWorkHasEnded(Device device) {
        Submission submission = SlowWork.commit(device).submission();
        assertTrue(submission
                .toFuture()
                .thenApply(_ -> submission.await(Duration.ZERO))
                .join());
    }

    @Test
    void deviceTimeWaitsForTheWork(Device device) {
        Submission submission = SlowWork.commit(device).submission();
        assertTrue(submission.deviceTime().isPositive() || !Capability.TIMING.isIn(device.info()));
        assertTrue(submission.await(Duration.ZERO));
    }

    @Test
    void aCallbackThatBlocksAndThenThrowsHarmsNoOtherWork(Device device) {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        Thread test = Thread.currentThread();
        List<CompletableFuture<Void>> callbacks = new ArrayList<>();
        SlowWork.caughtRunning(device, running -> {
            callbacks.add(running.toFuture().thenRun(() -> {
                // On work that has ended already, the callback runs in the caller.
                if (!test.equals(Thread.currentThread())) {
                    entered.complete(null);
                    released.join();
                    throw new IllegalStateException("from the callback");
                }
            }));
            return !callbacks.getLast().isDone();
        });
        entered.join();
        SlowWork later = SlowWork.commit(device);
        later.submission().toFuture().join();
        released.complete(null);
        assertMentions(assertThrows(ExecutionException.class, callbacks.getLast()::get), "from the callback");
        assertEquals(later.expected(), later.state().get(0));
    }

    @Test
    void virtualThreadsShareADeviceAndAPipeline(Device device) {
        ComputePipeline count = BASICS.pipeline(device, "count_threads");
        DeviceBuffer.OfInt total = device.newInts(1);
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            CompletableFuture.allOf(IntStream.rangeClosed(1, 100)
                            .mapToObj(n -> CompletableFuture.runAsync(() -> count.run(Grid.threads(n), total), threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        }
        assertEquals(5050, total.get(0));
    }
}

package io.github.metaljava;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Committed work. It runs to its end whether or not anyone waits. Any number of threads may share it.
 *
 * @see Batch#commit()
 * @see CommandBuffer#commit()
 */
public final class Submission {
    /** The last piece of the command buffer, which ends last and carries the fault of any. */
    private final Work work;

    private final Callbacks callbacks;

    Submission(Work work, Callbacks callbacks) {
        this.work = work;
        this.callbacks = callbacks;
    }

    /**
     * Waits until the work has ended.
     *
     * @throws DeviceFaultException if it failed
     * @throws WaitInterruptedException if the thread is interrupted before then
     * @metal MTLCommandBuffer waitUntilCompleted status error
     */
    public void await() {
        work.awaitEnd(Long.MAX_VALUE);
        work.throwFault();
    }

    /**
     * Waits until the work has ended, for a limited time.
     *
     * @param timeout the longest wait; zero or less only looks
     * @return true if the work has ended, and false if it is still running
     * @throws DeviceFaultException if it failed
     * @throws WaitInterruptedException if the thread is interrupted before then
     * @metal {@link #await()}
     */
    public boolean await(Duration timeout) {
        if (!work.awaitEnd(TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(timeout, "timeout")))) {
            return false;
        }
        work.throwFault();
        return true;
    }

    void awaitUninterruptibly() {
        work.awaitEndUninterruptibly();
        work.throwFault();
    }

    /**
     * {@return a new future that completes when the work ends, or fails with its {@link DeviceFaultException}} Its
     * callbacks may block or throw without harming other work. Cancelling it leaves the work running. A fault that it
     * carries counts as seen.
     *
     * @metal {@link #await()}
     */
    public CompletableFuture<Void> toFuture() {
        CompletableFuture<Void> future = new CompletableFuture<>();
        if (!callbacks.tryAdd(() -> complete(future))) {
            complete(future);
        }
        return future;
    }

    private void complete(CompletableFuture<Void> future) {
        if (future.isDone()) {
            return;
        }
        try {
            awaitUninterruptibly();
            future.complete(null);
        } catch (DeviceFaultException | UncheckedIOException e) {
            future.completeExceptionally(e);
        }
    }

    /**
     * Waits as {@link #await()} does.
     *
     * @return how long the device spent on the work
     * @throws DeviceFaultException if the work failed
     * @metal MTLCommandBuffer GPUStartTime GPUEndTime
     */
    public Duration deviceTime() {
        await();
        return Duration.ofNanos(work.deviceNanos());
    }
}

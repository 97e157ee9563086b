package io.github.metaljava;

import io.github.metaljava.internal.schedule.Completion;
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
    private final Completion completion;

    Submission(Completion completion) {
        this.completion = completion;
    }

    /**
     * Waits until the work has ended.
     *
     * @throws DeviceFaultException if it failed, or consumed the results of work that failed
     * @throws ValidationException if it broke a rule that could not be judged at its commit
     * @throws WaitInterruptedException if the thread is interrupted before then
     * @metal MTLCommandBuffer waitUntilCompleted status error
     * @rule closed-without-commit read-before-signal managed-access-open mapped-file-shrunk
     */
    public void await() {
        completion.await();
    }

    /**
     * Waits until the work has ended, for a limited time.
     *
     * @param timeout the longest wait; zero or less only looks
     * @return true if the work has ended, and false if it is still running
     * @throws DeviceFaultException if it failed
     * @throws WaitInterruptedException if the thread is interrupted before then
     * @metal {@link #await()}
     * @rule {@link #await()}
     */
    public boolean await(Duration timeout) {
        return completion.await(TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(timeout, "timeout")));
    }

    /**
     * {@return a new future that completes when the work ends, or fails with what {@link #await()} would throw} Its
     * callbacks run on virtual threads, and may block or throw without harming other work. Cancelling it leaves the work
     * running.
     *
     * @metal {@link #await()}
     */
    public CompletableFuture<Void> toFuture() {
        return completion.toFuture();
    }

    /**
     * Waits as {@link #await()} does.
     *
     * @return how long the device spent on the work, or zero if it does not say, which a virtual GPU may not
     * @throws DeviceFaultException if the work failed
     * @metal MTLCommandBuffer GPUStartTime GPUEndTime
     * @rule {@link #await()}
     */
    public Duration deviceTime() {
        await();
        return Duration.ofNanos(completion.last().deviceNanos());
    }
}

package io.github.metaljava;

import io.github.metaljava.internal.commands.FlatCommandList;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A backend's queue, with the thread that waits for its submissions. That thread runs none of the user's code. */
final class WorkQueue {

    private static final long LARGEST_SPARE_BYTES = 16 << 20;

    final DeviceContext context;
    final BackendQueue backend;
    final Owner owner;
    final QueueThread waiter = new QueueThread();

    final @Nullable ReproducerFolder reproducers = ReproducerFolder.fromSystemProperties();

    /** Committed work that the backend does not have yet. This and the next are under the scheduler's lock. */
    final Deque<Work> pending = new ArrayDeque<>();

    /** What has left that and has not ended, oldest first. */
    final Deque<Work> running = new ArrayDeque<>();

    /** How many pieces of work this queue's thread has yet to submit and finish by itself. */
    private final AtomicInteger deferred = new AtomicInteger();

    private final BlockingQueue<FlatCommandList> spareLists = new ArrayBlockingQueue<>(4);

    /** The caller must hold a use of the device. */
    WorkQueue(DeviceContext context, BackendQueue backend) {
        this.context = context;
        this.backend = backend;

        this.owner = context.family.root().newChild(() -> {
            waiter.shutdown();
            backend.release();
        });
    }

    FlatCommandList newList() {
        FlatCommandList spare = spareLists.poll();
        return spare != null ? spare : new FlatCommandList();
    }

    void recycle(FlatCommandList list) {
        if (list.byteSize() <= LARGEST_SPARE_BYTES) {
            list.clear();
            spareLists.offer(list);
        }
    }

    /** Hands work to the backend. Work that cannot run still ends on the queue's thread, in its turn. */
    void submit(Work work) {
        if (work.isWatched() || deferred.get() > 0) {
            defer(work);
            return;
        }
        BackendSubmission submission = send(work);
        work.markSubmitted();
        waiter.execute(() -> work.finish(submission));
    }

    /** A witness needs the backend's queue to itself, so the work behind a watched piece takes this way too. */
    private void defer(Work work) {
        deferred.incrementAndGet();
        work.markDeferred();
        waiter.execute(() -> {
            try {
                work.prepare();
            } finally {
                work.finish(send(work));
                deferred.decrementAndGet();
            }
        });
    }

    private @Nullable BackendSubmission send(Work work) {
        try {
            return work.isDoomed() ? null : backend.submit(work);
        } catch (BackendFailure | RuntimeException | Error e) {
            work.doom(work.faultOf(e));
            return null;
        }
    }
}

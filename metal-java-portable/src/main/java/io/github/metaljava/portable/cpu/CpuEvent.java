package io.github.metaljava.portable.cpu;

import io.github.metaljava.internal.spi.BackendEvent;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A rising counter. Each queue runs on a thread of its own, so a queue waits by blocking that thread. */
public final class CpuEvent implements BackendEvent {
    private final Lock lock = new ReentrantLock();
    private final Condition risen = lock.newCondition();

    /** Unsigned, as Metal's is. */
    private long reached;

    @Override
    public void signal(long value) {
        lock.lock();
        try {
            if (isBelow(value)) {
                reached = value;
                risen.signalAll();
            }
        } finally {
            lock.unlock();
        }
    }

    public void await(long value) {
        lock.lock();
        try {
            while (isBelow(value)) {
                risen.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }

    private boolean isBelow(long value) {
        return Long.compareUnsigned(reached, value) < 0;
    }

    @Override
    public void release() {
        // It holds nothing but Java objects.
    }
}

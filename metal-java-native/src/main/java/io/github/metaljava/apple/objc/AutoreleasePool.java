package io.github.metaljava.apple.objc;

import io.github.metaljava.apple.bindings.Bindings;
import io.github.metaljava.apple.bindings.Messages;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * Runs work inside an autorelease pool. Every message is sent from such work.
 *
 * <p>A pool belongs to an OS thread, and a virtual thread may move to another at any contended lock, even one inside
 * the JDK's method handles. So a virtual thread never opens a pool: it parks while a platform thread does the work,
 * which also keeps a long compile off its carrier.
 */
public final class AutoreleasePool {
    /** Work that sends messages. */
    @FunctionalInterface
    public interface Work<T extends @Nullable Object, X extends Exception> {
        T run() throws X;
    }

    private static final MethodHandle PUSH = Messages.withLongs(
            Bindings.objc_autoreleasePoolPush$address(), Bindings.objc_autoreleasePoolPush$descriptor());
    private static final MethodHandle POP = Messages.withLongs(
            Bindings.objc_autoreleasePoolPop$address(), Bindings.objc_autoreleasePoolPop$descriptor());

    private AutoreleasePool() {}

    /** Returns the work's result, which must refer to no autoreleased object. */
    public static <T extends @Nullable Object, X extends Exception> T call(Work<T, X> work) throws X {
        if (Thread.currentThread().isVirtual()) {
            return PlatformThreads.<T, X>call(() -> call(work));
        }
        long pool = push();
        try {
            return work.run();
        } finally {
            pop(pool);
        }
    }

    private static long push() {
        try {
            return (long) PUSH.invokeExact();
        } catch (Throwable e) {
            throw Messages.unchecked(e);
        }
    }

    private static void pop(long pool) {
        try {
            POP.invokeExact(pool);
        } catch (Throwable e) {
            throw Messages.unchecked(e);
        }
    }

    public static void run(Runnable work) {
        AutoreleasePool.<@Nullable Void, RuntimeException>call(() -> {
            work.run();
            return null;
        });
    }
}

package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import io.github.metaljava.internal.spi.StorageMode;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class VirtualThreadsTest extends BackendFixture {
    private final AtomicInteger yields = new AtomicInteger();

    /** Binds a buffer with a list of pointers that yields when the backend reads it, which it does while it encodes. */
    private Argument yielding(int index, BackendBuffer buffer) {
        return new Argument.Buffer(index, from(buffer, 0), new AbstractList<>() {
            @Override
            public Argument.Pointer get(int position) {
                assertFalse(Thread.currentThread().isVirtual());
                Thread.yield();
                yields.incrementAndGet();
                return new Argument.Pointer(0, from(buffer, 0), false);
            }

            @Override
            public int size() {
                return 1;
            }
        });
    }

    @Test
    void aThousandVirtualThreadsShareADeviceThoughTheyYieldWhileEncoding() throws Exception {
        BackendDevice device = device();
        BackendPipeline pipeline = pipeline(SAXPY);
        BackendBuffer one = floats(1);
        List<Future<Float>> results = new ArrayList<>();
        try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor();
                ExecutorService waiter = Executors.newSingleThreadExecutor()) {
            for (int i = 0; i < 1000; i++) {
                float a = i;
                results.add(virtual.submit(() -> {
                    BackendBuffer y = device.newBuffer(4, StorageMode.SHARED);
                    BackendQueue queue = device.newQueue();
                    BackendSubmission submission = queue.submit(encoder(oneThread(
                            pipeline, yielding(0, one), bind(1, y), new Argument.Value(2, bytes(a), List.of()))));
                    waiter.submit(submission::finish).get();
                    float result = read(y)[0];
                    queue.release();
                    y.release();
                    return result;
                }));
            }
            for (int i = 0; i < results.size(); i++) {
                assertEquals(i, results.get(i).get());
            }
        }
        assertEquals(1000, yields.get());
    }

    @Test
    void anInterruptedVirtualThreadGetsItsCompileFailureAndKeepsItsFlag() throws Exception {
        BackendDevice device = device();
        CompileRequest broken =
                new CompileRequest("kernel void k() { absent(); }", new MslVersion(3, 0), FloatMath.SAFE);
        try (ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
            assertTrue(virtual.submit(() -> {
                        Thread.currentThread().interrupt();
                        assertThrows(CompileFailure.class, () -> device.compile(broken));
                        return Thread.interrupted();
                    })
                    .get());
        }
    }
}

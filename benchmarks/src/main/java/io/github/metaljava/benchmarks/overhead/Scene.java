package io.github.metaljava.benchmarks.overhead;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Metal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * What every way of dispatching works on. Dispatch {@code i} adds two neighbours of a ring of buffers, and {@code i}, into
 * the next. With a step of 0 it is the same dispatch each time.
 */
final class Scene implements AutoCloseable {
    static final int RING = 10;
    static final int THREADS = 64;

    final Device device = Metal.open("apple");
    final int step;

    /** The ring, and its first two again, so that three in a row need no remainder. */
    final DeviceBuffer.OfFloat[] ring = new DeviceBuffer.OfFloat[RING + 2];

    private final List<DeviceBuffer.OfFloat> live = new ArrayList<>();

    Scene(int liveBuffers, int step) {
        this.step = step;
        for (int i = 0; i < liveBuffers; i++) {
            live.add(device.newFloats(THREADS));
        }
        Arrays.setAll(ring, i -> live.get(i % RING * (liveBuffers / RING)));
    }

    int after(int first) {
        return first + step == RING ? 0 : first + step;
    }

    static String resource(String name) {
        try (InputStream input = Objects.requireNonNull(Scene.class.getResourceAsStream(name))) {
            return new String(input.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has a way really run some dispatches, and compares the buffers with what Java makes of them. */
    void verify(Way way) {
        int dispatches = 2 * RING + 3;
        float[] expected = new float[RING];
        for (int i = 0; i < RING; i++) {
            expected[i] = i + 1;
            ring[i].set(THREADS - 1, expected[i]);
        }
        for (int i = 0; i < dispatches; i++) {
            int first = i * step;
            expected[(first + 2) % RING] = expected[first % RING] + expected[(first + 1) % RING] + first;
        }
        way.submit(dispatches);
        way.drain();
        for (int i = 0; i < RING; i++) {
            if (ring[i].get(THREADS - 1) != expected[i]) {
                throw new IllegalStateException(way.getClass().getSimpleName() + " left a wrong result in buffer " + i);
            }
        }
    }

    @Override
    public void close() {
        device.close();
    }
}

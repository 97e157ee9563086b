package io.github.metaljava.benchmarks.overhead;

import io.github.metaljava.Batch;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;

/** A typed interface that records into a batch, fully validated. */
final class TypedWay implements Way {
    interface Kernels {
        void add(
                Batch batch,
                Grid grid,
                DeviceBuffer.OfFloat a,
                DeviceBuffer.OfFloat b,
                DeviceBuffer.OfFloat sum,
                int bias);
    }

    private final Scene scene;
    private final Kernels kernels;
    private final Grid grid = Grid.threads(Scene.THREADS);

    TypedWay(Scene scene) {
        this.scene = scene;
        this.kernels = scene.device.compile(Scene.resource("add.metal")).bind(Kernels.class);
    }

    @Override
    public void submit(int dispatches) {
        DeviceBuffer.OfFloat[] ring = scene.ring;
        try (Batch batch = scene.device.newBatch()) {
            for (int i = 0, first = 0; i < dispatches; i++, first = scene.after(first)) {
                kernels.add(batch, grid, ring[first], ring[first + 1], ring[first + 2], i * scene.step);
            }
            batch.commit();
        }
    }

    @Override
    public void drain() {
        scene.device.newBatch().commit().await();
    }
}

package io.github.metaljava.benchmarks.cpu;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.KernelChecks;
import io.github.metaljava.Metal;
import java.io.IOException;

/** The CPU device, through the public API. */
final class OnDevice implements Contender {
    private static final int WARM_UP_RUNS = 20_000;

    private final ComputePipeline pipeline;
    private final Grid grid;
    private final DeviceBuffer.OfFloat first;
    private final DeviceBuffer.OfFloat second;
    private final DeviceBuffer.OfFloat output;
    private final int columns;
    private final Grid oneGroup;
    private final int shortRow;

    OnDevice(Work work, KernelChecks checks) throws IOException {
        Device device = Metal.open("cpu");
        pipeline = device.compile(
                        Work.source("kernels.metal"), CompileOptions.defaults().withChecks(checks))
                .pipeline(work.kernel());
        grid = Grid.threads(work.shape.width(), work.shape.height())
                .groupSize(work.shape.groupWidth(), work.shape.groupHeight());
        first = device.floatsOf(work.contents(0));
        second = device.floatsOf(work.contents(1));
        output = device.floatsOf(work.contents(2));
        columns = work.columns;
        oneGroup = Grid.threads(work.shape.groupWidth(), work.shape.groupHeight())
                .groupSize(work.shape.groupWidth(), work.shape.groupHeight());
        shortRow = work.shape.groupWidth();
    }

    @Override
    public void run() {
        pipeline.run(grid, first, second, output, columns);
    }

    /** Runs one group many times, since whole kernels are too few for the JVM to compile the code that starts them. */
    @Override
    public void warmUp() {
        for (int i = 0; i < WARM_UP_RUNS; i++) {
            pipeline.run(oneGroup, first, second, output, shortRow);
        }
    }

    @Override
    public float[] output() {
        return output.toArray();
    }
}

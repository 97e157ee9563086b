package io.github.metaljava.benchmarks.cpu;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The time of a {@code run} whose one thread does nothing. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH calls setUp.
public class EmptyBenchmark {
    private final Grid grid = Grid.threads(1);
    private Device device;
    private ComputePipeline pipeline;

    public EmptyBenchmark() {}

    @Setup
    public void setUp() throws IOException {
        device = Metal.open("cpu");
        pipeline = device.compile(Work.source("kernels.metal")).pipeline("empty");
    }

    @Benchmark
    public void empty() {
        pipeline.run(grid);
    }

    @TearDown
    public void tearDown() {
        device.close();
    }
}

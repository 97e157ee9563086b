package io.github.metaljava.benchmarks.cpu;

import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.benchmarks.timing.TakingTurns;
import java.io.IOException;

/** The time of a {@code run} with one thread. A contender is the name of a kernel that takes no arguments. */
public class EmptyBenchmark extends TakingTurns {
    public EmptyBenchmark() {}

    @Override
    protected Task prepare(String kernel) throws IOException {
        ComputePipeline pipeline =
                Metal.open("cpu").compile(Work.source("kernels.metal")).pipeline(kernel);
        Grid grid = Grid.threads(1);
        return () -> pipeline.run(grid);
    }
}

package io.github.metaljava.benchmarks.overhead;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.standin.StandIn;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The time from {@link Metal#defaultDevice()} to the first result in a new JVM. Compiling is included: the stand-in takes the
 * kernel from its cache.
 */
@State(Scope.Thread)
public class StartBenchmark {
    private final String source = Scene.resource("add.metal");

    public StartBenchmark() {}

    @Setup
    public void setUp() {
        StandIn.install();
    }

    @Benchmark
    public void firstResult() {
        try (Device device = Metal.defaultDevice()) {
            DeviceBuffer.OfFloat sum = device.newFloats(1);
            device.compile(source).pipeline("add").run(Grid.threads(1), device.floatsOf(1), device.floatsOf(2), sum, 3);
            if (sum.get(0) != 6 || !device.info().id().equals("apple")) {
                throw new IllegalStateException(device + " gave " + sum.get(0));
            }
        }
    }
}

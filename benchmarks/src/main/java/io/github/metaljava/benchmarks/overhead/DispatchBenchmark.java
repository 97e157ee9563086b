package io.github.metaljava.benchmarks.overhead;

import io.github.metaljava.standin.StandIn;
import io.github.metaljava.standin.Violation;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The time to encode and commit one command buffer. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls setUp.
public class DispatchBenchmark {
    @Param({"c", "raw", "runs", "lookups", "encoder", "typed"})
    public String way;

    @Param("1000")
    public int dispatches;

    @Param("10")
    public int liveBuffers;

    /** 1 for bindings that change with each dispatch, and 0 for the same ones. */
    @Param("1")
    public int step;

    private StandIn standIn;
    private Scene scene;
    private Way chosen;

    public DispatchBenchmark() {}

    @Setup
    public void setUp() throws Throwable {
        standIn = StandIn.install();
        scene = new Scene(liveBuffers, step);
        chosen = switch (way) {
            case "c" -> new FromC(scene, standIn);
            case "raw" -> new RawBindings(scene);
            case "runs" -> new RawRuns(scene);
            case "lookups" -> new Lookups(scene, standIn);
            case "encoder" -> new MetalsWay(scene);
            case "typed" -> new TypedWay(scene);
            default -> throw new IllegalArgumentException("There is no way '" + way + "'");
        };
        verify();
        standIn.skipChecks();
    }

    @Benchmark
    public void submit() {
        chosen.submit(dispatches);
    }

    @TearDown
    public void tearDown() {
        chosen.drain();
        standIn.runKernels();
        verify();
        scene.close();
    }

    private void verify() {
        scene.verify(chosen);
        List<Violation> violations = standIn.takeViolations();
        if (!violations.isEmpty()) {
            throw new IllegalStateException("The stand-in objects: " + violations);
        }
    }
}

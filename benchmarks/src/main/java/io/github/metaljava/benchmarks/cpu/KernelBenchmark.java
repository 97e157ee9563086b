package io.github.metaljava.benchmarks.cpu;

import io.github.metaljava.KernelChecks;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The time of one kernel, from the call to its end, once its result has been found right. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls setUp.
public class KernelBenchmark {
    @Param({"SAXPY", "MATMUL", "SOFTMAX"})
    public String work;

    /** One of these, or a method of PoCL. */
    @Param({"c", "unchecked", "checked"})
    public String way;

    /** The conda environment that has PoCL. */
    @Param("")
    public String pocl;

    private Contender contender;

    public KernelBenchmark() {}

    @Setup
    public void setUp() throws Throwable {
        Work chosen = Work.valueOf(work);
        contender = switch (way) {
            case "c" -> new InC(chosen);
            case "unchecked" -> new OnDevice(chosen, KernelChecks.NONE);
            case "checked" -> new OnDevice(chosen, KernelChecks.STANDARD);
            default -> new OnPocl(chosen, Path.of(pocl), way);
        };
        contender.run();
        chosen.verify(way, contender.output());
        contender.warmUp();
    }

    @Benchmark
    public void kernel() throws Throwable {
        contender.run();
    }
}

package io.github.metaljava.benchmarks.cpu;

import io.github.metaljava.KernelChecks;
import io.github.metaljava.benchmarks.timing.TakingTurns;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Param;

/**
 * The time of one kernel, from the call to its end, once its result has been found right. A contender is {@code c},
 * {@code unchecked}, {@code checked}, {@code thorough} or a method of PoCL.
 */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters.
public class KernelBenchmark extends TakingTurns {
    @Param("SAXPY")
    public String work;

    /** The conda environment that has PoCL. */
    @Param("")
    public String pocl;

    public KernelBenchmark() {}

    @Override
    protected Task prepare(String way) throws Throwable {
        Work chosen = Work.valueOf(work);
        Contender contender = switch (way) {
            case "c" -> new InC(chosen);
            case "unchecked" -> new OnDevice(chosen, KernelChecks.NONE);
            case "checked" -> new OnDevice(chosen, KernelChecks.STANDARD);
            case "thorough" -> new OnDevice(chosen, KernelChecks.THOROUGH);
            default -> new OnPocl(chosen, Path.of(pocl), way);
        };
        contender.run();
        chosen.verify(way, contender.output());
        contender.warmUp();
        return contender::run;
    }
}

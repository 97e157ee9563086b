package io.github.metaljava.benchmarks.timing;

import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * A benchmark whose contenders take short iterations in turn. The speed of a shared machine can halve from one second to the
 * next, which only neighbouring iterations feel alike.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter, and then calls the set-up methods.
public abstract class TakingTurns {
    /** What is timed. */
    public interface Task {
        void run() throws Throwable;
    }

    /** Their names, with commas between. */
    @Param("")
    public String contenders;

    private final List<Task> tasks = new ArrayList<>();
    private int turns;
    private Task current;

    protected TakingTurns() {}

    /** Returns the task of a contender. */
    protected abstract Task prepare(String contender) throws Throwable;

    /** Called once all are prepared. */
    protected void begin() {}

    @Setup(Level.Trial)
    public void prepareAll() throws Throwable {
        for (String contender : contenders.split(",", -1)) {
            tasks.add(prepare(contender));
        }
        begin();
    }

    @Setup(Level.Iteration)
    public void nextTurn() {
        current = tasks.get(turns++ % tasks.size());
    }

    @Benchmark
    public void run() throws Throwable {
        current.run();
    }
}

package io.github.metaljava.portable.cuda;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendSubmission;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The commands of a prepared batch. Its first run turns each stretch of dispatches into a CUDA graph, which takes one
 * call of the driver to launch. All other commands run between the graphs as usual.
 */
final class Replay implements BackendQueue.Repeatable, Execution.Script {
    /** The driver keeps kilobytes for each launch of a graph, so a longer list goes without. */
    static final int MAX_COMMANDS = 1 << 14;

    /** The GPU can begin with one graph while the host launches the next. */
    private static final int MAX_NODES = 512;

    private final List<Command> commands;
    private final CudaContext context;
    private final BackendSubmission submission;
    private final List<LaunchGraph> graphs = new ArrayList<>();
    private @Nullable List<Execution.Script> steps;

    Replay(List<Command> commands, CudaContext context, Function<Execution.Script, BackendSubmission> runner) {
        this.commands = commands;
        this.context = context;
        this.submission = runner.apply(this);
    }

    @Override
    public BackendSubmission submit() {
        return submission;
    }

    @Override
    public void play(Execution execution) throws BackendFailure {
        if (steps == null) {
            // An earlier attempt may have failed halfway.
            release();
            steps = plan(execution);
        }
        for (Execution.Script step : steps) {
            step.play(execution);
        }
    }

    private List<Execution.Script> plan(Execution execution) throws BackendFailure {
        List<Execution.Script> planned = new ArrayList<>();
        graphs.add(new LaunchGraph());
        for (Command command : commands) {
            if (!(command instanceof Command.Dispatch dispatch && execution.addTo(graphs.getLast(), dispatch))) {
                endGraph(planned);
                planned.add(later -> later.run(List.of(command)));
            } else if (graphs.getLast().nodes() >= MAX_NODES) {
                endGraph(planned);
            }
        }
        endGraph(planned);
        return planned;
    }

    private void endGraph(List<Execution.Script> planned) throws BackendFailure {
        LaunchGraph graph = graphs.getLast();
        if (graph.nodes() > 0) {
            graph.instantiate();
            planned.add(later -> later.run(graph));
            graphs.add(new LaunchGraph());
        }
    }

    @Override
    public void release() {
        graphs.forEach(graph -> graph.release(context));
        graphs.clear();
    }
}

package io.github.metaljava.internal.record;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.model.Bindings;
import io.github.metaljava.internal.model.GridSpec;
import io.github.metaljava.internal.rules.DispatchRules;
import io.github.metaljava.internal.rules.OrderRules;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.schedule.Commit;
import io.github.metaljava.internal.schedule.Completion;
import io.github.metaljava.internal.schedule.Work;
import io.github.metaljava.internal.schedule.WorkQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The work of one call of {@code run}. Nobody else can see it before the commit, so it needs no recording and no lock. */
public final class SingleDispatch {

    private SingleDispatch() {}

    static CheckedCommit commitOn(WorkQueue queue, Work.@Nullable Observer observer) {
        return new CheckedCommit(queue, Commit.Kind.SYNCHRONOUS, queue.owner, observer);
    }

    /** Checks a dispatch, runs it on the device's own queue, and waits. With an empty grid, it only waits its turn. */
    public static void run(PipelineHandle pipeline, Bindings bound, GridSpec grid, Work.@Nullable Observer observer) {
        WorkQueue queue = pipeline.device.ownQueue;
        Owner held = queue.context.retain(queue.owner, pipeline.device);
        CommandList list = new CommandList(queue, null);
        Completion completion = null;
        try {
            if (!grid.isEmpty()) {
                GridSpec launch = DispatchRules.check(pipeline.kernel, pipeline.extents, bound, grid);
                list.add(Command.BEGIN_COMPUTE);
                DispatchCommand.writeBindings(pipeline, bound, launch, list, list);
                DispatchCommand.writeLaunch(launch, list.commands());
                list.add(Command.END_ENCODING);
            }
            list.seal(null);
            OrderRules.checkOwnBatches(list);
            List<CommandList> lists = List.of(list);
            CheckedCommit commit = observer == null ? pipeline.plainRun : commitOn(queue, observer);
            completion = commit.start(commit.check(lists), () -> lists);
        } finally {
            if (completion == null) {
                list.release();
                held.release();
            }
        }
        completion.await();
    }
}

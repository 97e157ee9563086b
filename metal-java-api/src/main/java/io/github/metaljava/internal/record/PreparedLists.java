package io.github.metaljava.internal.record;

import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.Labels;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.schedule.Commit;
import io.github.metaljava.internal.schedule.Completion;
import io.github.metaljava.internal.schedule.Work;
import io.github.metaljava.internal.schedule.WorkQueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is inside a {@code PreparedBatch}: sealed lists, which any thread may commit any number of times. */
public final class PreparedLists {
    public final DeviceContext context;

    /** Closing this ends the commits. The events then stop counting on further signals, whatever still runs. */
    public final Owner owner;

    private final WorkQueue queue;
    private final String name;

    /** Keeps the resources, for the owner and for each unfinished commit. */
    private final Owner contents;

    private List<CommandList> lists;

    /** The caller holds a use of the queue. */
    PreparedLists(WorkQueue queue, List<CommandList> sealed, @Nullable String label) {
        this.context = queue.context;
        this.queue = queue;
        this.name = "PreparedBatch" + Labels.show(label);
        this.lists = sealed;
        sealed.forEach(CommandList::prepare);
        this.contents = queue.owner.newChild(() -> {
            lists.forEach(CommandList::release);
            lists = List.of();
        });
        this.owner = contents.newChild(() -> lists.forEach(list -> queue.scheduler.withdraw(list, null)));
        contents.close();
    }

    /** Takes the public object, which must not count as forgotten before the commit has begun. */
    public Completion commit(Object handle, Work.@Nullable Observer observer) {
        context.retain(owner, handle);
        try {
            CheckedCommit commit = new CheckedCommit(queue, Commit.Kind.PREPARED, contents, observer);
            return commit.start(commit.check(lists), () -> {
                contents.retainAgain();
                return lists;
            });
        } finally {
            owner.release();
        }
    }

    @Override
    public String toString() {
        return name;
    }
}

package io.github.metaljava.internal.record;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.context.Clock;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.Labels;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.context.Sizes;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.model.EventHandle;
import io.github.metaljava.internal.model.MatrixSpec;
import io.github.metaljava.internal.rules.MatrixRules;
import io.github.metaljava.internal.rules.OrderRules;
import io.github.metaljava.internal.schedule.Access;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.schedule.Commit;
import io.github.metaljava.internal.schedule.Completion;
import io.github.metaljava.internal.schedule.Fault;
import io.github.metaljava.internal.schedule.Work;
import io.github.metaljava.internal.schedule.WorkQueue;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The work of one command buffer or batch. Any thread may discard or commit it, so it changes only under its lock. */
public final class Recording {
    private static final long MAX_BYTES = 512 << 20;

    private enum State {
        OPEN,
        COMMITTED,
        PREPARED,
        DISCARDED
    }

    public final DeviceContext context;
    public final Owner owner;

    private final WorkQueue queue;
    private final @Nullable Thread batchThread;

    /** Events cut a recording into several lists. They are dropped at its end, since the public object may be kept. */
    private List<CommandList> lists = new ArrayList<>(1);

    private final long begunAt = Clock.tick();
    private volatile State state = State.OPEN;
    private volatile @Nullable String label;

    /** The thread of the open encoder. The encoder itself would keep the public objects from being forgotten. */
    private @Nullable Thread encoderThread;

    /** What began the encoder that the commands so far leave open. An encoder that records nothing adds no commands at all. */
    private @Nullable Command begun;

    /** What the lists before the last take. */
    private long earlierBytes;

    /**
     * Begins a recording.
     *
     * @param queueHandle what owns the queue, to name if that is closed
     * @param batchThread the thread of a batch, or null for a command buffer
     */
    public Recording(WorkQueue queue, Object queueHandle, @Nullable Thread batchThread) {
        this.context = queue.context;
        this.queue = queue;
        this.batchThread = batchThread;
        context.retain(queue.owner, queueHandle);
        nextList();
        // A forgotten command buffer leaves no fault, since the garbage collector would decide when it appears.
        // The results of an open batch are refused anyway, so there the fault changes only the message.
        this.owner = queue.owner.newChild(() -> drop(batchThread != null));
    }

    /**
     * Throws if the recording has been committed or discarded.
     *
     * @param handle the batch or command buffer, which must not count as forgotten before this returns
     */
    void checkOpen(Object handle, RuleId ifCommitted) {
        State seen;
        try {
            seen = state;
        } finally {
            Reference.reachabilityFence(handle);
        }
        if (seen != State.OPEN) {
            throw switch (seen) {
                case COMMITTED ->
                    ifCommitted.broken("This %s has been committed, and can be committed only once. Make a new one."
                            .formatted(this));
                case PREPARED ->
                    ifCommitted.broken(
                            "This %s has been prepared, which ended it. Commit the PreparedBatch, or make a new batch."
                                    .formatted(this));
                default -> context.closed(this);
            };
        }
    }

    public void setLabel(Object handle, String text) {
        checkOpen(handle, RuleId.ENCODE_AFTER_END);
        label = Objects.requireNonNull(text, "label");
    }

    /** Opens an encoder. Its {@code begin} command is recorded along with its first real command. */
    public synchronized EncoderState newEncoder(Object handle, Command begin) {
        checkOpen(handle, RuleId.ENCODE_AFTER_END);
        if (encoderThread != null) {
            checkThread(encoderThread);
        }
        checkNoOpenEncoder(RuleId.SECOND_ENCODER_WHILE_OPEN, "making another");
        encoderThread = Thread.currentThread();
        return new EncoderState(this, handle, begin);
    }

    void checkThread(Thread recorder) {
        if (Thread.currentThread() != recorder) {
            throw RuleId.COMMAND_BUFFER_SHARED_BY_THREADS.broken(
                    "%s is recording into this %s, so %s cannot. Give each thread its own; they can share the queue."
                            .formatted(recorder, this, Thread.currentThread()));
        }
    }

    public synchronized void waitFor(Object handle, EventHandle event, long value) {
        event.checkUsableOn(context);
        Sizes.notNegative(value, "The value of an event");
        checkBetweenEncoders(handle, RuleId.EVENT_WITH_OPEN_ENCODER, "a wait");
        interruptEncoder();
        (current().commands().size() == 0 ? current() : nextList()).waitFor(event.at(value));
    }

    public void signal(Object handle, EventHandle event, long value) {
        event.checkUsableOn(context);
        // This takes the scheduler's lock, which comes before the recording's.
        OrderRules.checkSignal(event, value);
        synchronized (this) {
            checkBetweenEncoders(handle, RuleId.EVENT_WITH_OPEN_ENCODER, "a signal");
            interruptEncoder();
            lists.getLast().signal(event.at(value));
        }
    }

    /** Records a multiplication. That interrupts the encoder of a batch, which begins again at its next dispatch. */
    public synchronized void multiply(
            Object handle, double alpha, MatrixSpec left, MatrixSpec right, double beta, MatrixSpec result) {
        new MatrixRules(left, right, result).check(context, alpha, beta);
        checkBetweenEncoders(handle, RuleId.SECOND_ENCODER_WHILE_OPEN, "a multiplication");
        long written = Sizes.times(result.count(), result.rows(), result.columns())
                * result.scalar().byteSize();
        CommandList list = list();
        left.access(Access.READ).tell(list);
        right.access(Access.READ).tell(list);
        result.access(beta == 0 ? Access.writing(written, result.span()) : Access.UPDATE)
                .tell(list);
        interruptEncoder();
        list.add(new Command.Multiply(left.operand(), right.operand(), result.operand(), result.count(), alpha, beta));
    }

    private void checkBetweenEncoders(Object handle, RuleId rule, String what) {
        checkOpen(handle, RuleId.ENCODE_AFTER_END);
        checkNoOpenEncoder(rule, what);
    }

    private void checkNoOpenEncoder(RuleId rule, String before) {
        if (encoderThread != null && batchThread == null) {
            throw rule.broken("This %s has an open encoder. Close it before %s.".formatted(this, before));
        }
    }

    // The callers of the methods from here to endEncoder hold the lock, and have checked the state.

    /** Returns the list that commands go to, unless there is no room for another. */
    CommandList list() {
        CommandList list = current();
        if (earlierBytes + list.commands().byteSize() > MAX_BYTES) {
            throw RuleId.COMMAND_BUFFER_FULL.broken(
                    "The commands recorded so far take 512 MiB. Commit them, and go on in a new batch or command buffer.");
        }
        return list;
    }

    private CommandList current() {
        CommandList last = lists.getLast();
        return last.hasSignals() ? nextList() : last;
    }

    private CommandList nextList() {
        earlierBytes += lists.isEmpty() ? 0 : lists.getLast().commands().byteSize();
        lists.add(new CommandList(queue, batchThread));
        return lists.getLast();
    }

    /** Begins an encoder for its next command, unless that is the open one. A batch goes back and forth between two. */
    @SuppressWarnings("ReferenceEquality") // An encoder passes the same object each time.
    void begin(Command begin) {
        if (begun != begin) {
            interruptEncoder();
            current().add(begin);
            begun = begin;
        }
    }

    private void interruptEncoder() {
        if (begun != null && state == State.OPEN) {
            current().add(Command.END_ENCODING);
            begun = null;
        }
    }

    void endEncoder() {
        interruptEncoder();
        encoderThread = null;
    }

    public Completion commit(Object handle, Work.@Nullable Observer observer) {
        CheckedCommit commit = new CheckedCommit(queue, Commit.Kind.ONCE, queue.owner, observer);
        Fault ifStartedNow;
        synchronized (this) {
            checkCommit(handle);
            ifStartedNow = commit.check(lists);
        }
        Completion completion = commit.start(ifStartedNow, () -> seal(handle, State.COMMITTED));
        owner.close();
        return completion;
    }

    /** Ends the recording, and returns its work for any number of commits. */
    public PreparedLists prepare(Object handle) {
        List<CommandList> sealed = seal(handle, State.PREPARED);

        PreparedLists prepared = new PreparedLists(queue, sealed, label);
        queue.owner.release();
        owner.close();
        return prepared;
    }

    private void checkCommit(Object handle) {
        checkOpen(handle, RuleId.COMMIT_TWICE);
        checkNoOpenEncoder(RuleId.COMMIT_WITH_OPEN_ENCODER, "the commit");
    }

    private synchronized List<CommandList> seal(Object handle, State end) {
        checkCommit(handle);
        endEncoder();
        lists.forEach(list -> list.seal(label));
        return end(end);
    }

    private List<CommandList> end(State end) {
        List<CommandList> recorded = lists;
        lists = List.of();
        state = end;
        return recorded;
    }

    /** Ends the recording. If it was not committed, it counts as work that failed. */
    public void close() {
        drop(true);
        owner.close();
    }

    /** Ends the recording, which leaves no trace if it was not committed. */
    public void discard() {
        drop(false);
        owner.close();
    }

    private void drop(boolean fails) {
        List<CommandList> dropped;
        synchronized (this) {
            if (state != State.OPEN) {
                return;
            }
            dropped = end(State.DISCARDED);
        }
        Fault fault = fails ? Fault.ofUncommitted("A " + this, begunAt) : null;
        for (CommandList list : dropped) {
            list.leaveBatch(fault);
            queue.scheduler.withdraw(list, fault);
            list.release();
        }
        queue.owner.release();
    }

    @Override
    public String toString() {
        return (batchThread != null ? "Batch" : "CommandBuffer") + Labels.show(label);
    }
}

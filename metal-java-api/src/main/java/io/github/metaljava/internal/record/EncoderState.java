package io.github.metaljava.internal.record;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.model.Bindings;
import io.github.metaljava.internal.model.GridSpec;
import io.github.metaljava.internal.model.Handle;
import io.github.metaljava.internal.rules.OrderRules;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.schedule.MemoryAccess;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The state that all kinds of encoder share. It checks the thread and the end, and adds commands to the recording. */
public final class EncoderState {
    public final DeviceContext context;
    private final Recording recording;
    private final Object handle;
    private final Command begin;
    private final Thread thread = Thread.currentThread();
    private final Set<Handle> updatedFences = new HashSet<>(0);
    private volatile boolean ended;

    /** Takes the batch or command buffer, to keep it reachable, and the command that begins the encoder. */
    EncoderState(Recording recording, Object handle, Command begin) {
        this.context = recording.context;
        this.recording = recording;
        this.handle = handle;
        this.begin = begin;
    }

    boolean isConcurrent() {
        return begin instanceof Command.BeginCompute(boolean concurrent) && concurrent;
    }

    public void checkUsable() {
        if (ended) {
            throw RuleId.ENCODE_AFTER_END.broken(
                    "This encoder is closed. Make another from the command buffer, and bind everything again.");
        }
        recording.checkThread(thread);
        recording.checkOpen(handle, RuleId.ENCODE_AFTER_END);
    }

    /** Changes the command list, under the recording's lock. */
    public void change(Consumer<CommandList> change) {
        synchronized (recording) {
            checkUsable();
            change.accept(recording.list());
        }
    }

    /** Records a command. What it accesses stays alive until the work has ended, and orders that work. */
    public void record(Command command, List<MemoryAccess> accesses) {
        change(list -> {
            accesses.forEach(access -> access.tell(list));
            begin();
            list.add(command);
        });
    }

    /** Begins this encoder for its next command. The caller is making a {@link #change}. */
    void begin() {
        recording.begin(begin);
    }

    /** Records a dispatch that has passed the rules. */
    void dispatch(PipelineHandle pipeline, Bindings bound, GridSpec launch) {
        synchronized (recording) {
            checkUsable();
            CommandList list = recording.list();
            DispatchCommand.writeBindings(pipeline, bound, launch, list, list);
            begin();
            DispatchCommand.writeLaunch(launch, list.commands());
        }
    }

    /** Keeps a pipeline, a sampler or a fence alive until the work has ended. */
    public void retain(Handle object) {
        change(list -> list.retain(object.owner, object));
    }

    public void updateFence(Handle fence) {
        fence.checkUsableOn(context);
        retain(fence);
        record(new Command.UpdateFence(fence.object), List.of());
        updatedFences.add(fence);
    }

    public void waitForFence(Handle fence) {
        checkUsable();
        fence.checkUsableOn(context);
        OrderRules.checkFenceWait(fence, updatedFences);
        retain(fence);
        record(new Command.WaitForFence(fence.object), List.of());
    }

    public void end() {
        synchronized (recording) {
            if (!ended) {
                ended = true;
                recording.endEncoder();
            }
        }
    }
}

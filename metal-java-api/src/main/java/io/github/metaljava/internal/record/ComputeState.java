package io.github.metaljava.internal.record;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.model.Bindings;
import io.github.metaljava.internal.model.BufferBinding;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.GridSpec;
import io.github.metaljava.internal.model.Pointees;
import io.github.metaljava.internal.rules.DispatchRules;
import io.github.metaljava.internal.schedule.CommandList;
import io.github.metaljava.internal.schedule.MemoryAccess;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A compute encoder, which a batch has too. What is bound waits here until a dispatch has passed every rule. */
public final class ComputeState {
    public final EncoderState encoder;
    public final Bindings bound = new Bindings();
    private @Nullable Barriers barriers;

    public ComputeState(EncoderState encoder) {
        this.encoder = encoder;
        this.barriers = encoder.isConcurrent() ? new Barriers() : null;
    }

    /** Binds a buffer or a value, and keeps its memory from now on, as Metal does. */
    public void bind(int index, BufferBinding binding) {
        BufferView view = binding.view();
        Pointees pointees = binding.pointees();
        encoder.change(list -> {
            if (view != null) {
                list.use(view.allocation, view);
            }
            if (pointees != null) {
                pointees.all().forEach(pointee -> list.use(pointee.view().allocation, pointee.view()));
            }
        });
        bound.buffers[index] = binding;
    }

    public void dispatch(PipelineHandle pipeline, GridSpec grid) {
        GridSpec launch = DispatchRules.check(pipeline.kernel, pipeline.extents, bound, grid);
        if (barriers == null) {
            encoder.dispatch(pipeline, bound, launch);
        } else {
            encoder.change(list -> dispatchConcurrently(pipeline, launch, list));
        }
    }

    private void dispatchConcurrently(PipelineHandle pipeline, GridSpec launch, CommandList list) {
        List<MemoryAccess> accesses = new ArrayList<>();
        DispatchCommand.writeBindings(pipeline, bound, launch, list, (resource, handle, offset, length, access) -> {
            accesses.add(new MemoryAccess(resource, handle, offset, length, access));
            return list.access(resource, handle, offset, length, access);
        });
        encoder.begin();
        if (Objects.requireNonNull(barriers).isNeededBefore(accesses)) {
            list.add(new Command.Barrier());
            barriers = new Barriers();
        }
        DispatchCommand.writeLaunch(launch, list.commands());
        Objects.requireNonNull(barriers).add(accesses);
    }

    /** Does nothing in a serial encoder, whose dispatches never overlap. */
    public void barrier() {
        encoder.checkUsable();
        if (barriers != null) {
            encoder.record(new Command.Barrier(), List.of());
            barriers = new Barriers();
        }
    }
}

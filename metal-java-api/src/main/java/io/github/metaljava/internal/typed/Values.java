package io.github.metaljava.internal.typed;

import io.github.metaljava.DeviceFeature;
import io.github.metaljava.internal.context.Bridge;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.host.HostMemory;
import io.github.metaljava.internal.host.Transfers;
import io.github.metaljava.internal.layout.Addresses;
import io.github.metaljava.internal.layout.ArgumentWriter;
import io.github.metaljava.internal.layout.LayoutException;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.model.Bindings;
import io.github.metaljava.internal.model.BufferBinding;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.model.Pointees;
import io.github.metaljava.internal.model.Slot;
import io.github.metaljava.internal.model.ValueCopy;
import io.github.metaljava.internal.rules.BindingRules;
import io.github.metaljava.internal.rules.LayoutErrors;
import io.github.metaljava.internal.schedule.Access;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns Java values into bindings, with the layout of the parameter that each is for. */
public final class Values {
    private Values() {}

    /**
     * Lays a value out. One that is too large to go inline gets a buffer, which lasts until {@link Bindings#closeSpilled()}. So does an
     * argument buffer for a {@code device} parameter, since Metal allows no inline bytes there.
     *
     * @param known the writer for the value's class, if the caller has it
     */
    public static BufferBinding write(
            OpenDevice device, Bindings bound, Slot slot, Object value, @Nullable ArgumentWriter known) {
        BindingRules.checkTakesValue(device.context.validator, slot);
        try {
            ArgumentWriter writer = known != null ? known : slot.writers.of(value.getClass());
            long byteSize = writer.byteSize(value);
            return byteSize <= Bindings.MAX_INLINE_BYTES && !slot.hasPointers
                    ? new BufferBinding.Value(writer.toBytes(value, (int) byteSize))
                    : writeAny(device, bound, slot, value, writer, byteSize);
        } catch (LayoutException e) {
            throw LayoutErrors.refusal(slot.cannotTake(), e);
        }
    }

    private static BufferBinding writeAny(
            OpenDevice device, Bindings bound, Slot slot, Object value, ArgumentWriter writer, long byteSize) {
        List<Pointees.Pointee> pointees = new ArrayList<>(0);
        Addresses addresses = (buffer, type, at, path) -> {
            pointees.add(new Pointees.Pointee(at, (BufferView) Bridge.ROOT.unwrap(buffer), type.writable()));
            return addressOf(device.context, pointees.getLast().view(), slot.member(type, path));
        };
        boolean kernelMayWrite = slot.hasPointers && slot.writable && byteSize > 0;
        if (byteSize <= Bindings.MAX_INLINE_BYTES && !kernelMayWrite) {
            byte[] bytes = new byte[(int) byteSize];
            writer.write(value, MemorySegment.ofArray(bytes), addresses);
            return BufferBinding.ofValue(bytes, new Pointees(slot, pointees, null));
        }
        BufferView buffer = Transfers.newStaging(device, byteSize);
        bound.spill(buffer);
        // Extents read the start of the value.
        byte[] start = new byte[(int) Math.min(byteSize, slot.elementBytes)];
        MemorySegment copy = MemorySegment.ofArray(kernelMayWrite ? new byte[Math.toIntExact(byteSize)] : start);
        HostMemory.window(buffer, Access.WRITE, 0, byteSize, memory -> {
            writer.write(value, memory, addresses);
            MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, 0, start, 0, start.length);
            copy.copyFrom(memory.asSlice(0, copy.byteSize()));
        });
        ValueCopy watched = kernelMayWrite ? new ValueCopy(slot, buffer.allocation, copy) : null;
        return BufferBinding.ofValueIn(buffer, start, slot.hasPointers ? new Pointees(slot, pointees, watched) : null);
    }

    /** Checks a buffer that a value refers to, as if it were a parameter of its own. */
    private static long addressOf(DeviceContext context, BufferView view, Slot member) {
        context.require(DeviceFeature.ARGUMENT_BUFFERS, "Pass the buffers as parameters of their own.");
        view.checkUsableOn(context);
        BindingRules.checkPointee(context.validator, member, view);
        Owner retained = context.retain(view.allocation.owner, view);
        try {
            return view.allocation.backend.deviceAddress() + view.offset;
        } finally {
            retained.release();
        }
    }
}

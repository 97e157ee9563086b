package io.github.metaljava.internal.host;

import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.model.Allocation;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.Handle;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendObject;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What is inside a {@code ResidencySet}. It holds a use of each buffer that it keeps resident. */
public final class ResidencyHandle extends Handle {
    public final long byteSize;

    private ResidencyHandle(OpenDevice device, long byteSize, BackendObject set, Owner owner) {
        super(device, "ResidencySet", " of " + byteSize + " bytes", set, owner);
        this.byteSize = byteSize;
    }

    public static ResidencyHandle of(OpenDevice device, List<BufferView> buffers) {
        DeviceContext context = device.context;
        Owner retained = device.retain();
        Members members = new Members(context);
        try {
            buffers.forEach(buffer -> buffer.checkUsableOn(context));
            if (context.description.hasResidencySets()) {
                buffers.forEach(members::addIfThereIsRoom);
            }
            BackendObject set = members.makeResident();
            return new ResidencyHandle(device, members.byteSize, set, retained.newChild(() -> {
                set.release();
                members.clear();
            }));
        } catch (RuntimeException e) {
            members.clear();
            throw e;
        } finally {
            retained.release();
        }
    }

    private static final class Members {
        private final DeviceContext context;
        private final Set<BackendObject> allocations = new LinkedHashSet<>();
        private final List<Owner> uses = new ArrayList<>();
        private long byteSize;

        Members(DeviceContext context) {
            this.context = context;
        }

        /** Metal makes whole pages resident, and a heap only as a whole. */
        void addIfThereIsRoom(BufferView buffer) {
            Allocation memory = buffer.allocation;
            BackendHeap heap = memory.heap;
            BackendObject allocation = heap == null ? memory.backend : heap;
            Owner use = context.retain(memory.owner, buffer);
            int page = context.description.capabilities().pageBytes();
            long bytes = Math.ceilDiv(heap == null ? memory.footprint : heap.byteSize(), page) * page;
            if (allocations.contains(allocation) || reserve(bytes)) {
                byteSize += allocations.add(allocation) ? bytes : 0;
                uses.add(use);
            } else {
                use.release();
            }
        }

        /** Wiring too much is suspected of a kernel panic (ml-explore/mlx-lm, issue 883). */
        private boolean reserve(long bytes) {
            long room = context.description.workingSetBytes() / 4 * 3 - bytes;
            return context.residentBytes.getAndUpdate(taken -> taken <= room ? taken + bytes : taken) <= room;
        }

        BackendObject makeResident() {
            try {
                return allocations.isEmpty() ? () -> {} : context.backend.keepResident(List.copyOf(allocations));
            } catch (BackendFailure _) {
                // The buffers work all the same, and the size of 0 tells the user.
                clear();
                return () -> {};
            }
        }

        void clear() {
            context.residentBytes.addAndGet(-byteSize);
            byteSize = 0;
            uses.forEach(Owner::release);
            uses.clear();
        }
    }
}

package io.github.metaljava.internal.model;

import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.Labels;
import io.github.metaljava.internal.layout.Layout;
import io.github.metaljava.internal.schedule.Access;
import io.github.metaljava.internal.schedule.MemoryAccess;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A typed range of an allocation: all of a {@link DeviceBuffer} but its Java element type. */
public final class BufferView implements BufferBinding, AutoCloseable {
    public final OpenDevice device;
    public final Allocation allocation;
    public final Layout element;
    public final long offset;
    public final long count;
    public final long byteSize;

    /** Keeps the view that owns the allocation reachable. */
    private final @Nullable BufferView parent;

    private volatile boolean closed;

    private volatile @Nullable String label;

    /** Makes the view that owns an allocation. */
    public static BufferView owning(OpenDevice device, Allocation allocation, Layout element, long offset, long count) {
        BufferView view = new BufferView(device, allocation, null, element, offset, count);
        allocation.scalar = element instanceof Layout.Numeric numeric ? numeric.scalar() : null;
        allocation.context.registry.watch(view, allocation.owner, "DeviceBuffer");
        return view;
    }

    private BufferView(
            OpenDevice device,
            Allocation allocation,
            @Nullable BufferView parent,
            Layout element,
            long offset,
            long count) {
        this.device = device;
        this.allocation = allocation;
        this.parent = parent;
        this.element = element;
        this.offset = offset;
        this.count = count;
        this.byteSize = count * element.byteSize();
    }

    @Override
    public BufferView view() {
        return this;
    }

    @Override
    public long offset() {
        return offset;
    }

    @Override
    public long length() {
        return byteSize;
    }

    public BufferView slice(long from, long length) {
        checkOpen();
        Objects.checkFromIndexSize(from, length, count);
        return new BufferView(device, allocation, this, element, offset + from * element.byteSize(), length);
    }

    public BufferView as(Layout other) {
        checkOpen();
        return new BufferView(device, allocation, this, other, offset, byteSize / other.byteSize());
    }

    /** Returns the view that owns the allocation. */
    public BufferView root() {
        BufferView view = this;
        while (view.parent != null) {
            view = view.parent;
        }
        return view;
    }

    public void checkOpen() {
        try {
            if (!allocation.owner.isOpen() || isEnded()) {
                throw allocation.context.closed(this);
            }
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Refuses this view if it has ended, or belongs to another handle. */
    public void checkUsableOn(DeviceContext context) {
        context.checkOwns(allocation.context, this);
        checkOpen();
    }

    /** Returns the view's own label, or else that of its nearest ancestor with one. */
    public Optional<String> label() {
        for (BufferView view = this; view != null; view = view.parent) {
            String found = view.label;
            if (found != null) {
                return Optional.of(found);
            }
        }
        return Optional.empty();
    }

    public void setLabel(String text) {
        checkOpen();
        label = parent == null
                ? Labels.apply(allocation.context, allocation.owner, this, allocation.backend, text)
                : Objects.requireNonNull(text, "label");
    }

    private boolean isEnded() {
        if (allocation.hasClosedView) {
            for (BufferView view = this; view != null; view = view.parent) {
                if (view.closed) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public void close() {
        if (parent == null) {
            allocation.owner.close();
        } else {
            closed = true;
            allocation.hasClosedView = true;
        }
    }

    /** Returns some bytes of the allocation, counted from its start, for a command. */
    public Command.Range range(long start, long length) {
        return new Command.Range(allocation.backend, start, length);
    }

    public MemoryAccess access(long start, long length, Access access) {
        return new MemoryAccess(allocation, this, start, length, access);
    }

    /** Returns where an element starts, in bytes from the start of this view. */
    public long positionOf(long index) {
        checkOpen();
        return Objects.checkIndex(index, count) * element.byteSize();
    }

    /** Returns the size of so many elements, which must not be more than there are. */
    public long prefixBytes(long elements, String source) {
        checkOpen();
        if (elements > count) {
            throw new IndexOutOfBoundsException(
                    "%s has %s elements, but %s has only %s".formatted(source, elements, this, count));
        }
        return elements * element.byteSize();
    }

    @Override
    public String toString() {
        return "DeviceBuffer" + Labels.show(label().orElse(null)) + (parent == null ? " of " : " (a view) of ") + count
                + " " + element;
    }
}

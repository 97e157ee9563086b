package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newResidencySetWithDescriptor_error_;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_newResidencySetWithDescriptor_error__since;
import static io.github.metaljava.apple.bindings.Bindings.MTLResidencySet_addAllocation_;
import static io.github.metaljava.apple.bindings.Bindings.MTLResidencySet_commit;
import static io.github.metaljava.apple.bindings.Bindings.MTLResidencySet_endResidency;
import static io.github.metaljava.apple.bindings.Bindings.MTLResidencySet_removeAllAllocations;
import static io.github.metaljava.apple.bindings.Bindings.MTLResidencySet_requestResidency;

import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.OutParameter;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendObject;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An {@code MTLResidencySet}. Metal's is not safe for threads, so every message is sent under this object's lock. */
final class AppleResidencySet implements BackendObject {
    /** macOS unwires idle memory after about a second even so. ggml therefore repeats its request this often. */
    private static final long RENEWAL_MILLIS = 500;

    private static final ScheduledThreadPoolExecutor RENEWALS = new ScheduledThreadPoolExecutor(
            1,
            Thread.ofPlatform()
                    .name("metal-java residency")
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .factory());

    static {
        RENEWALS.setRemoveOnCancelPolicy(true);
        RENEWALS.setKeepAliveTime(10, TimeUnit.SECONDS);
        RENEWALS.allowCoreThreadTimeOut(true);
    }

    private final Owned set;
    /** Null from the release on. */
    private @Nullable Future<?> renewal;

    private AppleResidencySet(Owned set) {
        this.set = set;
    }

    static AppleResidencySet create(Owned device, List<BackendObject> allocations, MacOs macOs) throws BackendFailure {
        try (Owned descriptor = Owned.newInstance("MTLResidencySetDescriptor");
                Arena arena = Arena.ofConfined()) {
            Owned set = descriptor != null && macOs.has(MTLDevice_newResidencySetWithDescriptor_error__since())
                    ? Owned.adopt(MTLDevice_newResidencySetWithDescriptor_error_(
                            device.id(), descriptor.id(), OutParameter.in(arena).address()))
                    : null;
            if (set == null) {
                throw new BackendFailure("Metal could not make a residency set.");
            }
            AppleResidencySet made = new AppleResidencySet(set);
            made.begin(allocations);
            return made;
        }
    }

    private synchronized void begin(List<BackendObject> allocations) {
        for (BackendObject allocation : allocations) {
            MTLResidencySet_addAllocation_(set.id(), MemorySegment.ofAddress(allocation.nativeHandle()));
        }
        MTLResidencySet_commit(set.id());
        MTLResidencySet_requestResidency(set.id());
        renewal = RENEWALS.scheduleWithFixedDelay(
                () -> AutoreleasePool.run(this::renew), RENEWAL_MILLIS, RENEWAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    private synchronized void renew() {
        if (renewal != null) {
            MTLResidencySet_requestResidency(set.id());
        }
    }

    @Override
    public void release() {
        AutoreleasePool.run(this::end);
    }

    private synchronized void end() {
        Objects.requireNonNull(renewal).cancel(false);
        renewal = null;
        MTLResidencySet_endResidency(set.id());
        MTLResidencySet_removeAllAllocations(set.id());
        MTLResidencySet_commit(set.id());
        set.close();
    }
}

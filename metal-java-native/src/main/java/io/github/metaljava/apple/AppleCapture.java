package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureDescriptor_setCaptureObject_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureDescriptor_setDestination_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureDescriptor_setOutputURL_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureDestinationGPUTraceDocument;
import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureManager_isCapturing;
import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureManager_sharedCaptureManager;
import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureManager_startCaptureWithDescriptor_error_;
import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureManager_stopCapture;
import static io.github.metaljava.apple.bindings.Bindings.MTLCaptureManager_supportsDestination_;

import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.NsError;
import io.github.metaljava.apple.objc.OutParameter;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.apple.objc.Polling;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.CaptureState;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;

/** A capture by the {@code MTLCaptureManager}, which is first asked for when a device exists, as it must be. */
final class AppleCapture implements BackendObject {
    private static final Duration LONGEST_END = Duration.ofMinutes(1);

    private AppleCapture() {}

    private static MemorySegment manager() {
        MemorySegment type = Foundation.classNamed("MTLCaptureManager");
        return Foundation.isNil(type) ? type : MTLCaptureManager_sharedCaptureManager(type);
    }

    static CaptureState state() {
        MemorySegment manager = manager();
        if (Foundation.isNil(manager)) {
            return CaptureState.DISABLED;
        }
        if (Foundation.isYes(MTLCaptureManager_isCapturing(manager))) {
            return CaptureState.RUNNING;
        }
        return Foundation.isYes(
                        MTLCaptureManager_supportsDestination_(manager, MTLCaptureDestinationGPUTraceDocument()))
                ? CaptureState.IDLE
                : CaptureState.DISABLED;
    }

    static AppleCapture start(Owned device, Path trace) throws BackendFailure {
        MemorySegment url = Foundation.toFileUrl(trace);
        try (Arena arena = Arena.ofConfined();
                Owned descriptor = Owned.newInstance("MTLCaptureDescriptor")) {
            if (descriptor == null || Foundation.isNil(url)) {
                throw new BackendFailure("Metal could not describe the capture.");
            }
            MTLCaptureDescriptor_setCaptureObject_(descriptor.id(), device.id());
            MTLCaptureDescriptor_setDestination_(descriptor.id(), MTLCaptureDestinationGPUTraceDocument());
            MTLCaptureDescriptor_setOutputURL_(descriptor.id(), url);
            OutParameter error = OutParameter.in(arena);
            if (Foundation.isYes(
                    MTLCaptureManager_startCaptureWithDescriptor_error_(manager(), descriptor.id(), error.address()))) {
                return new AppleCapture();
            }
            NsError reason = NsError.read(error.value());
            throw new BackendFailure(
                    reason == null
                            ? "Metal refused, and gave no reason."
                            : "Metal refused: \"" + reason.description() + "\"");
        }
    }

    /** Stopping can return before the capture has ended, and until then the trace is incomplete. */
    @Override
    public void release() {
        AutoreleasePool.run(() -> {
            // Xcode may have ended it.
            if (state() == CaptureState.RUNNING) {
                MTLCaptureManager_stopCapture(manager());
            }
        });
        Polling.await(() -> AutoreleasePool.call(AppleCapture::state) != CaptureState.RUNNING, LONGEST_END.toNanos());
    }
}

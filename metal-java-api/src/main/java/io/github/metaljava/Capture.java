package io.github.metaljava;

import io.github.metaljava.internal.lifetime.Owner;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.CaptureState;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A running GPU capture, which records the work that is committed to its device until it is closed. Xcode opens the
 * result.
 *
 * <p>The trace holds the work of every thread and queue, and the contents of the buffers.
 *
 * {@snippet class=snippets.AppleOnly region=capture}
 *
 * @see Device#capture
 */
public final class Capture implements AutoCloseable {
    private static final String SUFFIX = ".gputrace";

    /** A process has one capture at a time, whatever the device. */
    private static final ReentrantLock STARTING = new ReentrantLock();

    /** Keeps the device from counting as forgotten. */
    private final Device device;

    private final Path trace;
    private final Owner owner;

    private Capture(Device device, Path trace, Owner owner) {
        this.device = device;
        this.trace = trace;
        this.owner = owner;
        device.context.family.watch(this, owner, "Capture");
    }

    static Capture start(Device device, Path trace) {
        DeviceContext context = device.context;
        Owner held = context.retain(context.family.root(), device);
        STARTING.lock();
        try {
            context.require(DeviceFeature.CAPTURE, "Only Metal can write a " + SUFFIX + ".");
            checkState(context.backend.captureState());
            checkPath(trace);
            BackendObject capture = context.backend.startCapture(trace.toAbsolutePath());
            return new Capture(device, trace, held.newChild(capture::release));
        } catch (BackendFailure e) {
            throw unusable(trace, e.getMessage() + " Choose another path, on a disk with room.");
        } finally {
            STARTING.unlock();
            held.release();
        }
    }

    private static void checkState(CaptureState state) {
        switch (state) {
            case IDLE -> {}
            case DISABLED ->
                throw Rule.CAPTURE_NOT_ENABLED.broken("This process cannot capture. Start java with the environment"
                        + " variable MTL_CAPTURE_ENABLED=1; Metal reads it once, before it makes a device.");
            case RUNNING ->
                throw Rule.CAPTURE_ALREADY_RUNNING.broken("A GPU capture is running already, and a process can have"
                        + " only one. Close that Capture first, or end it in Xcode.");
        }
    }

    private static void checkPath(Path trace) {
        if (!trace.getFileSystem().equals(FileSystems.getDefault())) {
            throw unusable(trace, "Metal writes only to a disk. Choose a path on one.");
        }
        if (!String.valueOf(trace.getFileName()).endsWith(SUFFIX)) {
            throw unusable(trace, "End its name in " + SUFFIX + ".");
        }
        if (Files.exists(trace, LinkOption.NOFOLLOW_LINKS)) {
            throw unusable(trace, "It exists already. Delete it, or choose another name.");
        }
        Path folder = trace.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw unusable(trace, "%s is no folder that can be written. Make it, or choose another.".formatted(folder));
        }
    }

    private static ValidationException unusable(Path trace, String cause) {
        return Rule.CAPTURE_OUTPUT_INVALID.broken("Cannot capture to %s. %s".formatted(trace, cause));
    }

    /**
     * Ends the capture, and waits up to a minute for Metal to finish the trace. Closing the device does the same.
     *
     * @metal MTLCaptureManager stopCapture isCapturing
     */
    @Override
    public void close() {
        owner.close();
    }

    @Override
    public String toString() {
        return "Capture of " + device.info() + " to " + trace;
    }
}

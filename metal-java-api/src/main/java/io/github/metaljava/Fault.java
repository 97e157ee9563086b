package io.github.metaljava;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why work failed. Host accesses to what that work used throw it, until someone has seen it. */
final class Fault {
    private volatile String message;
    private final @Nullable String kernel;
    private final @Nullable Throwable cause;

    /** The failed work that is still attached to its resources, or null once the fault has been seen. */
    private @Nullable List<Work> unseenIn = new ArrayList<>();

    Fault(String message, @Nullable String kernel, @Nullable Throwable cause) {
        this.message = message;
        this.kernel = kernel;
        this.cause = cause;
    }

    /** Makes the fault of work whose signal failed. A chain of them names only the first, so messages stay short. */
    static Fault ofWait(Timeline.Point wait, Fault signaller) {
        Throwable first = signaller.cause instanceof DeviceFaultException earlier
                ? earlier
                : new DeviceFaultException(signaller.message, signaller.kernel, signaller.cause);
        return new Fault(
                "This work waits for %s to reach %s, but the work that was to signal that failed. %s"
                        .formatted(wait.name(), wait.value(), first.getMessage()),
                signaller.kernel,
                first);
    }

    static Fault ofClosedEvent(Timeline.Point wait) {
        return new Fault(
                "This work did not run. It waits for %s to reach %s, but that was closed with nothing left to signal it."
                        .formatted(wait.name(), wait.value()),
                null,
                null);
    }

    String message() {
        return message;
    }

    /** Adds a line, before anyone has heard of the fault. */
    synchronized void addNote(String note) {
        message = message + "\n" + note;
    }

    synchronized void attachTo(Work work) {
        if (unseenIn != null) {
            unseenIn.add(work);
        } else {
            work.detachUses();
        }
    }

    synchronized boolean wasSeen() {
        return unseenIn == null;
    }

    /** Counts the fault as seen, and returns the exception to throw. */
    synchronized DeviceFaultException report() {
        if (unseenIn != null) {
            unseenIn.forEach(Work::detachUses);
            unseenIn = null;
        }
        return new DeviceFaultException(message, kernel, cause);
    }
}

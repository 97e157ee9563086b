package io.github.metaljava.standin;

import static io.github.metaljava.standin.Messages.ask;
import static io.github.metaljava.standin.Messages.classNamed;
import static io.github.metaljava.standin.Messages.send;
import static io.github.metaljava.standin.Messages.string;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaptureTest extends OnStandIn {
    private static final long TRACE_DOCUMENT = 2;

    @TempDir
    Path root;

    private static long manager() {
        return send(classNamed("MTLCaptureManager"), "sharedCaptureManager");
    }

    private boolean start(String name) {
        long descriptor = instanceOf("MTLCaptureDescriptor");
        send(descriptor, "setCaptureObject:", device);
        send(descriptor, "setDestination:", TRACE_DOCUMENT);
        send(
                descriptor,
                "setOutputURL:",
                send(
                        classNamed("NSURL"),
                        "fileURLWithPath:",
                        string(root.resolve(name).toString())));
        return ask(manager(), "startCaptureWithDescriptor:error:", descriptor, 0L);
    }

    @Test
    void aCaptureNeedsTheLayerAFreshPathAndTheLastOneToHaveEnded() {
        assertFalse(start("a.gputrace"));
        standIn.enableCapture();
        assertViolates("capture-output-invalid", () -> start("a.trace"));
        assertTrue(start("a.gputrace"));
        assertViolates("capture-already-running", () -> start("b.gputrace"));

        send(manager(), "stopCapture");

        assertViolates("capture-already-running", () -> start("b.gputrace"));
        while (ask(manager(), "isCapturing")) {
            Thread.onSpinWait();
        }
        assertViolates("capture-output-invalid", () -> start("a.gputrace"));
        assertViolates("capture-not-running", () -> send(manager(), "stopCapture"));
    }
}

package io.github.metaljava.internal.rules;

import io.github.metaljava.DeviceFeature;
import io.github.metaljava.ValidationException;
import io.github.metaljava.internal.context.DeviceContext;
import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.spi.CaptureState;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The rules on starting a GPU capture. */
public final class CaptureRules {
    private static final String SUFFIX = ".gputrace";

    private CaptureRules() {}

    public static void check(DeviceContext context, Path trace) {
        context.require(DeviceFeature.CAPTURE, "Only Metal can write a " + SUFFIX + ".");
        checkState(context.backend.captureState());
        checkPath(trace);
    }

    private static void checkState(CaptureState state) {
        switch (state) {
            case IDLE -> {}
            case DISABLED ->
                throw RuleId.CAPTURE_NOT_ENABLED.broken("This process cannot capture. Start java with the environment"
                        + " variable MTL_CAPTURE_ENABLED=1; Metal reads it once, before it makes a device.");
            case RUNNING ->
                throw RuleId.CAPTURE_ALREADY_RUNNING.broken("A GPU capture is running already, and a process can have"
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
        // Metal makes the folders that are missing.
        Path folder = trace.toAbsolutePath().getParent();
        while (folder != null && !Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            folder = folder.getParent();
        }
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw unusable(trace, "%s is no folder that can be written. Choose another.".formatted(folder));
        }
    }

    public static ValidationException unusable(Path trace, String cause) {
        return RuleId.CAPTURE_OUTPUT_INVALID.broken("Cannot capture to %s. %s".formatted(trace, cause));
    }
}

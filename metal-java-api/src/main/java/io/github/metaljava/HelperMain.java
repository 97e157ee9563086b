package io.github.metaljava;

import io.github.metaljava.internal.isolation.HelperServer;
import org.jspecify.annotations.Nullable;

/** The main class of a helper process. */
final class HelperMain {
    /** Keeps the device from counting as forgotten. */
    private static @Nullable Device device;

    private HelperMain() {}

    /** Takes the id of the device and its registry id, as in {@code apple:1@4294968}. */
    static void main(String[] arguments) throws InterruptedException {
        HelperServer.serve(() -> {
            String[] ids = arguments[0].split("@", 2);
            device = Backends.installed().openSame(ids[0], ids.length > 1 ? Long.parseLong(ids[1]) : 0);
            return device.context.backend;
        });
    }
}

package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.getenv;
import static io.github.metaljava.apple.bindings.Bindings.setenv;

import io.github.metaljava.apple.objc.Foundation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The variables that Metal reads when a process makes its first device. {@code System.getenv} has only an early copy. */
final class MetalEnvironment {
    private MetalEnvironment() {}

    /** Any number but 0 switches a variable on. */
    static boolean isOn(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = getenv(arena.allocateFrom(name));
            return !Foundation.isNil(value) && value.getString(0).matches("0*[1-9].*");
        }
    }

    static void set(String name, String value) {
        put(name, value, 1);
    }

    /** Leaves a value of the user's own as it is. */
    static void setDefault(String name, String value) {
        put(name, value, 0);
    }

    private static void put(String name, String value, int overwrite) {
        try (Arena arena = Arena.ofConfined()) {
            setenv(arena.allocateFrom(name), arena.allocateFrom(value), overwrite);
        }
    }

    /** A capture works with neither shader validation nor logging, and whoever has asked for one gets it. */
    static boolean enablesCapture() {
        return isOn("MTL_CAPTURE_ENABLED");
    }
}

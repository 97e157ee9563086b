package io.github.metaljava;

import java.util.List;
import java.util.Objects;

/**
 * Finds and opens devices. Their ids are {@code apple}, {@code cpu} and {@code cuda}, with {@code :N} for a further one
 * of a kind.
 */
public final class Metal {
    private Metal() {}

    /**
     * Opens the Apple GPU, or else the CPU device if its module is present. {@code -Dmetal.device=ID} overrides that.
     *
     * @return a new, independent handle
     * @throws NoDeviceException if there is no such device
     * @metal {@link #open}
     * @rule {@link #open}
     */
    public static Device defaultDevice() {
        String chosen = System.getProperty("metal.device", "").strip();
        return chosen.isEmpty() ? Backends.installed().openDefault() : open(chosen);
    }

    /**
     * Opens a device.
     *
     * @param id an id as {@link #devices()} lists it
     * @return a new, independent handle
     * @throws NoDeviceException if there is no such device
     * @metal {@link #devices}
     * @metal MTLDevice newCommandQueue (for the device's own queue)
     * @rule validation-skip-invalid
     */
    public static Device open(String id) {
        return Backends.installed().open(Objects.requireNonNull(id, "id"));
    }

    /**
     * {@return the devices that can be opened, of which there may be none, with Apple's first}
     *
     * @metal function MTLCreateSystemDefaultDevice MTLCopyAllDevices
     * @metal MTLDevice name registryID
     * @metal function getenv setenv sysctlbyname (to switch on shader validation and logging)
     */
    public static List<DeviceInfo> devices() {
        return Backends.installed().devices();
    }
}

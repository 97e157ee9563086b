package io.github.metaljava.standin;

import java.io.Serializable;
import java.util.List;

/**
 * A Mac to imitate.
 *
 * @param macOs the major version. Messages and language versions from a later one are unknown
 * @param gpus the devices, the default one first
 * @param hasDefaultDevice whether {@code MTLCreateSystemDefaultDevice} gives the first GPU, and not nil
 * @param listsDevices whether {@code MTLCopyAllDevices} lists the GPUs, and not nothing
 * @param pageBytes what {@code getpagesize} gives, unless this machine's pages are larger. Apple silicon has 16,384, but
 *     its profile starts with 4,096, since Linux maps files no more coarsely than its own pages
 */
public record Profile(int macOs, List<Gpu> gpus, boolean hasDefaultDevice, boolean listsDevices, int pageBytes)
        implements Serializable {
    /** As in {@code control/settings.h}. */
    private static final int MAX_DEVICES = 8;

    private static final int SMALL_PAGE = 4096;

    public Profile {
        gpus = List.copyOf(gpus);
        if (gpus.size() > MAX_DEVICES) {
            throw new IllegalArgumentException("A profile has at most " + MAX_DEVICES + " GPUs");
        }
    }

    /** Returns an Apple silicon Mac with macOS 15, which is the profile after a reset. */
    public static Profile appleSilicon() {
        return new Profile(15, List.of(Gpu.appleSilicon()), true, true, SMALL_PAGE);
    }

    /** Returns an Intel Mac with macOS 13. */
    public static Profile intelOrAmd() {
        return new Profile(13, List.of(Gpu.intelOrAmd()), true, true, SMALL_PAGE);
    }

    /** Returns a virtual machine with macOS 14. */
    public static Profile paravirtual() {
        return new Profile(14, List.of(Gpu.paravirtual()), true, true, SMALL_PAGE);
    }

    public Profile withMacOs(int major) {
        return new Profile(major, gpus, hasDefaultDevice, listsDevices, pageBytes);
    }

    public Profile withGpus(Gpu... values) {
        return new Profile(macOs, List.of(values), hasDefaultDevice, listsDevices, pageBytes);
    }

    public Profile withoutDefaultDevice() {
        return new Profile(macOs, gpus, false, listsDevices, pageBytes);
    }

    public Profile withEmptyDeviceList() {
        return new Profile(macOs, gpus, hasDefaultDevice, false, pageBytes);
    }

    public Profile withPageBytes(int value) {
        return new Profile(macOs, gpus, hasDefaultDevice, listsDevices, value);
    }
}

package io.github.metaljava.apple;

import static io.github.metaljava.apple.bindings.Bindings.MTLCopyAllDevices;
import static io.github.metaljava.apple.bindings.Bindings.MTLCreateSystemDefaultDevice;
import static io.github.metaljava.apple.bindings.Bindings.MTLDevice_registryID;

import io.github.metaljava.apple.objc.Foundation;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.spi.BackendFailure;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Metal's devices, the system's default first. It is never empty. */
final class DeviceList implements AutoCloseable {
    private final List<Owned> devices = new ArrayList<>();

    private DeviceList() {}

    /** Asks both ways: a process started from a shell may have no default device, and a sandboxed one no list. */
    static DeviceList find(MacOs macOs) throws BackendFailure {
        ShaderValidation.prepareEnvironment();
        KernelLogging.prepareEnvironment(macOs);
        DeviceList list = new DeviceList();
        try (Owned preferred = Owned.adopt(MTLCreateSystemDefaultDevice());
                Owned all = Owned.adopt(MTLCopyAllDevices())) {
            if (preferred != null) {
                list.add(preferred.id());
            }
            if (all != null) {
                Foundation.elements(all.id()).forEach(list::add);
            }
        }
        if (list.devices.isEmpty()) {
            throw new BackendFailure("Metal finds no GPU on this Mac."
                    + " A virtual machine may have none, and a sandbox may deny access to it.");
        }
        return list;
    }

    int size() {
        return devices.size();
    }

    Owned get(int position) {
        return devices.get(position);
    }

    @Override
    public void close() {
        devices.forEach(Owned::close);
    }

    /** Compares registry ids and not addresses, since a debug layer wraps a device in a proxy. */
    private void add(MemorySegment device) {
        long registryId = MTLDevice_registryID(device);
        if (devices.stream().noneMatch(known -> MTLDevice_registryID(known.id()) == registryId)) {
            devices.add(Objects.requireNonNull(Owned.retain(device)));
        }
    }
}

package io.github.metaljava.apple;

import io.github.metaljava.apple.bindings.Libraries;
import io.github.metaljava.apple.objc.AutoreleasePool;
import io.github.metaljava.apple.objc.MacOs;
import io.github.metaljava.apple.objc.Owned;
import io.github.metaljava.internal.spi.Backend;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.DeviceDescription;
import java.util.ArrayList;
import java.util.List;

/** The GPUs of a Mac. */
public final class AppleBackend implements Backend {
    /** Loads nothing. */
    public AppleBackend() {}

    @Override
    public String id() {
        return "apple";
    }

    @Override
    public List<DeviceDescription> devices() throws BackendFailure {
        Libraries.open();
        return AutoreleasePool.call(() -> {
            MacOs macOs = MacOs.running();
            try (DeviceList devices = DeviceList.find(macOs)) {
                List<DeviceDescription> descriptions = new ArrayList<>();
                for (int position = 0; position < devices.size(); position++) {
                    descriptions.add(DeviceProperties.read(devices.get(position).id(), macOs));
                }
                return List.copyOf(descriptions);
            }
        });
    }

    @Override
    public BackendDevice open(int position) throws BackendFailure {
        Libraries.open();
        return AutoreleasePool.call(() -> {
            MacOs macOs = MacOs.running();
            try (DeviceList devices = DeviceList.find(macOs)) {
                // An external GPU may have been unplugged since the list was made.
                if (position >= devices.size()) {
                    throw new BackendFailure(
                            "There is no Metal device " + position + ": this Mac has " + devices.size() + ".");
                }
                Owned device = devices.get(position);
                DeviceDescription description = DeviceProperties.read(device.id(), macOs);
                return new AppleDevice(device.share(), description, macOs);
            }
        });
    }
}

package io.github.metaljava.standin;

import io.github.metaljava.internal.spi.Backend;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.DeviceDescription;
import java.util.List;

/**
 * Installs the stand-in in a JVM that was started with {@link StandIn#childOptions()}. It poses as a backend with no
 * device, because the API constructs every backend before it uses any.
 */
public final class Inheritance implements Backend {
    /** For {@link java.util.ServiceLoader}. */
    public Inheritance() {
        StandIn.inherit();
    }

    @Override
    public String id() {
        return "stand-in";
    }

    @Override
    public List<DeviceDescription> devices() {
        return List.of();
    }

    @Override
    public BackendDevice open(int position) throws BackendFailure {
        throw new BackendFailure("The stand-in is reached through the device 'apple'.");
    }
}

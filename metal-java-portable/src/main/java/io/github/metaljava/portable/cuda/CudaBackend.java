package io.github.metaljava.portable.cuda;

import io.github.metaljava.internal.spi.Backend;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.DeviceDescription;
import java.util.List;

/** Offers NVIDIA GPUs as devices with an Apple GPU's limits. */
public final class CudaBackend implements Backend {
    /** For {@link java.util.ServiceLoader}. */
    public CudaBackend() {}

    @Override
    public String id() {
        return "cuda";
    }

    @Override
    public List<DeviceDescription> devices() throws BackendFailure {
        return Card.all().stream().map(Card::description).toList();
    }

    @Override
    public BackendDevice open(int position) throws BackendFailure {
        Card card = Card.all().get(position);
        card.open();
        return new CudaDevice(card);
    }
}

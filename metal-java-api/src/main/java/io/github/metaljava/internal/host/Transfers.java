package io.github.metaljava.internal.host;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.model.BufferView;
import io.github.metaljava.internal.model.ElementTypes;
import io.github.metaljava.internal.model.OpenDevice;
import io.github.metaljava.internal.record.Blits;
import io.github.metaljava.internal.record.EncoderState;
import io.github.metaljava.internal.record.Recording;
import io.github.metaljava.internal.spi.StorageMode;
import java.util.function.Consumer;

/** Blits on the host's behalf. They have a queue of their own, so that they never wait behind the user's events. */
public final class Transfers {
    private Transfers() {}

    /** Runs blits to their end. An interrupt does not cut that short, since later work would race with the rest. */
    static void run(OpenDevice device, Consumer<Blits> record) {
        Recording recording = new Recording(device.transferQueue(), device, null);
        try {
            EncoderState encoder = recording.newEncoder(device, Command.BEGIN_BLIT);
            record.accept(new Blits(encoder));
            encoder.end();
            recording.commit(device, null).awaitUninterruptibly();
        } finally {
            recording.discard();
        }
    }

    /** Returns a shared buffer of the library's own, which the caller closes. */
    public static BufferView newStaging(OpenDevice device, long byteSize) {
        return new Placement(device, StorageMode.SHARED).newBuffer(ElementTypes.BYTE, byteSize);
    }
}

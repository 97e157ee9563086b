package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.CommandBuffer;
import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.MatrixView;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The public API on the stand-in, with the library's warnings kept. */
abstract class DeviceFixture extends BackendFixture {
    static final Grid ONE = Grid.threads(1);

    private static final Logger LOGGER = Logger.getLogger("io.github.metaljava");

    final List<String> warnings = new CopyOnWriteArrayList<>();

    @BeforeEach
    void keepWarnings() {
        LOGGER.setFilter(message -> !warnings.add(message.getMessage()));
    }

    @AfterEach
    void letWarningsThrough() {
        LOGGER.setFilter(null);
    }

    static void assertMentions(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "'" + part + "' is not in:\n" + text);
        }
    }

    void assertOneWarning(String... parts) {
        assertEquals(1, warnings.size(), warnings::toString);
        assertMentions(warnings.getFirst(), parts);
    }

    /** Records one encoder, in which one thread of each pipeline gets the buffer. */
    static void encode(CommandBuffer commands, String label, DeviceBuffer data, ComputePipeline... pipelines) {
        try (ComputeEncoder encoder = commands.newComputeEncoder()) {
            if (label != null) {
                encoder.setLabel(label);
            }
            encoder.setBuffer(0, data);
            for (ComputePipeline pipeline : pipelines) {
                encoder.setPipeline(pipeline);
                encoder.dispatch(ONE);
            }
        }
    }

    static void multiply(Device device, CommandBuffer commands) {
        MatrixView factor = MatrixView.of(device.newFloats(4), 2, 2);
        commands.multiply(factor, factor, MatrixView.of(device.newFloats(4), 2, 2));
    }
}

package example.test;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.junit.DeviceTest;

/** Runs as a module of its own or, without its descriptor, patched into the module under test. */
class ExtensionTest {
    @DeviceTest
    void runsAKernel(Device device) {
        assertTrue(Device.class.getModule().isNamed());
        assertEquals(
                getClass().getModule().getName().equals("example.test"),
                DeviceTest.class.getModule().isNamed());

        try (DeviceBuffer.OfInt x = device.intsOf(21)) {
            device.compile("kernel void twice(device int& x) { x *= 2; }")
                    .pipeline("twice")
                    .run(Grid.threads(1), x);
            assertArrayEquals(new int[] {42}, x.toArray());
        }
    }
}

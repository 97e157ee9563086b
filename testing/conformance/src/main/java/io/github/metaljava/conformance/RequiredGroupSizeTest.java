package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Grid;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Kernels with {@code [[required_threads_per_threadgroup]]}. */
@ExtendWith(FreshDevice.class)
final class RequiredGroupSizeTest {
    private static final String SOURCE = """
            [[required_threads_per_threadgroup(8, 4, 2)]]
            kernel void sides(device uint* out, uint3 size [[threads_per_threadgroup]], uint i [[thread_index_in_threadgroup]]) {
                if (i < 3) out[i] = size[i];
            }
            """;

    /** The attribute came with MSL 4.0, which only Apple's compiler insists on. */
    private static ComputePipeline sides(Device device) {
        CompileOptions options = CompileOptions.defaults();
        if (device.info().supports(DeviceFeature.NATIVE_HANDLES)) {
            assumeTrue(device.info().families().contains("Metal4"), () -> device.info() + " lacks MSL 4.0");
            options = options.withLanguageVersion(4, 0);
        }
        return device.compile(SOURCE, options).pipeline("sides");
    }

    @Test
    void itIsTheDefaultOfEveryGrid(Device device) {
        ComputePipeline sides = sides(device);
        for (Grid grid : List.of(Grid.groups(1), Grid.threads(8, 4, 2), Grid.indirect(device.intsOf(1, 1, 1)))) {
            DeviceBuffer.OfInt out = device.newInts(3);
            sides.run(grid, out);
            assertArrayEquals(new int[] {8, 4, 2}, out.toArray(), grid::toString);
        }
    }

    @Test
    void anyOtherSizeIsRefusedEvenWithAsManyThreads(Device device) {
        ComputePipeline sides = sides(device);
        DeviceBuffer.OfInt out = device.newInts(3);

        assertRefused(
                "required-threadgroup-size-mismatch",
                () -> sides.run(Grid.groups(1).groupSize(64), out));
        sides.run(Grid.groups(1).groupSize(8, 4, 2), out);
        assertArrayEquals(new int[] {8, 4, 2}, out.toArray());
    }
}

package example;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import java.util.Arrays;

/** A generated interface in a module that opens nothing. It needs each of the plugin's options. */
public final class Scale {
    private Scale() {}

    public static void main(String[] arguments) {
        if (Arrays.toString(ScaleKernels.class.getMethods()).contains("unwanted")) {
            throw new AssertionError("The filter on kernels did nothing.");
        }
        try (Device device = Metal.defaultDevice();
                ScaleKernels kernels = ScaleKernels.load(device)) {
            DeviceBuffer.OfInt x = device.intsOf(1, 2);
            kernels.scale(Grid.threads(2), x);
            System.out.println(Arrays.toString(x.toArray())); // [3, 6]
        }
    }
}

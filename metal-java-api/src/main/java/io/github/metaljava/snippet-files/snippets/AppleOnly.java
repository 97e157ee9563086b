package snippets;

import io.github.metaljava.Capture;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Graph;
import io.github.metaljava.Grid;
import io.github.metaljava.TensorType;
import java.nio.file.Path;
import java.util.List;

/** The Javadoc's examples of what only an Apple device can do. They are compiled, but not run. */
public final class AppleOnly {
    private AppleOnly() {}

    public static void capture(Device device, ComputePipeline saxpy, DeviceBuffer x, DeviceBuffer y) {
        // @start region=capture
        try (Capture _ = device.capture(Path.of("saxpy.gputrace"))) {
            saxpy.run(Grid.threads(y.count()), x, y, 2f);
        }
        // @end
    }

    public static float[] graph(Device device, DeviceBuffer.OfFloat a, DeviceBuffer.OfFloat b) {
        // @start region=graph
        List<TensorType> inputs = List.of(TensorType.of("float", 4, 6), TensorType.of("float", 6, 5));
        try (Graph graph = device.loadGraph(Path.of("net.mpsgraphpackage"), inputs)) {
            TensorType output = graph.outputTypes().getFirst();
            DeviceBuffer.OfFloat result = device.newFloats(output.count());
            graph.run(List.of(a, b), List.of(result));
            return result.toArray();
        }
        // @end
    }
}

package io.github.metaljava.benchmarks.overhead;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.HostAccess;
import io.github.metaljava.Metal;
import io.github.metaljava.standin.StandIn;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The time to copy floats between a Java array and a buffer, and between the same array and the same memory directly. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls setUp.
public class CopyBenchmark {
    @Param({"262144", "16777216"})
    public int count;

    private Device device;
    private DeviceBuffer.OfFloat buffer;
    private MemorySegment memory;
    private float[] array;

    public CopyBenchmark() {}

    @Setup
    public void setUp() {
        StandIn.install();
        device = Metal.open("apple");
        array = new float[count];
        Arrays.fill(array, 1);
        buffer = device.floatsOf(array);
        try (HostAccess access = buffer.access()) {
            memory = MemorySegment.ofAddress(access.segment().address()).reinterpret(buffer.byteSize());
        }
    }

    @Benchmark
    public void toBuffer() {
        buffer.copyFrom(array);
    }

    @Benchmark
    public void toSegment() {
        MemorySegment.copy(array, 0, memory, ValueLayout.JAVA_FLOAT, 0, count);
    }

    @Benchmark
    public void fromBuffer() {
        buffer.copyTo(array);
    }

    @Benchmark
    public void fromSegment() {
        MemorySegment.copy(memory, ValueLayout.JAVA_FLOAT, 0, array, 0, count);
    }

    @TearDown
    public void tearDown() {
        device.close();
    }
}

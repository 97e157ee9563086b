package io.github.metaljava.benchmarks.overhead;

import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.HostAccess;
import io.github.metaljava.Metal;
import io.github.metaljava.benchmarks.timing.TakingTurns;
import io.github.metaljava.standin.StandIn;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Param;

/** The time to copy floats between a Java array and a buffer, and between the same array and the same memory directly. */
public class CopyBenchmark extends TakingTurns {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Ends(float[] array, DeviceBuffer.OfFloat buffer, MemorySegment memory) {}

    @Param("262144")
    public int count;

    private @Nullable Ends shared;

    public CopyBenchmark() {}

    private Ends makeEnds() {
        StandIn.install();
        float[] array = new float[count];
        Arrays.fill(array, 1);
        DeviceBuffer.OfFloat buffer = Metal.open("apple").floatsOf(array);
        try (HostAccess access = buffer.access()) {
            return new Ends(
                    array,
                    buffer,
                    MemorySegment.ofAddress(access.segment().address()).reinterpret(buffer.byteSize()));
        }
    }

    @Override
    protected Task prepare(String contender) {
        Ends ends = shared != null ? shared : makeEnds();
        shared = ends;
        return switch (contender) {
            case "toBuffer" -> () -> ends.buffer.copyFrom(ends.array);
            case "toSegment" -> () -> MemorySegment.copy(ends.array, 0, ends.memory, ValueLayout.JAVA_FLOAT, 0, count);
            case "fromBuffer" -> () -> ends.buffer.copyTo(ends.array);
            case "fromSegment" ->
                () -> MemorySegment.copy(ends.memory, ValueLayout.JAVA_FLOAT, 0, ends.array, 0, count);
            default -> throw new IllegalArgumentException("There is no copy '" + contender + "'");
        };
    }
}

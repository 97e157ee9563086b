package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFence;
import io.github.metaljava.internal.spi.BackendPipeline;
import java.util.List;
import org.junit.jupiter.api.Test;

class OrderingTest extends Rig {
    private static final String COUNT = """
            kernel void k(device atomic_uint* seen, uint3 groups [[threadgroups_per_grid]]) {
                atomic_fetch_add_explicit(seen, 1, memory_order_relaxed);
                for (int i = 0; i < 3; i++) atomic_store_explicit(seen + 1 + i, groups[i], memory_order_relaxed);
            }""";

    @Test
    void anIndirectDispatchReadsItsCountsWhenItRuns() throws Exception {
        BackendPipeline count = pipeline(COUNT);
        BackendBuffer wanted = intsOf(3, 2, 5);
        BackendBuffer counts = words(4);
        BackendBuffer seen = words(4);
        BackendFence fence = own(device.newFence());

        run(List.of(
                new Command.Label("indirect"),
                new Command.BeginBlit(),
                new Command.Copy(whole(wanted), new Command.Range(counts, 4, 12)),
                new Command.UpdateFence(fence),
                new Command.EndEncoding(),
                new Command.BeginCompute(true),
                new Command.WaitForFence(fence),
                indirect(counts, 4, 4, 2, 1).of(count, seen),
                new Command.Barrier(),
                indirect(counts, 4, 1, 1, 1).of(count, seen),
                new Command.EndEncoding()));

        assertArrayEquals(new int[] {30 * 8 + 30, 3, 2, 5}, ints(seen));
    }

    @Test
    void aZeroCountDoesNothingAndTooManyThreadsFail() throws Exception {
        BackendPipeline count = pipeline(COUNT);
        BackendBuffer counts = intsOf(-1, 0, 1, 1 << 27, 1);
        BackendBuffer seen = words(4);

        run(count, indirect(counts, 0, 32, 1, 1), seen);
        String reason = fault(count, indirect(counts, 8, 1, 32, 1), seen);

        assertMentions(reason, "1 x 4294967296 x 1 threads");
        assertArrayEquals(new int[4], ints(seen));
    }

    private static Call indirect(BackendBuffer counts, long offset, int x, int y, int z) {
        return new Call(
                new Command.Launch.Indirect(new Command.Range(counts, offset, 12)),
                new Command.Size(x, y, z),
                List.of());
    }
}

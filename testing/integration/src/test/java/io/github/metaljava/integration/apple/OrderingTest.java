package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendFence;
import io.github.metaljava.internal.spi.BackendObject;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.standin.Label;
import io.github.metaljava.standin.Profile;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrderingTest extends BackendFixture {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBarrierOrdersAConcurrentEncoderAlsoOnAGpuThatIgnoresIt(boolean apple) throws Exception {
        standIn.use(apple ? Profile.appleSilicon() : Profile.intelOrAmd());
        BackendBuffer y = floats(0, 0, 0, 0);
        Command.Dispatch step = saxpy(pipeline(SAXPY), 1, floats(1, 2, 3, 4), y);
        BackendBuffer counts = floats(0, 0, 0, 0);
        counts.contents().copyFrom(MemorySegment.ofArray(new int[] {9, 3, 1, 1}));
        Command indirect = new Command.Dispatch(
                step.pipeline(), new Command.Launch.Indirect(from(counts, 4)), line(1), step.arguments());
        submit(encoder(new Command.BeginCompute(true), List.of(step, new Command.Barrier(), indirect)));
        assertArrayEquals(new float[] {2, 4, 6, 4}, read(y));
    }

    @Test
    void aFenceMayBeAwaitedBeforeAnyUpdateAndAfterOneInTheSameEncoder() throws Exception {
        BackendFence fence = own(device().newFence());
        BackendBuffer y = floats(1, 1);
        BackendBuffer copy = floats(0, 0);
        Command.Dispatch step = saxpy(pipeline(SAXPY), 2, floats(1, 2), y);
        Command wait = new Command.WaitForFence(fence);
        Command update = new Command.UpdateFence(fence);
        submit(encoder(wait, step, update), blit(update, wait, new Command.Copy(from(y, 0), from(copy, 0))));
        assertArrayEquals(new float[] {3, 5}, read(copy));
    }

    @Test
    void aListThatThrowsInABlitEncoderSubmitsNothingAndLeavesNoneOpen() throws BackendFailure {
        BackendBuffer y = floats(1);
        BackendQueue queue = queue();
        assertThrows(
                ClassCastException.class,
                () -> queue.submit(blit(new Command.Fill(from(y, 0), (byte) 0), new Command.WaitForFence(y))));
        queue.submit(List.of()).finish();
        assertArrayEquals(new float[] {1}, read(y));
    }

    @Test
    void labelsReachWhatHasASetterAndNothingElse() throws Exception {
        BackendBuffer y = floats(1);
        List<BackendObject> objects = List.of(
                device(),
                y,
                queue(),
                compile(SAXPY),
                pipeline(SAXPY),
                own(device().newFence()),
                own(device().newHeap(65536, StorageMode.PRIVATE, false)),
                own(device().newSampler(new SamplerState(true, SamplerState.Addressing.REPEAT, true))));
        objects.forEach(object -> object.setLabel("poids é"));
        submit(
                List.of(new Command.Label("work")),
                encoder(new Command.Label("compute")),
                blit(new Command.Label("blit")));
        // The device, the pipeline and the sampler have none.
        List<String> expected = new ArrayList<>(Collections.nCopies(5, "poids é"));
        expected.addAll(List.of("work", "compute", "blit"));
        assertEquals(expected, standIn.takeLabels().stream().map(Label::text).toList());
    }
}

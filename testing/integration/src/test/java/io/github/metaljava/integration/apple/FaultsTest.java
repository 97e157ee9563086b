package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TextureShape;
import io.github.metaljava.standin.Fault;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FaultsTest extends BackendFixture {
    @ParameterizedTest
    @CsvSource({
        "1, driver",
        "2, too long",
        "3, outside its buffers",
        "4, restart",
        "8, too little memory",
        "99, code 99"
    })
    void failedWorkIsExplainedAndTheQueueGoesOn(long code, String words) throws Exception {
        BackendBuffer y = floats(1);
        List<Command> step = encoder(saxpy(pipeline(SAXPY), 1, floats(1), y));
        BackendQueue queue = queue();
        standIn.failNextCommandBuffer(code);
        String reason = assertInstanceOf(
                        Outcome.Failed.class, queue.submit(step).finish())
                .reason();
        assertTrue(reason.contains(words), reason);
        assertInstanceOf(Outcome.Completed.class, queue.submit(step).finish());
        assertArrayEquals(new float[] {2}, read(y));
    }

    @Test
    void failedWorkWithNoErrorHasStillFailed() throws BackendFailure {
        standIn.inject(Fault.COMMAND_BUFFER_WITHOUT_ERROR);
        assertInstanceOf(Outcome.Failed.class, queue().submit(List.of()).finish());
    }

    @Test
    void aNilBufferIsAFailureThatNamesTheSize() {
        standIn.inject(Fault.NIL_BUFFER);
        assertTrue(assertThrows(BackendFailure.class, () -> device().newBuffer(123, StorageMode.SHARED))
                .getMessage()
                .contains("123 bytes"));
    }

    @Test
    void aNilHeapTextureSamplerOrFenceIsAFailureThatNamesIt() throws BackendFailure {
        BackendDevice device = device();
        TexelFormat format = new TexelFormat(TexelFormat.Channels.R, 8, TexelFormat.Encoding.UINT);
        assertNamed(Fault.NIL_HEAP, "heap of 65536 bytes", () -> device.newHeap(65536, StorageMode.PRIVATE, false));
        assertNamed(
                Fault.NIL_TEXTURE,
                "texture2d of 3 x 2",
                () -> device.newTexture(new TextureShape(TextureKind.TEXTURE_2D, format, 3, 2, 1, true, true)));
        assertNamed(
                Fault.NIL_SAMPLER,
                "sampler",
                () -> device.newSampler(new SamplerState(true, SamplerState.Addressing.REPEAT, true)));
        assertNamed(Fault.NIL_FENCE, "fence", device::newFence);
    }

    private void assertNamed(Fault fault, String words, Executable call) {
        standIn.inject(fault);
        String message = assertThrows(BackendFailure.class, call).getMessage();
        assertTrue(message.contains(words), message);
    }

    @Test
    void aNilQueueIsAFailure() {
        standIn.inject(Fault.NIL_QUEUE);
        assertTrue(assertThrows(BackendFailure.class, this::queue).getMessage().contains("command queue"));
    }

    @ParameterizedTest
    @EnumSource(names = {"NIL_COMMAND_BUFFER", "NIL_ENCODER"})
    void aNilWhileEncodingSubmitsNothing(Fault fault) throws Exception {
        BackendBuffer y = floats(1);
        List<Command> step = encoder(saxpy(pipeline(SAXPY), 1, floats(1), y));
        BackendQueue queue = queue();
        standIn.inject(fault);
        assertThrows(BackendFailure.class, () -> queue.submit(step));
        queue.submit(step).finish();
        assertArrayEquals(new float[] {2}, read(y));
    }

    @Test
    void listsThatThrowLeaveNoEncoderOpenAndUseUpNoSlot() throws Exception {
        BackendBuffer y = floats(1);
        Command step = saxpy(pipeline(SAXPY), 1, floats(1), y);
        BackendQueue queue = queue();
        for (int i = 0; i < 100; i++) {
            assertThrows(ClassCastException.class, () -> queue.submit(encoder(step, new Command.WaitForFence(y))));
        }
        queue.submit(encoder(step)).finish();
        assertArrayEquals(new float[] {2}, read(y));
    }
}

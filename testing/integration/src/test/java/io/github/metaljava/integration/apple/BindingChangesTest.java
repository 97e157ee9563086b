package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.command.Argument;
import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendQueue;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TextureShape;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Every dispatch has all of its arguments, of which the backend sends Metal only those that the encoder lacks. */
class BindingChangesTest extends BackendFixture {
    private static final String PIPELINE = "setComputePipelineState:";
    private static final String BUFFER = "setBuffer:offset:atIndex:";
    private static final String BUFFERS = "setBuffers:offsets:withRange:";
    private static final String BYTES = "setBytes:length:atIndex:";
    private static final String LENGTH = "setThreadgroupMemoryLength:atIndex:";
    private static final String TEXTURE = "setTexture:atIndex:";
    private static final String SAMPLER = "setSamplerState:atIndex:";

    /** Runs the commands, and counts the messages that bind something. */
    private Map<String, Long> sent(List<Command> commands) throws BackendFailure {
        Map<String, Long> counts = new TreeMap<>();
        List.of(PIPELINE, BUFFER, BUFFERS, BYTES, LENGTH, TEXTURE, SAMPLER)
                .forEach(selector -> counts.put(selector, standIn.messageCount(selector)));
        submit(commands);
        counts.replaceAll((selector, before) -> standIn.messageCount(selector) - before);
        counts.values().removeIf(count -> count == 0);
        return counts;
    }

    @Test
    void anEncoderIsSentEqualArgumentsOnceAndTheNextEncoderIsSentThemAgain() throws Exception {
        BackendPipeline pipeline = pipeline(SAXPY);
        BackendBuffer x = floats(1);
        BackendBuffer y = floats(0);
        List<Command> twice = encoder(saxpy(pipeline, 2, x, y), saxpy(pipeline, 2, x, y));

        assertEquals(Map.of(PIPELINE, 1L, BUFFERS, 1L, BYTES, 1L), sent(twice));
        assertEquals(
                Map.of(PIPELINE, 2L, BUFFERS, 2L, BYTES, 2L),
                sent(Stream.concat(twice.stream(), twice.stream()).toList()));
        assertArrayEquals(new float[] {12}, read(y));
    }

    @Test
    void anotherBufferOffsetValueOrPipelineIsSentAlone() throws Exception {
        BackendPipeline pipeline = pipeline(SAXPY);
        BackendBuffer x = floats(10, 100);
        BackendBuffer y = floats(0);
        Argument later = new Argument.Buffer(0, from(x, 4), List.of());
        Argument two = new Argument.Value(2, bytes(2), List.of());

        assertEquals(
                Map.of(PIPELINE, 2L, BUFFERS, 1L, BUFFER, 2L, BYTES, 2L),
                sent(encoder(
                        saxpy(pipeline, 1, floats(1), y),
                        saxpy(pipeline, 1, x, y),
                        saxpy(pipeline, 2, x, y),
                        oneThread(pipeline, later, bind(1, y), two),
                        oneThread(pipeline(SAXPY.replace("+=", "*=")), later, bind(1, y), two))));
        assertArrayEquals(new float[] {(1 + 10 + 20 + 200) * 200}, read(y));
    }

    @Test
    void aValueAndABufferReplaceEachOtherAtOneIndex() throws Exception {
        BackendPipeline pipeline = pipeline(SAXPY);
        BackendBuffer x = floats(1);
        BackendBuffer y = floats(0);
        Command byValue = saxpy(pipeline, 1, x, y);
        Command byBuffer = oneThread(pipeline, bind(0, x), bind(1, y), bind(2, floats(10)));

        run(byValue, byBuffer, byValue, byBuffer);

        assertArrayEquals(new float[] {22}, read(y));
    }

    @Test
    void texturesAndSamplersAreSentWhenTheyChange() throws Exception {
        BackendPipeline pipeline = pipeline("""
                kernel void k(device float* out [[buffer(0)]], texture2d<float> t [[texture(3)]], sampler s [[sampler(3)]]) {
                    out[0] = 10 * out[0] + t.get_width() + t.sample(s, float2(0.5f)).x;
                }
                """);
        SamplerState state = new SamplerState(false, SamplerState.Addressing.REPEAT, true);
        Argument sampler = new Argument.Sampler(3, own(device().newSampler(state)), state);
        Argument other = new Argument.Sampler(3, own(device().newSampler(state)), state);
        Argument narrow = blackTexture(1);
        Argument wide = blackTexture(2);
        BackendBuffer out = floats(0);

        assertEquals(
                Map.of(PIPELINE, 1L, BUFFER, 1L, TEXTURE, 2L, SAMPLER, 2L),
                sent(encoder(
                        oneThread(pipeline, bind(0, out), narrow, sampler),
                        oneThread(pipeline, bind(0, out), wide, sampler),
                        oneThread(pipeline, bind(0, out), wide, other))));
        assertArrayEquals(new float[] {122}, read(out));
    }

    private Argument blackTexture(int width) throws BackendFailure {
        TexelFormat format = new TexelFormat(TexelFormat.Channels.R, 32, TexelFormat.Encoding.FLOAT);
        BackendTexture texture =
                own(device().newTexture(new TextureShape(TextureKind.TEXTURE_2D, format, width, 1, 1, true, false)));
        Command.Range zeros = from(floats(new float[width]), 0);
        submit(blit(new Command.CopyTexels(true, texture, new Command.Size(0, 0, 0), line(width), zeros, 4L * width)));
        return new Argument.Texture(3, texture);
    }

    /** The stand-in, like Metal, counts every length that is set against the limit of 32 KiB. */
    @Test
    void aThreadgroupLengthThatTheNextKernelDoesNotTakeIsCleared() throws Exception {
        String source = """
                kernel void k(device float* out [[buffer(0)]], threadgroup float* tile [[threadgroup(INDEX)]]) {
                    tile[8191] = out[0] + 1;
                    threadgroup_barrier(mem_flags::mem_threadgroup);
                    out[0] = tile[8191];
                }
                """;
        BackendBuffer out = floats(0);
        Command first = oneThread(
                pipeline(source.replace("INDEX", "0")), bind(0, out), new Argument.ThreadgroupMemory(0, 32768));
        Command last = oneThread(
                pipeline(source.replace("INDEX", "30")), bind(0, out), new Argument.ThreadgroupMemory(30, 32768));

        // One length is set, and each change of kernel clears one and sets one.
        assertEquals(Map.of(PIPELINE, 3L, BUFFER, 1L, LENGTH, 5L), sent(encoder(first, first, last, first)));
        assertArrayEquals(new float[] {4}, read(out));
    }

    @Test
    void aBufferAndAValueThatTakeTurnsAtAnIndexAreEachSentAgain() throws Exception {
        BackendPipeline pipeline = pipeline(SAXPY);
        BackendBuffer x = floats(1);
        BackendBuffer y = floats(0);
        Command byValue = saxpy(pipeline, 2, x, y);
        Command byBuffer = oneThread(pipeline, bind(0, x), bind(1, y), bind(2, floats(100)));

        assertEquals(
                Map.of(PIPELINE, 1L, BUFFERS, 1L, BUFFER, 2L, BYTES, 2L),
                sent(encoder(byValue, byBuffer, byValue, byBuffer)));
        assertArrayEquals(new float[] {204}, read(y));
    }

    @Test
    void aDispatchThatFailsHalfwayLeavesNothingForTheNextSubmission() throws Exception {
        BackendPipeline pipeline = pipeline(SAXPY);
        BackendBuffer y = floats(0);
        BackendBuffer gone = device().newBuffer(4, StorageMode.SHARED);
        BackendQueue queue = queue();
        Command broken = oneThread(pipeline, bind(0, gone), new Argument.Texture(0, y));
        assertThrows(ClassCastException.class, () -> queue.submit(encoder(broken)));
        gone.release();

        queue.submit(encoder(saxpy(pipeline, 2, floats(3), y))).finish();

        assertArrayEquals(new float[] {6}, read(y));
    }
}

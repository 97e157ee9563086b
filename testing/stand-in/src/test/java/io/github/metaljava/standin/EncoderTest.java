package io.github.metaljava.standin;

import static io.github.metaljava.standin.Messages.send;
import static io.github.metaljava.standin.Messages.uint;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.standin.Messages.Size;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test makes a faulty call, and its nearest legal neighbour. */
class EncoderTest extends OnStandIn {
    private static final Size ONE = new Size(1);

    private void assertBoundary(String id, String kernel, Consumer<Encoder> faulty, Consumer<Encoder> legal) {
        standIn.skipKernels();
        long pipeline = pipeline(kernel);
        assertViolates(id, () -> run(pipeline, faulty));
        assertLegal(() -> assertEquals(COMPLETED, run(pipeline, legal)));
    }

    private static MemorySegment zeros(long length) {
        return Arena.ofAuto().allocate(length);
    }

    @Test
    void aUsedBufferMustBeBound() {
        assertBoundary(
                "buffer-binding-missing",
                "ignores_one",
                e -> e.buffer(1, buffer(4), 0).once(),
                e -> e.buffer(0, buffer(4), 0).once());
    }

    @Test
    void bindingNilEmptiesASlot() {
        assertBoundary(
                "buffer-binding-missing",
                "ignores_one",
                e -> e.buffer(0, buffer(4), 0).buffer(0, 0, 0).once(),
                e -> e.buffer(0, 0, 0).buffer(0, buffer(4), 0).once());
    }

    @Test
    void whatFollowsTheOffsetMustHoldOneElement() {
        assertBoundary(
                "binding-smaller-than-argument",
                "ignores_one",
                e -> e.buffer(0, buffer(7), 4).once(),
                e -> e.buffer(0, buffer(8), 4).once());
    }

    @Test
    void inlineBytesMustCoverTrailingPadding() {
        Consumer<Encoder> others = e -> e.buffer(0, buffer(4), 0).bytes(5, zeros(64));
        assertBoundary(
                "binding-smaller-than-argument",
                "weigh",
                others.andThen(e -> e.bytes(2, zeros(82)).once()),
                others.andThen(e -> e.bytes(2, zeros(96)).once()));
    }

    @Test
    void aDeviceOffsetSuitsTheElement() {
        assertBoundary(
                "device-offset-misaligned",
                "ignores_one",
                e -> e.buffer(0, buffer(64), 2).once(),
                e -> e.buffer(0, buffer(64), 4).once());
        assertBoundary(
                "device-offset-misaligned",
                "copy_vector",
                e -> e.buffer(0, buffer(64), 0).buffer(1, buffer(64), 8).once(),
                e -> e.buffer(0, buffer(64), 0).buffer(1, buffer(64), 16).once());
    }

    @Test
    void aConstantOffsetSuitsTheFamily() {
        assertBoundary(
                "constant-offset-misaligned",
                "add",
                e -> e.buffer(0, buffer(4), 0).buffer(1, buffer(64), 2).once(),
                e -> e.buffer(0, buffer(4), 0).buffer(1, buffer(64), 4).once());
        switchTo(Profile.intelOrAmd());
        assertBoundary(
                "constant-offset-misaligned",
                "add",
                e -> e.buffer(0, buffer(4), 0).buffer(1, buffer(64), 16).once(),
                e -> e.buffer(0, buffer(4), 0).buffer(1, buffer(64), 32).once());
        assertLegal(() -> run(
                pipeline("copy_vector"),
                e -> e.buffer(0, buffer(64), 0).buffer(1, buffer(64), 16).once()));
    }

    @Test
    void anOffsetLiesInsideItsBuffer() {
        assertBoundary(
                "buffer-offset-out-of-range",
                "nothing",
                e -> e.buffer(0, buffer(8), 8),
                e -> e.buffer(0, buffer(8), 7));
        assertBoundary(
                "buffer-offset-out-of-range",
                "nothing",
                e -> send(e.buffer(0, buffer(8), 0).id(), "setBufferOffset:atIndex:", -1, 0),
                e -> send(e.buffer(0, buffer(8), 0).id(), "setBufferOffset:atIndex:", 7, 0));
    }

    @Test
    void anOffsetAloneNeedsABoundBuffer() {
        assertBoundary(
                "set-offset-without-buffer",
                "nothing",
                e -> send(e.id(), "setBufferOffset:atIndex:", 16, 0),
                e -> send(e.buffer(0, buffer(32), 0).id(), "setBufferOffset:atIndex:", 16, 0));
    }

    @Test
    void nilIsBoundAtOffsetZero() {
        assertBoundary("nil-buffer-with-offset", "nothing", e -> e.buffer(0, 0, 4), e -> e.buffer(0, 0, 0));
    }

    @Test
    void theTablesHave31Slots() {
        assertBoundary(
                "buffer-index-out-of-range",
                "nothing",
                e -> e.buffer(31, buffer(4), 0),
                e -> e.buffer(30, buffer(4), 0));
        assertBoundary("buffer-index-out-of-range", "nothing", e -> e.bytes(31, uint(1)), e -> e.bytes(30, uint(1)));
        assertBoundary(
                "threadgroup-index-out-of-range", "nothing", e -> e.threadgroup(31, 16), e -> e.threadgroup(30, 16));
    }

    @Test
    void inlineBytesAreAtMost4096() {
        assertBoundary("set-bytes-too-long", "nothing", e -> e.bytes(0, zeros(4097)), e -> e.bytes(0, zeros(4096)));
    }

    @Test
    void inlineBytesAreNotNullEvenWhenThereAreNone() {
        assertBoundary(
                "set-bytes-null-pointer", "nothing", e -> e.bytes(0, MemorySegment.NULL), e -> e.bytes(0, uint(0)));
    }

    @Test
    void inlineBytesAreReadOnly() {
        assertBoundary(
                "set-bytes-to-writable-argument",
                "copy_vector",
                e -> e.bytes(0, zeros(16)).bytes(1, zeros(16)).once(),
                e -> e.buffer(0, buffer(16), 0).bytes(1, zeros(16)).once());
    }

    @ParameterizedTest
    @CsvSource({"1025, 1, 1", "32, 32, 2", "4294967296, 4294967296, 1"})
    void aGroupFitsTheDevice(long width, long height, long depth) {
        assertBoundary(
                "threadgroup-over-device-limit",
                "nothing",
                e -> e.groups(ONE, new Size(width, height, depth)),
                e -> e.groups(ONE, new Size(32, 32, 1)).groups(ONE, new Size(1024)));
    }

    @Test
    void theDevicesLimitCanBeBelowThePipelines() {
        switchTo(Gpu.intelOrAmd().withMaxThreadsPerGroup(256));
        assertEquals(1024, send(pipeline("nothing"), "maxTotalThreadsPerThreadgroup"));
        assertBoundary(
                "threadgroup-over-device-limit",
                "nothing",
                e -> e.groups(ONE, new Size(257)),
                e -> e.groups(ONE, new Size(256)));
    }

    @Test
    void aGroupFitsThePipeline() {
        switchTo(Gpu.appleSilicon().withMaxPipelineThreads(832));
        assertEquals(832, send(pipeline("nothing"), "maxTotalThreadsPerThreadgroup"));
        assertBoundary(
                "threadgroup-over-pipeline-limit",
                "nothing",
                e -> e.threads(ONE, new Size(833)),
                e -> e.threads(ONE, new Size(832)));
    }

    @ParameterizedTest
    @CsvSource({"0, 1, 1", "1, 0, 1", "1, 1, 0"})
    void noSideOfAGridOrGroupIsZero(long width, long height, long depth) {
        Size empty = new Size(width, height, depth);
        assertBoundary("empty-grid", "nothing", e -> e.groups(empty, ONE), Encoder::once);
        assertBoundary("empty-threadgroup", "nothing", e -> e.threads(ONE, empty), Encoder::once);
    }

    @Test
    void aPositionHasTheDimensionsOfTheGrid() {
        Consumer<Encoder> buffers = e -> e.buffer(0, buffer(64), 0).buffer(1, buffer(64), 0);
        assertBoundary(
                "built-in-type-too-small",
                "add",
                buffers.andThen(e -> e.threads(new Size(2, 2, 1), ONE)),
                buffers.andThen(e -> e.threads(new Size(4), ONE)));
    }

    @Test
    void aGridsSideFits32Bits() {
        assertBoundary(
                "grid-too-large",
                "nothing",
                e -> e.threads(new Size(1L << 32), ONE),
                e -> e.threads(new Size((1L << 32) - 1), ONE));
        assertBoundary(
                "grid-too-large",
                "nothing",
                e -> e.groups(new Size(1 << 22), new Size(1024)),
                e -> e.groups(new Size((1 << 22) - 1), new Size(1024)));
    }

    @Test
    void dispatchingThreadsNeedsAFamilyWithNonUniformGroups() {
        switchTo(Gpu.appleSilicon().withFamilies("Apple3"));
        assertBoundary(
                "non-uniform-dispatch-unsupported",
                "nothing",
                e -> e.threads(new Size(100), new Size(64)),
                e -> e.groups(new Size(2), new Size(64)));
    }

    @Test
    void aDispatchNeedsAPipeline() {
        Encoder encoder = new Encoder(send(send(queue(), "commandBuffer"), "computeCommandEncoder"));
        assertViolates("dispatch-without-pipeline", encoder::once);
        assertViolates("nil-argument", () -> send(encoder.id(), "setComputePipelineState:", 0));
        send(encoder.id(), "setComputePipelineState:", pipeline("nothing"));
        assertLegal(() -> send(encoder.once().id(), "endEncoding"));
    }

    @Test
    void aThreadgroupLengthIsAMultipleOf16() {
        assertBoundary(
                "threadgroup-length-not-multiple-of-16",
                "nothing",
                e -> e.threadgroup(0, 140),
                e -> e.threadgroup(0, 144));
    }

    @Test
    void aThreadgroupLengthFitsTheDevice() {
        assertBoundary(
                "threadgroup-length-over-limit",
                "nothing",
                e -> e.threadgroup(0, 32784),
                e -> e.threadgroup(0, 32768).once());
    }

    @Test
    void staticAndAllDynamicMemoryFitTogether() {
        assertBoundary(
                "threadgroup-total-over-limit",
                "scratch",
                e -> e.buffer(0, buffer(24), 0).threadgroup(0, 16400).once(),
                e -> e.buffer(0, buffer(24), 0).threadgroup(0, 16384).once());
        Consumer<Encoder> tooMuch =
                e -> e.buffer(0, buffer(24), 0).threadgroup(0, 16384).threadgroup(9, 16);
        assertBoundary(
                "threadgroup-total-over-limit",
                "scratch",
                tooMuch.andThen(Encoder::once),
                tooMuch.andThen(e -> e.threadgroup(9, 0).once()));
    }

    @Test
    void aThreadgroupArgumentNeedsRoomForOneElement() {
        Consumer<Encoder> enough =
                e -> e.buffer(0, buffer(24), 0).threadgroup(0, 32).once();
        assertBoundary(
                "threadgroup-length-not-set",
                "scratch",
                e -> e.buffer(0, buffer(24), 0).once(),
                enough);
        assertBoundary(
                "threadgroup-length-below-element",
                "scratch",
                e -> e.buffer(0, buffer(24), 0).threadgroup(0, 16).once(),
                enough);
    }
}

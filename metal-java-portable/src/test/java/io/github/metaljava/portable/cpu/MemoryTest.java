package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.BackendTexture;
import io.github.metaljava.internal.spi.Outcome;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import io.github.metaljava.internal.spi.TextureShape;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryTest extends Rig {
    private static final String WRITES_IN_THREAD_ONE = """
            kernel void k(device int* in, device int* out, uint i [[thread_position_in_grid]]) {
                out[i] = in[i];
                if (i == 1) in[i] = 9;
            }""";

    @Test
    void bytesAreFilledAndCopiedThroughEveryStorageMode() throws Exception {
        byte[] start = new byte[1000];
        new Random(1).nextBytes(start);
        BackendBuffer shared = buffer(MemorySegment.ofArray(start));
        BackendBuffer hidden = own(device.newBuffer(1000, StorageMode.PRIVATE));
        BackendBuffer managed = own(device.newBuffer(1000, StorageMode.MANAGED));
        managed.contents().set(JAVA_BYTE, 999, (byte) 5);
        managed.didModify(999, 1);

        run(blit(
                new Command.Copy(new Command.Range(shared, 3, 501), new Command.Range(hidden, 10, 501)),
                new Command.Fill(new Command.Range(hidden, 101, 7), (byte) -2),
                new Command.Copy(new Command.Range(hidden, 0, 999), new Command.Range(managed, 0, 999)),
                new Command.Synchronize(managed)));

        byte[] expected = new byte[1000];
        System.arraycopy(start, 3, expected, 10, 501);
        Arrays.fill(expected, 101, 108, (byte) -2);
        expected[999] = 5;
        assertArrayEquals(expected, managed.contents().toArray(JAVA_BYTE));
    }

    @Test
    void aBlitBeyondItsBufferFails() throws Exception {
        BackendBuffer data = words(4);
        data.setLabel("small");

        Outcome outcome = submit(blit(new Command.Fill(new Command.Range(data, 1, 16), (byte) 1)));

        assertMentions(assertInstanceOf(Outcome.Failed.class, outcome).reason(), "'small'", "has 16 bytes");
    }

    @Test
    void directAccessEndsWithItsArena() throws Exception {
        BackendBuffer data = intsOf(1, 2, 3);
        AtomicInteger returns = new AtomicInteger();
        MemorySegment access;
        try (Arena arena = Arena.ofConfined()) {
            access = data.lend(4, 8, arena, returns::incrementAndGet);
            access.set(JAVA_INT, 4, 7);
            assertEquals(0, returns.get());
        }

        assertArrayEquals(new int[] {1, 2, 7}, ints(data));
        assertEquals(1, returns.get());
        assertFalse(access.scope().isAlive());
    }

    @Test
    void wrappedMemoryIsUsedInPlaceAndGivenBackOnRelease() throws Exception {
        int page = device.description().capabilities().pageBytes();
        AtomicInteger returns = new AtomicInteger();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocate(page, page);
            BackendBuffer wrapped = device.wrap(memory.address(), page, returns::incrementAndGet);

            run(pipeline(WRITES_IN_THREAD_ONE), threads(2, 2), wrapped, words(2));

            assertEquals(9, memory.getAtIndex(JAVA_INT, 1));
            assertEquals(0, returns.get());
            wrapped.release();
            assertEquals(1, returns.get());
        }
    }

    @Test
    void aReadOnlyMappingCanBeReadButEveryWriteFails(@TempDir Path folder) throws Exception {
        byte[] content = new byte[device.description().capabilities().pageBytes()];
        Arrays.fill(content, (byte) 1);
        BackendPipeline kernel = pipeline(WRITES_IN_THREAD_ONE);
        BackendBuffer out = words(2);
        try (Arena arena = Arena.ofConfined();
                FileChannel file = FileChannel.open(Files.write(folder.resolve("weights"), content))) {
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_ONLY, 0, content.length, arena);
            BackendBuffer weights = own(device.wrap(mapped.address(), content.length, () -> {}));

            run(kernel, threads(1, 1), weights, out);

            assertArrayEquals(new int[] {0x01010101, 0}, ints(out));
            assertMentions(fault(kernel, threads(2, 2), weights, out), "'in'", "mapped read-only", "test.metal:3");
            assertInstanceOf(
                    Outcome.Failed.class, submit(blit(new Command.Fill(new Command.Range(weights, 0, 4), (byte) 0))));
            assertInstanceOf(
                    Outcome.Failed.class,
                    submit(blit(new Command.Copy(new Command.Range(out, 0, 4), new Command.Range(weights, 0, 4)))));
        }
    }

    @Test
    void memoryThatIsNotMappedCannotBeWrapped() {
        BackendFailure failure = assertThrows(BackendFailure.class, () -> device.wrap(0, 4096, () -> {}));

        assertMentions(failure.getMessage(), "not all mapped");
    }

    @Test
    void anAutomaticHeapAgreesWithAMapOfItsBlocks() throws Exception {
        int blocks = 64;
        BackendHeap heap = own(device.newHeap(256L * blocks, StorageMode.SHARED, false));
        BackendBuffer whole = heap.newBuffer(heap.byteSize(), BackendHeap.AUTOMATIC);
        long origin = whole.contents().address();
        whole.release();
        BitSet used = new BitSet();
        List<BackendBuffer> live = new ArrayList<>();
        Random random = new Random(2);
        for (int step = 0; step < 2000; step++) {
            long room = 256L * longestGap(used, blocks);
            assertEquals(room, heap.largestFreeBytes(256));
            long size = 1 + random.nextInt(2000);
            if (!live.isEmpty() && random.nextInt(5) < 2) {
                BackendBuffer old = live.remove(random.nextInt(live.size()));
                used.andNot(blocksOf(old, origin));
                old.release();
            } else if (size > room) {
                assertThrows(BackendFailure.class, () -> heap.newBuffer(size, BackendHeap.AUTOMATIC));
            } else {
                live.add(heap.newBuffer(size, BackendHeap.AUTOMATIC));
                assertEquals(size, live.getLast().contents().byteSize());
                assertFalse(used.intersects(blocksOf(live.getLast(), origin)));
                used.or(blocksOf(live.getLast(), origin));
            }
        }
        live.forEach(BackendBuffer::release);
        assertEquals(heap.byteSize(), heap.largestFreeBytes(256));
    }

    private static BitSet blocksOf(BackendBuffer buffer, long origin) {
        int start = (int) (buffer.contents().address() - origin);
        BitSet blocks = new BitSet();
        blocks.set(start / 256, Math.ceilDiv(start + (int) buffer.contents().byteSize(), 256));
        return blocks;
    }

    private static int longestGap(BitSet used, int blocks) {
        int longest = 0;
        int gap = 0;
        for (int i = 0; i < blocks; i++) {
            gap = used.get(i) ? 0 : gap + 1;
            longest = Math.max(longest, gap);
        }
        return longest;
    }

    @Test
    void buffersPlacedOverEachOtherShareTheirBytes() throws Exception {
        long step = device.footprint(1, StorageMode.SHARED).alignment();
        BackendHeap heap = own(device.newHeap(2 * step, StorageMode.SHARED, true));
        BackendBuffer whole = own(heap.newBuffer(2 * step, 0));
        BackendBuffer upper = own(heap.newBuffer(8, step));

        run(blit(new Command.Fill(new Command.Range(whole, step + 4, 4), (byte) -1)));

        assertArrayEquals(new int[] {0, -1}, ints(upper));
        assertThrows(BackendFailure.class, () -> heap.newBuffer(step + 1, step));
    }

    @Test
    void aTextureInAHeapTakesItsRoomUntilItIsReleased() throws Exception {
        TexelFormat format = new TexelFormat(TexelFormat.Channels.R, 32, TexelFormat.Encoding.SINT);
        TextureShape shape = new TextureShape(TextureKind.TEXTURE_2D, format, 2, 2, 1, true, true);
        BackendHeap heap = own(device.newHeap(device.footprint(shape).byteSize(), StorageMode.PRIVATE, false));
        BackendTexture texture = heap.newTexture(shape, BackendHeap.AUTOMATIC);
        BackendBuffer in = intsOf(1, 2, 3, 4);
        BackendBuffer column = words(2);

        run(blit(
                new Command.CopyTexels(
                        true, texture, new Command.Size(0, 0, 0), new Command.Size(2, 2, 1), whole(in), 8),
                new Command.CopyTexels(
                        false, texture, new Command.Size(1, 0, 0), new Command.Size(1, 2, 1), whole(column), 4)));

        assertArrayEquals(new int[] {2, 4}, ints(column));
        assertEquals(0, heap.largestFreeBytes(1));
        texture.release();
        assertEquals(heap.byteSize(), heap.largestFreeBytes(1));
    }
}

package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.command.Command;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.standin.Profile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class MemoryTest extends BackendFixture {
    @Test
    void dataTravelsThroughPrivateAndManagedStorage() throws BackendFailure {
        standIn.use(Profile.intelOrAmd());
        BackendBuffer managed = own(device().newBuffer(16, StorageMode.MANAGED));
        BackendBuffer hidden = own(device().newBuffer(8, StorageMode.PRIVATE));
        managed.contents().copyFrom(MemorySegment.ofArray(new float[] {0, 3, 0, 0}));
        managed.didModify(4, 4);
        Command.Range word = new Command.Range(hidden, 0, 4);
        submit(blit(
                new Command.Copy(new Command.Range(managed, 4, 4), word),
                new Command.Copy(word, from(managed, 12)),
                new Command.Synchronize(managed)));
        assertArrayEquals(new float[] {0, 3, 0, 3}, read(managed));
    }

    @Test
    void aFillTakesAByteWithItsHighBitSet() throws BackendFailure {
        BackendBuffer buffer = floats(0, 0, 0);
        submit(blit(new Command.Fill(new Command.Range(buffer, 4, 4), (byte) 0xAB)));
        assertArrayEquals(new int[] {0, 0xABABABAB, 0}, buffer.contents().toArray(ValueLayout.JAVA_INT));
    }

    @Test
    void aLentRangeEndsWithItsArena() throws BackendFailure {
        AtomicInteger closed = new AtomicInteger();
        MemorySegment lent;
        try (Arena arena = Arena.ofConfined()) {
            lent = floats(1, 2, 3).lend(4, 8, arena, closed::incrementAndGet);
            assertArrayEquals(new float[] {2, 3}, lent.toArray(ValueLayout.JAVA_FLOAT));
            assertEquals(0, closed.get());
        }
        assertEquals(1, closed.get());
        assertFalse(lent.scope().isAlive());
    }

    @Test
    void wrappedMemoryIsGivenBackOnlyWhenMetalHasLetGo() throws Exception {
        int page = device().description().capabilities().pageBytes();
        CountDownLatch givenBack = new CountDownLatch(1);
        try (Arena arena = Arena.ofShared()) {
            MemorySegment pages = arena.allocate(page, page);
            BackendBuffer buffer = device().wrap(pages.address(), page, givenBack::countDown);
            standIn.keepNoCopyBuffers();
            submit(blit(new Command.Fill(new Command.Range(buffer, 0, 4), (byte) 7)));
            buffer.release();
            boolean early = givenBack.await(100, TimeUnit.MILLISECONDS);
            standIn.letGoOfNoCopyBuffers();
            assertFalse(early);
            assertTrue(givenBack.await(30, TimeUnit.SECONDS));
            assertEquals(0x07070707, pages.get(ValueLayout.JAVA_INT, 0));
        }
    }

    @Test
    void aFullHeapHasRoomAgainAsSoonAsABufferIsReleased() throws BackendFailure {
        BackendHeap heap = own(device().newHeap(65536, StorageMode.PRIVATE, false));
        long all = heap.largestFreeBytes(
                device().footprint(65536, StorageMode.PRIVATE).alignment());
        BackendBuffer first = heap.newBuffer(all, BackendHeap.AUTOMATIC);
        assertThrows(BackendFailure.class, () -> heap.newBuffer(all, BackendHeap.AUTOMATIC));
        first.release();
        assertNotEquals(0, own(heap.newBuffer(all, BackendHeap.AUTOMATIC)).nativeHandle());
    }

    @Test
    void buffersPlacedAtOneOffsetShareTheirBytes() throws BackendFailure {
        long offset = device().footprint(8, StorageMode.SHARED).alignment();
        BackendHeap heap = own(device().newHeap(4 * offset, StorageMode.SHARED, true));
        BackendBuffer one = own(heap.newBuffer(8, offset));
        BackendBuffer other = own(heap.newBuffer(8, offset));
        one.contents().copyFrom(MemorySegment.ofArray(new float[] {5, 6}));
        assertArrayEquals(new float[] {5, 6}, read(other));
    }
}

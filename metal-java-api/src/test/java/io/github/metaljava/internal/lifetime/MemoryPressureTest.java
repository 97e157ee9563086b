package io.github.metaljava.internal.lifetime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryPressureTest {
    private static final long MIB = 1 << 20;

    private final List<Long> forgotten = new ArrayList<>();
    private int collections;
    private final MemoryPressure pressure = new MemoryPressure(4096 * MIB, this::collect);

    private void collect() {
        collections++;
        forgotten.forEach(pressure::refund);
        forgotten.clear();
    }

    @Test
    void forgottenBuffersNeverPileUpToTheWorkingSet() {
        pressure.charge(2900 * MIB);
        for (int i = 0; i < 10_000; i++) {
            pressure.charge(10 * MIB);
            forgotten.add(10 * MIB);
            assertTrue(2900 + 10 * forgotten.size() < 4096 * 0.8);
        }
    }

    @Test
    void tinyBuffersAreCollectedBeforeMetalRunsOutOfResources() {
        for (int i = 0; i < 1_000_000; i++) {
            pressure.charge(4);
            forgotten.add(4L);
            assertTrue(forgotten.size() < 499_000);
        }
    }

    @Test
    void aProgramThatClosesItsBuffersAndStaysBelowTheLimitCausesNoCollection() {
        for (int i = 0; i < 1000; i++) {
            pressure.charge(1000 * MIB);
            pressure.charge(1000 * MIB);
            pressure.refund(1000 * MIB);
            pressure.refund(1000 * MIB);
        }
        assertEquals(0, collections);
    }

    @Test
    void oneThatLivesNearTheLimitCausesOne() {
        pressure.charge(3000 * MIB);
        for (int i = 0; i < 1000; i++) {
            pressure.charge(500 * MIB);
            pressure.refund(500 * MIB);
        }
        assertEquals(1, collections);
    }

    @Test
    void collectionsComeEarlyOnlyWhileTheyFindSomething() {
        while (collections == 0) {
            forget(10 * MIB);
        }
        for (int i = 0; i < 1000; i++) {
            forget(10 * MIB);
            assertTrue(10 * forgotten.size() < 600);
        }
        int before = collections;
        for (int i = 0; i < 300; i++) {
            pressure.charge(10 * MIB);
        }
        // One finds the last forgotten buffers, and the next finds nothing.
        assertEquals(before + 2, collections);
    }

    @Test
    void tinyBuffersAreCollectedInTimeOnAHugeDeviceToo() {
        MemoryPressure huge = new MemoryPressure(400_000 * MIB, () -> collections++);
        for (int i = 0; i < 400_000; i++) {
            huge.charge(4);
        }
        assertTrue(collections > 0);
    }

    private void forget(long bytes) {
        pressure.charge(bytes);
        forgotten.add(bytes);
    }
}

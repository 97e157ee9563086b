package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.BackendHeap;
import io.github.metaljava.internal.spi.Capabilities;
import io.github.metaljava.internal.spi.Capabilities.Flag;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.standin.Gpu;
import io.github.metaljava.standin.Profile;
import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CapabilitiesTest extends BackendFixture {
    @Test
    void appleSiliconHasEverything() throws BackendFailure {
        standIn.use(Profile.appleSilicon().withMacOs(14));
        Capabilities capabilities = capabilities();
        assertEquals(EnumSet.allOf(Flag.class), capabilities.flags());
        assertEquals(14, capabilities.macOsMajor());
        assertTrue(Set.of(4096, 16384, 65536).contains(capabilities.pageBytes()));
    }

    @ParameterizedTest
    @CsvSource({"14, false", "15, true"})
    void aVirtualGpuHasNoHeapsAndAddressesOnlyFromMacOs15(int macOs, boolean addresses) throws BackendFailure {
        standIn.use(Profile.paravirtual().withMacOs(macOs));
        assertFalse(capabilities().has(Flag.HEAPS));
        assertFalse(capabilities().has(Flag.PLACEMENT_HEAPS));
        assertEquals(addresses, capabilities().has(Flag.DEVICE_ADDRESSES));
    }

    @Test
    void anIntelOrAmdGpuHasPrivateHeapsOnly() throws BackendFailure {
        standIn.use(Profile.intelOrAmd());
        assertTrue(own(device().newHeap(65536, StorageMode.PRIVATE, true)).byteSize() >= 65536);
        assertThrows(BackendFailure.class, () -> device().newHeap(65536, StorageMode.SHARED, false));
    }

    @Test
    void aBufferMayFillItsHeapAndALargerOneFindsNoRoom() throws BackendFailure {
        BackendHeap heap = own(device().newHeap(65536, StorageMode.PRIVATE, false));
        BackendFailure failure =
                assertThrows(BackendFailure.class, () -> heap.newBuffer(heap.byteSize() + 1, BackendHeap.AUTOMATIC));
        assertEquals("The heap of 65536 bytes has no room for a buffer of 65537 bytes.", failure.getMessage());
        own(heap.newBuffer(heap.byteSize(), BackendHeap.AUTOMATIC));
    }

    @Test
    void theVirtualGpuOfAnIntelMacHasNoAddressesOnAnyMacOs() throws BackendFailure {
        standIn.use(Profile.paravirtual().withMacOs(26).withGpus(Gpu.paravirtualOnIntel()));
        assertFalse(capabilities().has(Flag.DEVICE_ADDRESSES));
        assertFalse(capabilities().has(Flag.HEAPS));
    }

    @Test
    void aGpuThatReportsNoWorkingSetHasRoomForItsLargestBuffer() throws BackendFailure {
        standIn.use(Profile.paravirtual().withGpus(Gpu.paravirtual().withWorkingSetBytes(0)));
        assertEquals(Gpu.paravirtual().maxBufferBytes(), device().description().workingSetBytes());
    }

    private Capabilities capabilities() throws BackendFailure {
        return device().description().capabilities();
    }
}

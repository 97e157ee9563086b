package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.BackendDevice;
import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.DeviceDescription;
import io.github.metaljava.internal.spi.GpuFamily;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.standin.Gpu;
import io.github.metaljava.standin.Profile;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class DevicesTest extends BackendFixture {
    private static final Profile TWO_GPUS = Profile.intelOrAmd()
            .withGpus(Gpu.intelOrAmd().withName("Discrete"), Gpu.intelOrAmd().withName("Intégré"));

    @Test
    void aDeviceIsDescribedAsItDescribesItself() throws BackendFailure {
        standIn.use(Profile.appleSilicon()
                .withGpus(Gpu.appleSilicon()
                        .withName("Small")
                        .withFamilies("Apple4", "Apple5", "Mac2")
                        .withMaxBufferBytes(5_000_000_000L)
                        .withWorkingSetBytes(6_000_000_000L)
                        .withMaxThreadsPerGroup(512)
                        .withMaxThreadgroupMemoryBytes(16384)));
        DeviceDescription expected = new DeviceDescription(
                "Small",
                Set.of(GpuFamily.APPLE4, GpuFamily.APPLE5, GpuFamily.MAC2),
                5_000_000_000L,
                new DeviceDescription.GroupSize(512, 512, 512),
                16384,
                6_000_000_000L,
                new MslVersion(3, 2),
                device().description().capabilities(),
                device().description().registryId());
        assertEquals(List.of(expected), backend.devices());
        assertEquals(expected, device().description());
    }

    @Test
    void theDefaultDeviceIsListedOnceAndFirst() throws BackendFailure {
        standIn.use(TWO_GPUS);
        assertEquals(List.of("Discrete", "Intégré"), names());
        assertEquals("Intégré", own(backend.open(1)).description().name());
    }

    @Test
    void withNoDefaultDeviceTheListServes() throws BackendFailure {
        standIn.use(TWO_GPUS.withoutDefaultDevice());
        assertEquals(List.of("Discrete", "Intégré"), names());
    }

    @Test
    void withAnEmptyListTheDefaultDeviceServes() throws BackendFailure {
        standIn.use(TWO_GPUS.withEmptyDeviceList());
        assertEquals(List.of("Discrete"), names());
    }

    @Test
    void aMacWithNoGpuSaysSo() {
        standIn.use(Profile.appleSilicon().withGpus());
        assertTrue(assertThrows(BackendFailure.class, backend::devices)
                .getMessage()
                .contains("no GPU"));
        assertThrows(BackendFailure.class, () -> backend.open(0));
    }

    @Test
    void aDeviceThatHasGoneCannotBeOpened() {
        assertEquals(
                "There is no Metal device 1: this Mac has 1.",
                assertThrows(BackendFailure.class, () -> backend.open(1)).getMessage());
    }

    @Test
    void macOs12IsRefused() {
        standIn.use(Profile.appleSilicon().withMacOs(12));
        assertTrue(assertThrows(BackendFailure.class, backend::devices)
                .getMessage()
                .contains("macOS 13 or later"));
        assertThrows(BackendFailure.class, () -> backend.open(0));
    }

    @Test
    void handlesOnOneDeviceAreIndependent() throws BackendFailure {
        BackendDevice first = backend.open(0);
        device();
        first.release();
        assertArrayEquals(new float[] {1, 2}, read(floats(1, 2)));
    }

    @Test
    void aNewBufferIsZeroAndExactlyAsLongAsAsked() throws BackendFailure {
        assertArrayEquals(
                new byte[7],
                own(device().newBuffer(7, StorageMode.SHARED)).contents().toArray(ValueLayout.JAVA_BYTE));
    }

    private List<String> names() throws BackendFailure {
        return backend.devices().stream().map(DeviceDescription::name).toList();
    }
}

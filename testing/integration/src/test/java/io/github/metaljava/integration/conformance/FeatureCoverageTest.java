package io.github.metaljava.integration.conformance;

import static io.github.metaljava.DeviceFeature.ARGUMENT_BUFFERS;
import static io.github.metaljava.DeviceFeature.BFLOAT;
import static io.github.metaljava.DeviceFeature.CAPTURE;
import static io.github.metaljava.DeviceFeature.FLOAT32_FILTERING;
import static io.github.metaljava.DeviceFeature.GRAPHS;
import static io.github.metaljava.DeviceFeature.HEAPS;
import static io.github.metaljava.DeviceFeature.MATRIX_MULTIPLICATION;
import static io.github.metaljava.DeviceFeature.NATIVE_HANDLES;
import static io.github.metaljava.DeviceFeature.NO_COPY_BUFFERS;
import static io.github.metaljava.DeviceFeature.PLACEMENT_HEAPS;
import static io.github.metaljava.DeviceFeature.RESIDENCY_SETS;
import static io.github.metaljava.DeviceFeature.SHARED_HEAPS;
import static io.github.metaljava.DeviceFeature.SIMDGROUP_MATRICES;
import static io.github.metaljava.DeviceFeature.SIMD_REDUCTIONS;
import static io.github.metaljava.DeviceFeature.SRGB_WRITES;
import static io.github.metaljava.DeviceFeature.UNALIGNED_BLITS;
import static io.github.metaljava.DeviceFeature.UNIFIED_MEMORY;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Metal;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.standin.Profile;
import io.github.metaljava.standin.StandIn;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What each device of the conformance runs lacks, so that a wrong flag cannot quietly skip a feature's tests. */
class FeatureCoverageTest {
    private StandIn standIn;

    @BeforeEach
    void installTheStandIn() {
        StandIn.whyUnavailable().ifPresent(Assumptions::abort);
        standIn = StandIn.install();
        standIn.reset();
    }

    @AfterEach
    void resetTheStandIn() {
        if (standIn != null) {
            standIn.reset();
        }
    }

    private static void assertLacksOnly(String id, DeviceFeature... lacking) {
        try (Device device = Metal.open(id)) {
            Set<DeviceFeature> actual = Stream.of(DeviceFeature.class.getFields())
                    .map(field -> (DeviceFeature) assertDoesNotThrow(() -> field.get(null)))
                    .filter(feature -> !device.info().supports(feature))
                    .collect(Collectors.toSet());
            assertEquals(Set.of(lacking), actual);
            assertTrue(device.info().supportsReadWrite(PixelFormat.R32_FLOAT));
        }
    }

    @Test
    void theCpuDeviceLacksOnlyWhatNeedsMetalItself() {
        assertLacksOnly("cpu", NATIVE_HANDLES, GRAPHS, CAPTURE, RESIDENCY_SETS);
    }

    @Test
    void appleSiliconHasEveryFeature() {
        standIn.use(Profile.appleSilicon());
        assertLacksOnly("apple");
    }

    @Test
    void anIntelMacLacksWhatOnlyApplesGpusAndNewerSystemsHave() {
        standIn.use(Profile.intelOrAmd());
        assertLacksOnly(
                "apple",
                UNIFIED_MEMORY,
                SHARED_HEAPS,
                UNALIGNED_BLITS,
                SRGB_WRITES,
                BFLOAT,
                SIMDGROUP_MATRICES,
                GRAPHS,
                RESIDENCY_SETS);
    }

    @Test
    void aVirtualMachineLacksWhatIsKnownToFailThere() {
        standIn.use(Profile.paravirtual());
        assertLacksOnly(
                "apple",
                SIMD_REDUCTIONS,
                SIMDGROUP_MATRICES,
                BFLOAT,
                NO_COPY_BUFFERS,
                HEAPS,
                SHARED_HEAPS,
                PLACEMENT_HEAPS,
                UNALIGNED_BLITS,
                SRGB_WRITES,
                FLOAT32_FILTERING,
                ARGUMENT_BUFFERS,
                MATRIX_MULTIPLICATION,
                GRAPHS,
                RESIDENCY_SETS);
    }
}

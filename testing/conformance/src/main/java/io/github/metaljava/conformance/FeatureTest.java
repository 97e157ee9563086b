package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.DeviceLimits;
import io.github.metaljava.MatrixView;
import io.github.metaljava.Metal;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.SamplerDescriptor;
import io.github.metaljava.Storage;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.UnsafeInterop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;

/** What a device says of itself, and that a call which needs a feature works exactly where the device says so. */
@ExtendWith(FreshDevice.class)
final class FeatureTest {
    private static void assertWorksOnlyWith(DeviceFeature feature, Device device, String rule, Executable call) {
        if (device.info().supports(feature)) {
            assertDoesNotThrow(call);
        } else {
            assertRefused(rule, call, feature.toString(), device.info().name());
        }
    }

    @Test
    void familiesHaveMetalsNamesAndIncludeThoseBelow(Device device) {
        List<String> families = device.info().families();
        assertFalse(families.isEmpty());
        families.forEach(family -> assertTrue(family.matches("(Apple|Mac|Common|Metal)\\d+"), family));
        assertTrue(!families.contains("Apple7") || families.contains("Apple4"), families::toString);
    }

    @Test
    void theWorkingSetPagesAndTexturesAreAtLeastThoseOfEveryMac(Device device) {
        DeviceLimits limits = device.limits();
        // A virtual GPU on an Intel Mac has only 64 MB of its own.
        assertTrue(limits.workingSetBytes() > 0);
        assertTrue(limits.maxTextureSide() >= 16_384);
        assertTrue(limits.pageBytes() >= 4096 && Integer.bitCount(limits.pageBytes()) == 1);
    }

    @Test
    void heapsNeedTheirFeature(Device device) {
        String rule = "heap-descriptor-unsupported";
        assertWorksOnlyWith(DeviceFeature.HEAPS, device, rule, () -> device.newHeap(1 << 16, Storage.PRIVATE));
        assertWorksOnlyWith(
                DeviceFeature.PLACEMENT_HEAPS, device, rule, () -> device.newPlacementHeap(1 << 16, Storage.PRIVATE));
    }

    @Test
    void texturesAndSamplersNeedTheirFeature(Device device) {
        String rule = "feature-unsupported";
        assertWorksOnlyWith(
                DeviceFeature.TEXTURES,
                device,
                rule,
                () -> device.newTexture(TextureDescriptor.of1D(PixelFormat.R8_UINT, 4)));
        assertWorksOnlyWith(DeviceFeature.TEXTURES, device, rule, () -> device.newSampler(SamplerDescriptor.nearest()));
    }

    @Test
    void aMultiplicationNeedsItsFeature(Device device) {
        MatrixView one = MatrixView.of(device.floatsOf(1), 1, 1);
        MatrixView result = MatrixView.of(device.newFloats(1), 1, 1);
        assertWorksOnlyWith(
                DeviceFeature.MATRIX_MULTIPLICATION,
                device,
                "feature-unsupported",
                () -> Encoders.runCommands(device, commands -> commands.multiply(one, one, result)));
    }

    @Test
    @Needs(Capability.TEXTURES)
    void anSrgbTextureThatIsOnlyWrittenNeedsItsFeature(Device device) {
        TextureDescriptor written =
                TextureDescriptor.of2D(PixelFormat.RGBA8_SRGB, 4, 4).writeOnly();
        assertWorksOnlyWith(DeviceFeature.SRGB_WRITES, device, "feature-unsupported", () -> device.newTexture(written));
    }

    @Test
    void aNativeHandleNeedsItsFeature(Device device) {
        assertWorksOnlyWith(
                DeviceFeature.NATIVE_HANDLES, device, "feature-unsupported", () -> UnsafeInterop.nativeHandle(device));
    }

    @Test
    @Needs(Capability.TEXTURES)
    void twoHandlesDoNotShareTexturesSamplersEventsOrFences(Device device) {
        try (Device other = Metal.open(device.info().id())) {
            Texture texture = other.newTexture(TextureDescriptor.of1D(PixelFormat.R8_UINT, 4));
            Encoders.runCommands(device, commands -> {
                assertRefused("wrong-device", () -> commands.signalEvent(other.newEvent(), 1));
                try (ComputeEncoder encoder = commands.newComputeEncoder()) {
                    assertRefused("wrong-device", () -> encoder.setTexture(0, texture));
                    assertRefused(
                            "wrong-device", () -> encoder.setSampler(0, other.newSampler(SamplerDescriptor.nearest())));
                    assertRefused("wrong-device", () -> encoder.updateFence(other.newFence()));
                }
            });
        }
    }
}

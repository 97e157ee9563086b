package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.BASICS;
import static io.github.metaljava.conformance.Refusals.assertMentions;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFaultException;
import io.github.metaljava.DeviceObject;
import io.github.metaljava.Grid;
import io.github.metaljava.Library;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.SamplerDescriptor;
import io.github.metaljava.TextureDescriptor;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The names that users give to objects, and the messages that show them. */
@ExtendWith(FreshDevice.class)
final class LabelTest {
    @ParameterizedTest
    @ValueSource(strings = {"weights", "", "größe 層 \uD83D\uDE00", "with\0zero", "lone \uD83D surrogate", "%s %@"})
    @Needs(Capability.TEXTURES)
    void everyKindOfObjectKeepsAnyLabel(String label, Device device) {
        Library library = BASICS.compile(device);
        List<DeviceObject> objects = List.of(
                library,
                library.pipeline("append_digit"),
                device.newQueue(),
                device.newTexture(TextureDescriptor.of2D(PixelFormat.R8_UNORM, 2, 2)),
                device.newSampler(SamplerDescriptor.linear()),
                device.newFence(),
                device.newEvent());
        for (DeviceObject object : objects) {
            assertEquals(Optional.empty(), object.label());
            object.setLabel(label);
            assertEquals(Optional.of(label), object.label());
            assertTrue(object.toString().contains('"' + label + '"'), object::toString);
        }
    }

    @Test
    void aViewHasItsParentsLabelUntilItGetsItsOwn(Device device) {
        DeviceBuffer.OfInt whole = device.newInts(8);
        DeviceBuffer.OfInt part = whole.slice(2, 2);
        whole.setLabel("all");
        assertEquals(Optional.of("all"), part.label());
        part.setLabel("some");
        assertEquals(List.of(Optional.of("all"), Optional.of("some")), List.of(whole.label(), part.label()));
    }

    @Test
    void aRefusalShowsTheLabel(Device device) {
        DeviceBuffer.OfInt data = device.newInts(2);
        data.setLabel("biases");
        Encoders.runBlits(
                device,
                blits -> assertRefused("copy-out-of-range", () -> blits.copy(device.newInts(3), data), "\"biases\""));
        data.close();
        assertRefused("use-after-close", data::toArray, "\"biases\"");
        assertRefused("use-after-close", () -> data.setLabel("late"));
    }

    @Test
    void labelledWorkRunsLikeAnyOther(Device device) {
        DeviceBuffer.OfInt data = device.intsOf(1);
        DeviceBuffer.OfInt copy = device.newInts(1);
        Encoders.runCommands(device, commands -> {
            commands.setLabel("step 1");
            try (ComputeEncoder encoder = commands.newComputeEncoder()) {
                encoder.setLabel("forward");
                Digits.on(device).append(encoder, data, 2);
            }
            Encoders.blit(commands, blits -> {
                blits.copy(data, copy);
                blits.setLabel("read back");
            });
        });
        assertEquals(12, copy.get(0));
    }

    @Test
    @Needs(Capability.OVERRUN_DETECTION)
    void aFaultShowsTheLabelOfItsWork(Device device) {
        try (Batch batch = device.newBatch()) {
            batch.setLabel("epoch 3");
            batch.dispatch(Digits.on(device).pipeline(), Grid.threads(2), device.newInts(1), 1);
            assertMentions(assertThrows(DeviceFaultException.class, batch.commit()::await), "\"epoch 3\"");
        }
    }
}

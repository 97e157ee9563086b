package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Kernels.BASICS;
import static io.github.metaljava.conformance.Kernels.TEXTURES;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.TextureDescriptor;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Encoders whose dispatches may overlap. */
@ExtendWith(FreshDevice.class)
final class ConcurrentEncoderTest {
    private static void runConcurrently(Device device, Consumer<ComputeEncoder> steps) {
        Encoders.runCommands(device, commands -> {
            try (ComputeEncoder encoder = commands.newConcurrentComputeEncoder()) {
                steps.accept(encoder);
            }
        });
    }

    @Test
    void dispatchesOnSeparateSlicesAllComeBeforeTheBarrier(Device device) {
        Digits digits = Digits.on(device);
        DeviceBuffer.OfInt data = device.newInts(8 * 100);
        runConcurrently(device, encoder -> {
            encoder.barrier();
            for (int part = 0; part < 8; part++) {
                digits.append(encoder, data.slice(100L * part, 100), part);
            }
            encoder.barrier();
            digits.append(encoder, data, 9);
        });
        assertArrayEquals(IntStream.range(0, 800).map(i -> i / 100 * 10 + 9).toArray(), data.toArray());
    }

    @Test
    void writesThatOverlapKeepTheirOrderWithoutABarrier(Device device) {
        Digits digits = Digits.on(device);
        DeviceBuffer.OfInt data = device.newInts(4);
        runConcurrently(device, encoder -> {
            digits.append(encoder, data.slice(0, 2), 1);
            digits.append(encoder, data.slice(1, 2), 2);
            digits.append(encoder, data.slice(2, 2), 3);
            digits.append(encoder, data, 4);
        });
        assertArrayEquals(new int[] {14, 124, 234, 34}, data.toArray());
    }

    @Test
    void aReadComesAfterTheWriteBeforeItAndBeforeTheWriteAfterIt(Device device) {
        Digits digits = Digits.on(device);
        DeviceBuffer.OfInt data = device.intsOf(1);
        DeviceBuffer.OfInt snapshot = device.newInts(1);
        runConcurrently(device, encoder -> {
            digits.append(encoder, data, 2);
            encoder.setPipeline(BASICS.pipeline(device, "copy_ints"));
            encoder.setBuffer(1, snapshot);
            encoder.dispatch(Grid.threads(1));
            digits.append(encoder, data, 3);
        });
        assertEquals(List.of(12, 123), List.of(snapshot.get(0), data.get(0)));
    }

    @Test
    @Needs(Capability.TEXTURES)
    void aTextureIsReadAfterItIsWritten(Device device) {
        DeviceBuffer.OfInt result = device.newInts(4);
        runConcurrently(device, encoder -> {
            encoder.setTexture(0, device.newTexture(TextureDescriptor.of2D(PixelFormat.RGBA32_UINT, 1, 1)));
            encoder.setPipeline(TEXTURES.pipeline(device, "write_uint"));
            encoder.setBuffer(0, device.intsOf(5, 6, 7, 8));
            encoder.dispatch(Grid.threads(1));
            encoder.setPipeline(TEXTURES.pipeline(device, "read_uint"));
            encoder.setBuffer(0, result);
            encoder.dispatch(Grid.threads(1));
        });
        assertArrayEquals(new int[] {5, 6, 7, 8}, result.toArray());
    }

    @Test
    void aSerialEncoderAcceptsABarrier(Device device) {
        Digits digits = Digits.on(device);
        DeviceBuffer.OfInt data = device.newInts(1);
        Encoders.run(device, encoder -> {
            digits.append(encoder, data, 1);
            encoder.barrier();
            digits.append(encoder, data, 2);
        });
        assertEquals(12, data.get(0));
    }
}

package io.github.metaljava.samples.nn;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Batch;
import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer.OfFloat;
import io.github.metaljava.KernelChecks;
import io.github.metaljava.Metal;
import io.github.metaljava.ValidationException;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.function.Executable;

/** The default device with all its checks on, and seeded random numbers to give it. */
abstract class KernelFixture {
    /** The forms of a kernel. */
    enum Form {
        /** What the device supports. */
        BEST,
        /** What a GPU without SIMD reductions and matrices gets. */
        PLAIN
    }

    final Device device = Metal.defaultDevice();
    final Random random = new Random(7);

    @AfterEach
    void closeTheDevice() {
        device.close();
    }

    KernelCompiler compiler(Form form) {
        CompileOptions options = CompileOptions.defaults().withChecks(KernelChecks.THOROUGH);
        return form == Form.BEST
                ? new KernelCompiler(device, options)
                : new KernelCompiler(device, options, _ -> false);
    }

    void run(Consumer<Batch> work) {
        try (Batch batch = device.newBatch()) {
            work.accept(batch);
            batch.commit().await();
        }
    }

    float[] randomFloats(int count, float from, float to) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = random.nextFloat(from, to);
        }
        return values;
    }

    /** Returns a slice that has no more alignment than its elements, and no spare element. */
    OfFloat buffer(float... values) {
        OfFloat slice = device.newFloats(values.length + 1).slice(1, values.length);
        slice.copyFrom(values);
        return slice;
    }

    /** Returns an output in which an element shows if it is not written, or is read first. */
    OfFloat poisoned(int count) {
        return buffer(nans(count));
    }

    static float[] nans(int count) {
        float[] values = new float[count];
        Arrays.fill(values, Float.NaN);
        return values;
    }

    static void assertClose(double[] expected, float[] actual, double absolute, double relative, Object subject) {
        assertClose(expected, actual, i -> absolute + relative * Math.abs(expected[i]), subject);
    }

    static void assertClose(double[] expected, float[] actual, IntToDoubleFunction tolerance, Object subject) {
        assertEquals(expected.length, actual.length);
        for (int i = 0; i < expected.length; i++) {
            int index = i;
            assertEquals(
                    expected[i], actual[i], tolerance.applyAsDouble(i), () -> "element " + index + " of " + subject);
        }
    }

    static void assertRefused(String complaint, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(complaint), message);
    }

    void assertTooShort(String parameter, Consumer<Batch> work) {
        String message =
                assertThrows(ValidationException.class, () -> run(work)).getMessage();
        assertTrue(message.contains("'" + parameter + "'"), message);
    }
}

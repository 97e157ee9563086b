package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.CommandBuffer;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFaultException;
import io.github.metaljava.Library;
import io.github.metaljava.Metal;
import io.github.metaljava.MetalException;
import io.github.metaljava.PixelFormat;
import io.github.metaljava.Texture;
import io.github.metaljava.TextureDescriptor;
import io.github.metaljava.ThreadgroupMemory;
import io.github.metaljava.standin.Fault;
import io.github.metaljava.standin.Profile;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShaderValidationTest extends DeviceFixture {
    private static final String SOURCE = PREAMBLE + """
            kernel void scatter(device int* data) { data[data[0]] = 7; }
            kernel void gather(device int* data) { data[1] = data[data[0]]; }
            kernel void harmless(device int* data) { data[1] = 1; }
            kernel void first_texel(device float* out, texture1d<float> image) { out[0] = image.read(0u).x; }
            template <int N> void reverse(threadgroup int* tile, device int* data, uint i) {
                tile[data[i]] = i;
                threadgroup_barrier(mem_flags::mem_threadgroup);
                data[i] = tile[N - 1 - i];
            }
            kernel void large(device int* data, uint i [[thread_position_in_grid]]) {
                threadgroup int tile[6000];
                reverse<6000>(tile, data, i);
            }
            kernel void medium(device int* data, threadgroup int* more, uint i [[thread_position_in_grid]]) {
                threadgroup int tile[3000];
                more[i] = i;
                reverse<3000>(tile, data, more[data[0]]);
            }
            """;

    private final String usualChecks = System.getProperty("metal.checks");

    @AfterEach
    void restoreTheChecks() {
        if (usualChecks == null) {
            System.clearProperty("metal.checks");
        } else {
            System.setProperty("metal.checks", usualChecks);
        }
    }

    private static Device openThorough() {
        System.setProperty("metal.checks", "thorough");
        return Metal.open("apple");
    }

    private static void assertCatchesAnOverrunAndGoesOn(Device device) {
        ComputePipeline scatter = device.compile(SOURCE).pipeline("scatter");
        DeviceBuffer.OfInt data = device.intsOf(2, 0);

        DeviceFaultException fault = assertThrows(DeviceFaultException.class, () -> scatter.run(ONE, data));

        assertEquals(Optional.of("scatter"), fault.kernel());
        assertMentions(fault.getMessage(), "shader validation", "'scatter'", "Invalid device access, executing");
        data.copyFrom(new int[] {1, 0});
        scatter.run(ONE, data);
        assertArrayEquals(new int[] {1, 7}, data.toArray());
    }

    @ParameterizedTest
    @ValueSource(ints = {13, 15, 26})
    void theThoroughChecksTurnAnOverrunIntoAnExceptionAndTheNextSubmissionSucceeds(int macOs) {
        standIn.use(Profile.appleSilicon().withMacOs(macOs));
        try (Device device = openThorough()) {
            assertCatchesAnOverrunAndGoesOn(device);
        }
        assertEquals(List.of(), warnings);
    }

    @Test
    void soDoesTheUsersEnvironmentEvenIfItAsksForAnAbort() {
        standIn.setVariable("MTL_SHADER_VALIDATION", "1");
        standIn.setVariable("MTL_SHADER_VALIDATION_ABORT_ON_FAULT", "1");
        try (Device device = Metal.open("apple")) {
            assertCatchesAnOverrunAndGoesOn(device);
        }
    }

    @Test
    void byDefaultNothingIsInstrumented() {
        try (Device device = Metal.open("apple")) {
            ComputePipeline scatter = device.compile(SOURCE).pipeline("scatter");
            scatter.run(ONE, device.intsOf(2, 0));
            assertEquals(1024, scatter.maxThreadsPerGroup());
        }
        assertEquals(1, standIn.takeKernelFaults().size());
        assertEquals(List.of(), warnings);
    }

    @Test
    void theFirstOfSeveralReportsNamesTheKernelAndTheOthersAreCounted() {
        try (Device device = openThorough()) {
            Library library = device.compile(SOURCE);
            CommandBuffer commands = device.newQueue().newCommandBuffer();
            DeviceBuffer data = device.intsOf(9, 0);
            encode(commands, "early", data, library.pipeline("harmless"));
            encode(
                    commands,
                    "late",
                    data,
                    library.pipeline("harmless"),
                    library.pipeline("gather"),
                    library.pipeline("scatter"));

            DeviceFaultException fault = assertThrows(DeviceFaultException.class, commands.commit()::await);

            assertEquals(Optional.of("gather"), fault.kernel());
            assertMentions(fault.getMessage(), "kernel 'gather'", "the first of 2");
        }
    }

    @Test
    void aReportWithNoFunctionIsTracedThroughItsEncoder() {
        try (Device device = openThorough()) {
            Library library = device.compile(SOURCE);
            CommandBuffer commands = device.newQueue().newCommandBuffer();
            DeviceBuffer data = device.intsOf(9, 0);
            encode(commands, null, data, library.pipeline("harmless"));
            encode(commands, null, data, library.pipeline("gather"));
            standIn.inject(Fault.FUNCTION_LOG_WITHOUT_FUNCTION);

            assertEquals(
                    Optional.of("gather"),
                    assertThrows(DeviceFaultException.class, commands.commit()::await)
                            .kernel());
        }
    }

    @Test
    void aReportOnApplesOwnKernelsFailsNothing() {
        try (Device device = openThorough()) {
            CommandBuffer commands = device.newQueue().newCommandBuffer();
            DeviceBuffer.OfInt data = device.newInts(2);
            encode(commands, null, data, device.compile(SOURCE).pipeline("harmless"));
            multiply(device, commands);
            standIn.inject(Fault.FUNCTION_LOG_OF_MPS);
            commands.commit().await();

            assertEquals(1, data.get(1));
        }
    }

    @Test
    void aVirtualGpuMayStillReadTextures() {
        standIn.use(Profile.paravirtual());
        try (Device device = openThorough()) {
            Texture image = device.newTexture(TextureDescriptor.of1D(PixelFormat.R32_FLOAT, 1));
            image.copyFrom(MemorySegment.ofArray(new float[] {3}));
            DeviceBuffer.OfFloat out = device.newFloats(1);
            device.compile(SOURCE).pipeline("first_texel").run(ONE, out, image);

            assertEquals(3, out.get(0));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 15})
    void oneWarningSaysThatItWasTooLate(int macOs) {
        standIn.use(Profile.appleSilicon().withMacOs(macOs));
        Metal.open("apple").close();
        try (Device device = openThorough()) {
            Library library = device.compile(SOURCE);
            library.pipeline("scatter");
            library.pipeline("gather");
        }
        assertOneWarning("shader validation is off", "MTL_SHADER_VALIDATION=1");
    }

    @Test
    void aProcessThatCapturesGoesWithoutAndIsToldSo() {
        standIn.setVariable("MTL_CAPTURE_ENABLED", "1");
        try (Device device = openThorough()) {
            assertEquals(1024, device.compile(SOURCE).pipeline("scatter").maxThreadsPerGroup());
        }
        assertOneWarning("shader validation is off", "MTL_CAPTURE_ENABLED");
    }

    private static List<Consumer<Device>> callsNearALimit() {
        return List.of(
                device -> device.compile(SOURCE).pipeline("large"),
                device -> device.compile(SOURCE).pipeline("harmless").run(ONE.groupSize(1024), device.newInts(2)),
                device -> device.compile(SOURCE)
                        .pipeline("medium")
                        .run(ONE.groupSize(1), device.newInts(1), ThreadgroupMemory.bytes(16_000)));
    }

    @ParameterizedTest
    @MethodSource("callsNearALimit")
    void aLimitThatOnlyTheInstrumentedKernelBreaksIsExplained(Consumer<Device> call) {
        try (Device device = Metal.open("apple")) {
            call.accept(device);
        }
        standIn.use(Profile.appleSilicon());
        try (Device device = openThorough()) {
            assertMentions(
                    assertThrows(MetalException.class, () -> call.accept(device))
                            .getMessage(),
                    "shader validation",
                    "-Dmetal.checks=thorough");
        }
    }
}

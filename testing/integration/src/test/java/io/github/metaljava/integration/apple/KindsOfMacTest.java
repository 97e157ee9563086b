package io.github.metaljava.integration.apple;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.CommandBuffer;
import io.github.metaljava.CompileException;
import io.github.metaljava.CompileOptions;
import io.github.metaljava.ComputeEncoder;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Grid;
import io.github.metaljava.Library;
import io.github.metaljava.Metal;
import io.github.metaljava.Storage;
import io.github.metaljava.ValidationException;
import io.github.metaljava.standin.Fault;
import io.github.metaljava.standin.Gpu;
import io.github.metaljava.standin.Metallib;
import io.github.metaljava.standin.Profile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where a GPU or a version of macOS differs from the others, as the public API shows it. */
class KindsOfMacTest extends DeviceFixture {
    private static final String SOURCE = """
            kernel void add(device int* data, constant int& addend) { data[0] += addend; }
            kernel void negate(device int* data) { data[0] = -data[0]; }
            """;

    private static final Profile VIRTUAL_INTEL = Profile.paravirtual().withGpus(Gpu.paravirtualOnIntel());

    @Test
    void theVirtualGpuOfAnIntelMacAlignsConstantsAsTheRealOnesDo() {
        standIn.use(VIRTUAL_INTEL);
        try (Device device = Metal.open("apple")) {
            assertEquals(List.of("Mac1"), device.info().families());
            ComputePipeline add = device.compile(SOURCE).pipeline("add");
            DeviceBuffer.OfInt values = device.intsOf(0, 1, 2, 3, 4, 5, 6, 7, 8);
            DeviceBuffer.OfInt sum = device.newInts(1);

            assertThrows(ValidationException.class, () -> add.run(ONE, sum, values.slice(4, 1)));
            add.run(ONE, sum, values.slice(8, 1));
            assertEquals(8, sum.get(0));
        }
    }

    @Test
    void aGpuWithoutBarriersGetsNoneAndKeepsTheOrder() {
        standIn.use(VIRTUAL_INTEL);
        try (Device device = Metal.open("apple")) {
            DeviceBuffer.OfInt data = device.intsOf(5);
            CommandBuffer commands = device.newQueue().newCommandBuffer();
            try (ComputeEncoder encoder = commands.newConcurrentComputeEncoder()) {
                encoder.setPipeline(device.compile(SOURCE).pipeline("negate"));
                encoder.setBuffer(0, data);
                encoder.dispatch(ONE);
                encoder.barrier();
                encoder.dispatch(ONE);
            }
            commands.commit().await();

            assertEquals(5, data.get(0));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "15, true, 0, false",
        "26, true, 0, true",
        "26, false, 0, false",
        "26, true, 1, false",
        "27, true, 1, true"
    })
    void msl4NeedsItsSystemAndItsFamily(int macOs, boolean appleSilicon, int minor, boolean compiles) {
        standIn.use((appleSilicon ? Profile.appleSilicon() : Profile.intelOrAmd()).withMacOs(macOs));
        CompileOptions options = CompileOptions.defaults().withLanguageVersion(4, minor);
        try (Device device = Metal.open("apple")) {
            if (compiles) {
                assertEquals(
                        List.of("add", "negate"),
                        device.compile(SOURCE, options).kernelNames());
            } else {
                ValidationException e = assertThrows(ValidationException.class, () -> device.compile(SOURCE, options));
                assertEquals("language-version-too-new", e.rule().id());
            }
        }
    }

    @Test
    void onMacOs26ThePipelineTellsTheGroupSizeThatItRequires() {
        standIn.use(Profile.appleSilicon().withMacOs(26));
        String source = """
                [[required_threads_per_threadgroup(8, 4, 2)]]
                kernel void count(device int* out, uint i [[thread_index_in_threadgroup]]) { out[i] = 1; }
                """;
        try (Device device = Metal.open("apple")) {
            ComputePipeline count = device.compile(
                            source, CompileOptions.defaults().withLanguageVersion(4, 0))
                    .pipeline("count");
            DeviceBuffer.OfInt out = device.newInts(100);
            count.run(Grid.groups(1), out);

            assertEquals(64, Arrays.stream(out.toArray()).sum());
            assertThrows(
                    ValidationException.class, () -> count.run(Grid.groups(1).groupSize(64), out));
        }
    }

    @Test
    void aLibraryThatMixesVersionsLoadsAndOnlyItsNewerKernelsFail() {
        standIn.use(Profile.appleSilicon().withMacOs(26));
        byte[] file = Metallib.of(SOURCE, "add", "negate").withLanguage(4, 0).toBytes();
        // The minor version of the first function, which no checksum covers.
        file[new String(file, StandardCharsets.ISO_8859_1).indexOf("VERS") + 12] = 1;
        try (Device device = Metal.open("apple")) {
            Library library = device.load(file);
            DeviceBuffer.OfInt data = device.intsOf(5);
            library.pipeline("negate").run(ONE, data);

            assertEquals(-5, data.get(0));
            assertMentions(
                    assertThrows(CompileException.class, () -> library.pipeline("add"))
                            .getMessage(),
                    "'add'",
                    "language version");
        }
    }

    @Test
    void metalsOwnTraceBufferIsNoParameter() {
        try (Device device = Metal.open("apple")) {
            standIn.inject(Fault.TRACE_BUFFER_BINDING);
            DeviceBuffer.OfInt data = device.intsOf(5);
            device.compile(SOURCE).pipeline("negate").run(ONE, data);

            assertEquals(-5, data.get(0));
        }
    }

    @Test
    void addressesNeedTheMetal3FamilyToo() {
        standIn.use(Profile.intelOrAmd().withGpus(Gpu.intelOrAmd().withFamilies("Mac1", "Mac2")));
        try (Device device = Metal.open("apple")) {
            assertFalse(device.info().supports(DeviceFeature.ARGUMENT_BUFFERS));
        }
    }

    @Test
    void aNewPrivateBufferIsZero() {
        try (Device device = Metal.open("apple")) {
            assertArrayEquals(
                    new byte[7], device.allocator(Storage.PRIVATE).newBytes(7).toArray());
        }
    }

    @Test
    void aMappedFileIsReadAhead(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("weights"), new byte[5 << 16]);
        long before = standIn.readAheadBytes();
        try (Device device = Metal.open("apple")) {
            device.mapFile(file, 1 << 16, 2 << 16);
        }
        assertEquals(2 << 16, standIn.readAheadBytes() - before);
    }
}

package io.github.metaljava.portable.aot;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.github.metaljava.internal.msl.Binding;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.msl.ReflectedType;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import io.github.metaljava.portable.matrix.Multiplier;
import io.github.metaljava.portable.ptx.Signature;
import io.github.metaljava.portable.ptx.Signature.Passing;
import io.github.metaljava.portable.ptx.Signature.Slot;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The committed files of version 1 were written once, and are never written again. */
class FormatTest {
    private static final Path PRECOMPILED = Path.of("src/test/aot-v1");

    private static String name(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(PRECOMPILED.resolve(LibrarySource.FOLDER))) {
            return LibrarySource.FOLDER
                    + files.map(file -> file.getFileName().toString())
                            .filter(file -> file.endsWith(suffix))
                            .findFirst()
                            .orElseThrow();
        }
    }

    private static byte[] resealed(byte[] file) {
        CRC32 checksum = new CRC32();
        checksum.update(file, 0, file.length - 4);
        return ByteBuffer.wrap(file)
                .putInt(file.length - 4, (int) checksum.getValue())
                .array();
    }

    @Test
    void aRequiredGroupSizeIsKept() throws IOException {
        Signature signature = new Signature(
                List.of(), List.of(), Signature.Shape.WHOLE_GROUPS, 64, 0, Optional.of(new GroupSize(8, 4, 2)));
        KernelFile file = new KernelFile(signature, "fast", "general");

        assertEquals(file, KernelFile.read("k", file.write("k")));
    }

    @Test
    void versionOneIsReadAndWrittenAsItWas() throws IOException {
        byte[] library = Files.readAllBytes(PRECOMPILED.resolve(name(".library")));
        byte[] kernel = Files.readAllBytes(PRECOMPILED.resolve(name(".kernel")));
        LibraryFile kernels = LibraryFile.read(name(".library"), library);
        KernelFile scale = KernelFile.read(name(".kernel"), kernel);

        assertEquals(
                Map.of(
                        "left_out",
                        List.of(),
                        "scale",
                        List.of(new FunctionConstant("FACTOR", 3, new ReflectedType.Numeric(Scalar.INT, 1, 1), true))),
                kernels.kernels());
        assertEquals(
                List.of("rows", "target"),
                scale.signature().bindings().stream().map(Binding::name).toList());
        assertEquals(
                List.of(new Slot(Passing.READ_ADDRESS, 0, 0), new Slot(Passing.VALUE, 1, 16)),
                scale.signature().slots());
        assertArrayEquals(library, kernels.write(name(".library")));
        assertArrayEquals(kernel, scale.write(name(".kernel")));
    }

    @Test
    void everyCutOrChangedByteIsRefusedAndNoneBehindAGoodChecksumBreaksTheReader() throws IOException {
        String name = name(".kernel");
        byte[] file = Files.readAllBytes(PRECOMPILED.resolve(name));
        for (int i = 0; i < file.length; i++) {
            byte[] cut = Arrays.copyOf(file, i);
            byte[] changed = file.clone();
            changed[i] ^= (byte) (i % 2 == 0 ? 0x7f : 0xff);
            assertThrows(IOException.class, () -> KernelFile.read(name, cut));
            assertThrows(IOException.class, () -> KernelFile.read(name, changed));
            if (i >= 4) {
                assertThrows(IOException.class, () -> KernelFile.read(name, resealed(cut)));
            }
            try {
                assertEquals(
                        2,
                        KernelFile.read(name, resealed(changed))
                                .signature()
                                .slots()
                                .size());
            } catch (IOException e) {
                assertTrue(e.getMessage().startsWith("it"), e.getMessage());
            }
        }
    }

    @Test
    void aLaterVersionIsNamedWithItsFile(@TempDir Path folder) throws Exception {
        String name = name(".library");
        byte[] file = Files.readAllBytes(PRECOMPILED.resolve(name));
        file[11] = 2;
        Files.createDirectories(folder.resolve(LibrarySource.FOLDER));
        Files.write(folder.resolve(name), file);
        LibrarySource source = new LibrarySource(
                name.substring(LibrarySource.FOLDER.length(), name.lastIndexOf('.')), _ -> fail("compiled"));

        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {folder.toUri().toURL()}, null)) {
            String message = assertThrows(
                            CompileFailure.class,
                            () -> new AotLoader(List.of(loader), () -> fail("compiled")).find(source))
                    .getMessage();
            assertTrue(message.contains(name) && message.contains("format version 2"), message);
        }
    }

    @Test
    void aKeyIgnoresWhereTheSourceLiesAndNothingElse() {
        MslVersion version = new MslVersion(3, 2);
        List<String> keys = Stream.of(
                        new CompileRequest("#line 1 \"src/a.metal\"\nint a;\n", version, FloatMath.SAFE),
                        new CompileRequest("#line 1 \"app.jar!/a.metal\"\nint a;\n", version, FloatMath.SAFE),
                        new CompileRequest("#line 1 \"src/a.metal\"\nint b;\n", version, FloatMath.SAFE),
                        new CompileRequest("#line 1 \"src/a.metal\"\nint a;\n", version, FloatMath.FAST),
                        new CompileRequest("#line 1 \"src/a.metal\"\nint a;\n", new MslVersion(3, 1), FloatMath.SAFE))
                .map(request -> LibrarySource.of(request).key())
                .toList();

        assertEquals(keys.get(0), keys.get(1));
        assertEquals(4, Set.copyOf(keys).size());
    }

    /** Applications without clang have shipped these kernels, and could no longer multiply if the keys changed. */
    @Test
    void theKeysOfTheMultiplicationKernelsStay() throws IOException {
        assertEquals(
                List.of("20e38f91", "240fabeb", "2e074a5f", "6f1554a2"),
                Multiplier.requestsForGpu().stream()
                        .map(request -> LibrarySource.of(request).key().substring(0, 8))
                        .sorted()
                        .toList());
    }
}

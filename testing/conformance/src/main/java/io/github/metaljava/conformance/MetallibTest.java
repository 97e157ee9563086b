package io.github.metaljava.conformance;

import static io.github.metaljava.conformance.Refusals.assertMentions;
import static io.github.metaljava.conformance.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.CompileException;
import io.github.metaljava.Device;
import io.github.metaljava.DeviceFeature;
import io.github.metaljava.Library;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Files that no device may run. One that runs on Metal needs Apple's compiler, so it is not part of this suite. */
@ExtendWith(FreshDevice.class)
final class MetallibTest {
    private static final int MACOS = 0x8001;
    private static final int IOS = 0x0001;
    private static final byte KERNEL = 2;

    /** Returns a sound container with one kernel of MSL 3.0, whose code is made up and so must never reach Metal. */
    private static byte[] container(int target, int osVersion) {
        byte[] code = Bytes.random(40);
        ByteBuffer tags = ByteBuffer.allocate(128).order(ByteOrder.LITTLE_ENDIAN);
        tag(tags, "NAME", 2).put(new byte[] {'k', 0});
        tag(tags, "HASH", 32)
                .put(assertDoesNotThrow(() -> MessageDigest.getInstance("SHA-256"))
                        .digest(code));
        tag(tags, "TYPE", 1).put(KERNEL);
        tag(tags, "VERS", 8).put(new byte[] {2, 0, 5, 0, 3, 0, 0, 0});
        tag(tags, "MDSZ", 8).putLong(code.length);
        tag(tags, "OFFT", 24).put(new byte[24]);
        tags.put(ascii("ENDT")).flip();
        int entry = Integer.BYTES + tags.limit();
        // The public and the private metadata are each one group of 8 bytes, with no tags.
        int metadata = 88 + Integer.BYTES + entry;
        int codeStart = metadata + 16;
        ByteBuffer file = ByteBuffer.allocate(codeStart + code.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put(ascii("MTLB")).putShort((short) target).putShort((short) 2).putShort((short) 7);
        file.put((byte) 0).put((byte) (target == MACOS ? 0x81 : 0x82)).putInt(osVersion);
        LongStream.of(file.capacity(), 88, entry, metadata, 8, metadata + 8, 8, codeStart, code.length)
                .forEach(file::putLong);
        file.putInt(1).putInt(entry).put(tags);
        file.putInt(8).put(ascii("ENDT")).putInt(8).put(ascii("ENDT"));
        return file.put(code).array();
    }

    private static ByteBuffer tag(ByteBuffer tags, String name, int length) {
        return tags.put(ascii(name)).putShort((short) length);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    @Test
    void aTruncatedFileIsRefusedAsBytesAsAFileAndAsAResource(Device device, @TempDir Path folder) throws IOException {
        byte[] whole = container(MACOS, 13);
        for (int length : new int[] {0, 3, 87, 88, whole.length - 1}) {
            byte[] part = Arrays.copyOf(whole, length);
            Path file = Files.write(folder.resolve("cut.metallib"), part);
            assertRefused("metallib-invalid", () -> device.load(part), "truncated");
            assertRefused("metallib-invalid", () -> device.load(file), "truncated", "cut.metallib");
            assertRefused(
                    "metallib-invalid", () -> device.loadResource(file.toUri().toURL()), "truncated", "cut.metallib");
        }
    }

    @Test
    void damagedCodeIsRefused(Device device) {
        byte[] damaged = container(MACOS, 13);
        damaged[damaged.length - 5] ^= 1;
        assertRefused("metallib-invalid", () -> device.load(damaged), "'k'", "checksum");
    }

    @Test
    void sourceIsSentToTheCompiler(Device device) {
        assertRefused("metallib-invalid", () -> device.loadResource(Kernels.resource("basics.metal")), "compile");
    }

    @Test
    void aFileForAnotherPlatformIsRefused(Device device) {
        assertRefused("metallib-wrong-platform", () -> device.load(container(IOS, 16)), "macosx");
    }

    @Test
    void aFileForAFutureMacOsIsTooNewOnlyForMetal(Device device) {
        byte[] future = container(MACOS, 99);
        if (device.info().id().startsWith("apple")) {
            assertRefused("language-version-too-new", () -> device.load(future), "macOS 99");
        } else if (device.info().supports(DeviceFeature.PRECOMPILED_LIBRARIES)) {
            Library library = device.load(future);
            assertEquals(List.of("k"), library.kernelNames());
            assertMentions(
                    assertThrows(CompileException.class, () -> library.pipeline("k")), "'k'", "not LLVM bitcode");
        } else {
            assertRefused("feature-unsupported", () -> device.load(future), "PRECOMPILED_LIBRARIES");
        }
    }

    @Test
    void aMissingFileIsNamed(Device device, @TempDir Path folder) {
        assertMentions(
                assertThrows(UncheckedIOException.class, () -> device.load(folder.resolve("none.metallib"))),
                "none.metallib");
    }
}

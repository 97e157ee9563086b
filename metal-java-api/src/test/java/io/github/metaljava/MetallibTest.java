package io.github.metaljava;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.metallib.MalformedMetallibException;
import io.github.metaljava.internal.metallib.Metallib;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MetallibTest {
    /** Writes a container with two functions, whose modules are a few arbitrary bytes. */
    static byte[] file(int fileVersion, int macOs, int mslMajor, int mslMinor) {
        byte[] module = HexFormat.of().parseHex("dec0170b" + "5a".repeat(28));
        ByteBuffer list =
                ByteBuffer.allocate(512).order(ByteOrder.LITTLE_ENDIAN).putInt(2);
        for (int i = 0; i < 2; i++) {
            int start = list.position();
            list.putInt(0);
            tag(list, "NAME", 3).put(("k" + i + "\0").getBytes(StandardCharsets.UTF_8));
            tag(list, "TYPE", 1).put((byte) 2);
            tag(list, "HASH", 32)
                    .put(assertDoesNotThrow(() -> MessageDigest.getInstance("SHA-256"))
                            .digest(module));
            tag(list, "MDSZ", 8).putLong(module.length);
            tag(list, "OFFT", 24).putLong(0).putLong(0).putLong((long) i * module.length);
            tag(list, "VERS", 8)
                    .putShort((short) 2)
                    .putShort((short) 5)
                    .putShort((short) mslMajor)
                    .putShort((short) mslMinor);
            list.put("ENDT".getBytes(StandardCharsets.UTF_8));
            list.putInt(start, list.position() - start);
        }
        byte[] metadata = "\10\0\0\0ENDT".getBytes(StandardCharsets.UTF_8);
        int code = 88 + list.position() + metadata.length;
        ByteBuffer file = ByteBuffer.allocate(code + 2 * module.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put("MTLB".getBytes(StandardCharsets.UTF_8))
                .putShort((short) fileVersion)
                .putShort((short) 2)
                .putShort((short) 7);
        file.put((byte) 0).put((byte) 0x81).putInt(macOs).putLong(file.capacity());
        file.putLong(88)
                .putLong(list.position() - 4)
                .putLong(code - metadata.length)
                .putLong(metadata.length)
                .putLong(code - metadata.length)
                .putLong(metadata.length);
        return file.putLong(code)
                .putLong(2L * module.length)
                .put(list.flip())
                .put(metadata)
                .put(module)
                .put(module)
                .array();
    }

    private static ByteBuffer tag(ByteBuffer list, String name, int length) {
        return list.put(name.getBytes(StandardCharsets.UTF_8)).putShort((short) length);
    }

    private final byte[] intact = file(0x8001, 14, 3, 1);

    private static Metallib read(byte[] bytes) throws Exception {
        return Metallib.read(new ByteArrayInputStream(bytes));
    }

    private static String refusal(byte[] bytes) {
        return assertThrows(MalformedMetallibException.class, () -> read(bytes)).getMessage();
    }

    @Test
    void anIntactFileTellsItsTargetAndFunctions() throws Exception {
        Metallib file = read(intact);
        assertEquals(
                List.of(List.of("k0", "k1"), 14, "3.1"),
                List.of(
                        file.functionNames(),
                        file.osMajor(),
                        file.oldestLanguage().toString()));
    }

    @Test
    void everyPrefixIsCalledTruncated() {
        for (int length = 0; length < intact.length; length++) {
            assertTrue(refusal(Arrays.copyOf(intact, length)).startsWith("is truncated"), "at " + length);
        }
    }

    @Test
    void everyChangedByteOfCodeFailsItsChecksum() {
        for (int at = intact.length - 64; at < intact.length; at++) {
            byte[] changed = intact.clone();
            changed[at] ^= 1;
            assertTrue(refusal(changed).contains("checksum"));
        }
    }

    @Test
    void aDamagedTagDoesNotSwitchItsCheckOff() {
        for (String tag : List.of("NAME", "TYPE", "HASH", "MDSZ", "OFFT", "VERS")) {
            byte[] changed = intact.clone();
            changed[new String(intact, StandardCharsets.ISO_8859_1).indexOf(tag)] ^= 1;
            assertTrue(refusal(changed).contains("has no " + tag), tag);
        }
    }

    @Test
    void aCountThatLeavesFunctionsOutIsRefused() {
        byte[] changed = intact.clone();
        changed[88] = 1;
        assertTrue(refusal(changed).contains("longer than its count"));
    }

    @Test
    void aLanguageVersionThatNeverExistedIsRefused() throws Exception {
        assertEquals("3.2", read(file(0x8001, 15, 3, 2)).oldestLanguage().toString());
        assertTrue(refusal(file(0x8001, 15, 3, 3)).contains("MSL 3.3, which does not exist"));
        assertEquals("1.1", read(file(0x8001, 15, 1, 1)).oldestLanguage().toString());
        assertEquals("1.0", read(file(0x0001, 15, 1, 0)).oldestLanguage().toString());
        assertTrue(refusal(file(0x8001, 15, 1, 0)).contains("MSL 1.0, which does not exist"));
    }

    @Test
    void otherKindsOfFileAreNamed() {
        assertTrue(refusal("#include <metal_stdlib>".getBytes(StandardCharsets.UTF_8))
                .contains("call compile"));
        assertTrue(refusal(HexFormat.of().parseHex("dec0170b00")).contains(".air"));
    }

    @Test
    void anEndlessStreamIsNotReadToItsEnd() {
        InputStream zeros = new InputStream() {
            @Override
            public int read() {
                return 0;
            }
        };
        assertThrows(
                MalformedMetallibException.class,
                () -> Metallib.read(new SequenceInputStream(new ByteArrayInputStream(intact), zeros)));
    }

    @Test
    void mutatedFilesAreReadOrRefusedAndNothingElse() throws Exception {
        long[] extremes = {0, 1, -1, Integer.MAX_VALUE, Long.MAX_VALUE, Long.MIN_VALUE, 1L << 30, 0xffff, intact.length
        };
        Random random = new Random(20);
        int refused = 0;
        int rounds = 50_000;
        for (int i = 0; i < rounds; i++) {
            ByteBuffer changed = ByteBuffer.wrap(intact.clone()).order(ByteOrder.LITTLE_ENDIAN);
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(intact.length - 8);
                long value = extremes[random.nextInt(extremes.length)];
                switch (random.nextInt(3)) {
                    case 0 -> changed.put(at, (byte) random.nextInt());
                    case 1 -> changed.putInt(at, (int) value);
                    default -> changed.putLong(at, value);
                }
            }
            try {
                read(changed.array());
            } catch (MalformedMetallibException e) {
                refused++;
            }
        }
        assertTrue(refused > rounds / 2 && refused < rounds, refused + " were refused");
    }
}

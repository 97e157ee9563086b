package io.github.metaljava.integration.macos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.portable.platform.Platform;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Reads a 64-bit Mach-O file. Its assertions are the demands of dyld 1378 ({@code mach_o/UnsafeHeader.cpp},
 * {@code mach_o/Policy.cpp} and {@code common/MachOAnalyzer.cpp}), including those that it makes only of newer files.
 */
public final class MachO {
    private static final int HEADER_BYTES = 32;
    private static final int MH_DYLIB = 6;
    private static final int LC_SYMTAB = 0x2;
    private static final int LC_LOAD_DYLIB = 0xc;
    private static final int LC_ID_DYLIB = 0xd;
    private static final int LC_SEGMENT_64 = 0x19;
    private static final int LC_UUID = 0x1b;
    private static final int LC_CODE_SIGNATURE = 0x1d;
    private static final int LC_BUILD_VERSION = 0x32;
    private static final int LC_RPATH = 0x8000001c;
    private static final int LC_DYLD_INFO_ONLY = 0x80000022;
    private static final int LC_DYLD_EXPORTS_TRIE = 0x80000033;
    private static final int LC_DYLD_CHAINED_FIXUPS = 0x80000034;
    private static final int SG_READ_ONLY = 0x10;
    private static final Map<String, Integer> PROTECTIONS =
            Map.of("__TEXT", 5, "__DATA_CONST", 3, "__DATA", 3, "__LINKEDIT", 1);

    private final ByteBuffer file;

    /** A part of the file, and its place relative to the library's address. */
    public record Segment(
            String name, long address, long size, long offset, long fileSize, int protection, int flags) {}

    /** A pointer that dyld sets: to a symbol plus an offset, or to an address in the library if the symbol is empty. */
    public record Fixup(String symbol, long offset) {}

    public MachO(byte[] bytes) {
        file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        assertEquals(0xfeedfacf, file.getInt(0), "the magic number");
    }

    private List<Integer> commands(int kind) {
        List<Integer> found = new ArrayList<>();
        for (int i = 0, at = HEADER_BYTES; i < file.getInt(16); i++, at += file.getInt(at + 4)) {
            if (file.getInt(at) == kind) {
                found.add(at);
            }
        }
        return found;
    }

    private int only(int kind) {
        assertEquals(1, commands(kind).size(), "load commands of the kind 0x" + Integer.toHexString(kind));
        return commands(kind).getFirst();
    }

    private String text(int at) {
        int end = at;
        while (file.get(end) != 0) {
            end++;
        }
        return new String(file.array(), at, end - at, UTF_8);
    }

    private List<String> paths(int kind) {
        return commands(kind).stream().map(at -> text(at + file.getInt(at + 8))).toList();
    }

    public List<String> libraries() {
        return paths(LC_LOAD_DYLIB);
    }

    public List<String> searchPaths() {
        return paths(LC_RPATH);
    }

    public List<Segment> segments() {
        return commands(LC_SEGMENT_64).stream()
                .map(at -> new Segment(
                        text(at + 8),
                        file.getLong(at + 24),
                        file.getLong(at + 32),
                        file.getLong(at + 40),
                        file.getLong(at + 48),
                        file.getInt(at + 60),
                        file.getInt(at + 68)))
                .toList();
    }

    /** Returns the address of each external symbol that the file defines. */
    public Map<String, Long> exports() {
        int table = only(LC_SYMTAB);
        Map<String, Long> exports = new TreeMap<>();
        for (int i = 0, at = file.getInt(table + 8); i < file.getInt(table + 12); i++, at += 16) {
            // N_SECT | N_EXT
            if (file.get(at + 4) == 0xf) {
                exports.put(text(file.getInt(table + 16) + file.getInt(at)), file.getLong(at + 8));
            }
        }
        return exports;
    }

    /** Follows the chains of fixups, and returns them by their offsets in the file. */
    public SortedMap<Integer, Fixup> fixups() {
        int header = file.getInt(only(LC_DYLD_CHAINED_FIXUPS) + 8);
        assertEquals(1, file.getInt(header + 20), "DYLD_CHAINED_IMPORT");
        int starts = header + file.getInt(header + 4);
        List<Segment> segments = segments();
        assertEquals(segments.size(), file.getInt(starts), "segments with chains");
        SortedMap<Integer, Fixup> fixups = new TreeMap<>();
        for (int i = 0; i < segments.size(); i++) {
            int chains = starts + file.getInt(starts + 4 + 4 * i);
            for (int page = 0; chains != starts && page < file.getShort(chains + 20); page++) {
                assertEquals(3, segments.get(i).protection(), "the protection of a segment with fixups");
                assertEquals(2, file.getShort(chains + 6), "DYLD_CHAINED_PTR_64");
                int first = file.getShort(chains + 22 + 2 * page);
                int at = (int) segments.get(i).offset() + page * file.getShort(chains + 4) + first;
                for (boolean more = first >= 0; more; ) {
                    long link = file.getLong(at);
                    fixups.put(at, link < 0 ? bind(header, link) : new Fixup("", link & 0xf_ffff_ffffL));
                    int step = 4 * (int) (link >> 51 & 0xfff);
                    more = step != 0;
                    at += step;
                }
            }
        }
        return fixups;
    }

    private Fixup bind(int header, long link) {
        int entry = file.getInt(header + file.getInt(header + 8) + 4 * (int) (link & 0xff_ffff));
        String symbol = text(header + file.getInt(header + 12) + (entry >>> 9));
        assertEquals(1, entry & 0x1ff, symbol + " comes from the first library, and is not weak");
        return new Fixup(symbol, link >> 24 & 0xff);
    }

    /** Takes the earliest macOS on which the file must run. */
    public void assertBuiltFor(Platform platform, int major, int minor) {
        assertEquals(platform == Platform.MACOS_ARM64 ? 0x100000c : 0x1000007, file.getInt(4), "the processor");
        int build = only(LC_BUILD_VERSION);
        assertEquals(1, file.getInt(build + 8), "PLATFORM_MACOS");
        assertTrue(file.getInt(build + 12) <= (major << 16 | minor << 8), "the least version of macOS");
    }

    /** Asserts that dyld would load this library, and would need nothing but libSystem for it. */
    public void assertLoadable(Platform platform) {
        assertBuiltFor(platform, 13, 7);
        assertEquals(MH_DYLIB, file.getInt(12), "the type of file");
        List.of(LC_ID_DYLIB, LC_UUID, LC_DYLD_EXPORTS_TRIE).forEach(this::only);
        assertEquals(List.of("/usr/lib/libSystem.B.dylib"), libraries());
        assertEquals(List.of(), commands(LC_DYLD_INFO_ONLY), "a second encoding of fixups");
        fixups();

        int page = platform == Platform.MACOS_ARM64 ? 16384 : 4096;
        List<Segment> segments = segments();
        assertEquals("__TEXT", segments.getFirst().name());
        assertEquals("__LINKEDIT", segments.getLast().name());
        assertTrue(segments.getFirst().fileSize() >= HEADER_BYTES + file.getInt(20), "__TEXT has the load commands");
        long address = 0;
        long offset = 0;
        for (Segment segment : segments) {
            String which = segment.toString();
            assertEquals(PROTECTIONS.get(segment.name()), segment.protection(), which);
            assertEquals(segment.name().equals("__DATA_CONST") ? SG_READ_ONLY : 0, segment.flags(), which);
            assertEquals(List.of(address, offset), List.of(segment.address(), segment.offset()), which);
            assertTrue(address % page == 0 && offset % page == 0 && segment.fileSize() <= segment.size(), which);
            address += segment.size();
            offset += segment.fileSize();
        }
        assertEquals(file.limit(), offset, "the end of the last segment");
        assertSigned();
    }

    /** Asserts that an ad-hoc signature ends the file, and has the right hash for each page before it. */
    public void assertSigned() {
        int command = only(LC_CODE_SIGNATURE);
        int signature = file.getInt(command + 8);
        assertEquals(0, signature % 16, "the signature's alignment");
        assertEquals(file.limit(), signature + file.getInt(command + 12), "the signature's end");
        ByteBuffer blobs = file.duplicate().order(ByteOrder.BIG_ENDIAN);
        assertEquals(0xfade0cc0, blobs.getInt(signature), "CSMAGIC_EMBEDDED_SIGNATURE");
        int directory = signature + blobs.getInt(signature + 16);
        assertEquals(0xfade0c02, blobs.getInt(directory), "CSMAGIC_CODEDIRECTORY");
        assertEquals(2, blobs.getInt(directory + 12) & 2, "CS_ADHOC");
        assertEquals(signature, blobs.getInt(directory + 32), "the end of what is signed");
        assertEquals(2, blobs.get(directory + 37), "CS_HASHTYPE_SHA256");
        int page = 1 << blobs.get(directory + 39);
        assertEquals(Math.ceilDiv(signature, page), blobs.getInt(directory + 28), "the number of hashes");
        for (int at = 0, hash = directory + blobs.getInt(directory + 16); at < signature; at += page, hash += 32) {
            assertArrayEquals(
                    sha256(Arrays.copyOfRange(file.array(), at, Math.min(signature, at + page))),
                    Arrays.copyOfRange(file.array(), hash, hash + 32),
                    "the hash of a page");
        }
    }

    private static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}

package io.github.metaljava.internal.metallib;

import io.github.metaljava.internal.msl.MslVersion;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A {@code .metallib} whose structure and checksums have been checked, in time and memory in proportion to its size.
 *
 * <p>The file is little-endian: a header of 88 bytes, then the function list, the public and the private metadata and
 * the bitcode. An entry of the list is a group of tags, each with four letters, a 16-bit length and its content.
 */
public final class Metallib {
    private static final int MAX_BYTES = 1 << 30;
    private static final int HEADER_BYTES = 88;
    private static final int MACOS_FLAG = 0x8000;
    private static final int EXECUTABLE = 0;
    private static final int KERNEL = 2;
    private static final List<String> TAGS = List.of("NAME", "TYPE", "OFFT", "VERS", "MDSZ", "HASH");

    /** The last minor version of each major version of MSL that has been succeeded. There was no 0. */
    private static final Map<Integer, Integer> LAST_MINORS = Map.of(0, -1, 1, 2, 2, 4, 3, 2);

    private record Section(long offset, long size) {}

    /**
     * A function of the library.
     *
     * @param type 0 for a vertex function, 1 for a fragment function, 2 for a kernel, and more for the other kinds
     * @param code its module; in the earliest files, which state no size, the modules after it too
     */
    public record Entry(String name, int type, MslVersion language, ByteBuffer code) {
        public boolean isKernel() {
            return type == KERNEL;
        }
    }

    private final byte[] bytes;
    private final ByteBuffer data;
    private final List<Entry> functions = new ArrayList<>();
    private final Map<Section, byte[]> digests = new HashMap<>();
    private long digestedBytes;

    private Metallib(byte[] bytes) {
        this.bytes = bytes;
        this.data = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Reads no more than the header announces, and one byte to see that the file ends there. */
    public static Metallib read(InputStream input) throws IOException, MalformedMetallibException {
        byte[] header = input.readNBytes(HEADER_BYTES);
        checkMagic(header);
        long declared = ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getLong(16);
        if (declared < HEADER_BYTES || declared > MAX_BYTES) {
            throw MalformedMetallibException.damaged("its header claims %s bytes, and a library has from %s to %s"
                    .formatted(Long.toUnsignedString(declared), HEADER_BYTES, MAX_BYTES));
        }
        byte[] bytes = new SequenceInputStream(new ByteArrayInputStream(header), input).readNBytes((int) declared + 1);
        if (bytes.length < declared) {
            throw truncated(bytes.length, Long.toString(declared));
        }
        if (bytes.length > declared) {
            throw MalformedMetallibException.damaged(
                    "it goes on after the " + declared + " bytes of its header's count");
        }
        Metallib file = new Metallib(bytes);
        file.check();
        return file;
    }

    private static void checkMagic(byte[] header) throws MalformedMetallibException {
        String start = HexFormat.of().formatHex(header, 0, Math.min(4, header.length));
        if (start.equals("dec0170b")) {
            throw new MalformedMetallibException("is an .air file, not a library. Link it with 'xcrun metallib'.");
        }
        if (start.equals("cbfebabe") || start.equals("cafebabe")) {
            throw new MalformedMetallibException(
                    "looks like a universal file, with code for several GPUs. Take its AIR slice with 'xcrun metal-lipo'.");
        }
        if (!"4d544c42".startsWith(start)) {
            throw new MalformedMetallibException(
                    "is no Metal library: it does not start with MTLB. For source, call compile instead.");
        }
        if (header.length < HEADER_BYTES) {
            throw truncated(header.length, "at least " + HEADER_BYTES);
        }
    }

    private static MalformedMetallibException truncated(int actual, String expected) {
        return new MalformedMetallibException(
                "is truncated: it has %s bytes, and should have %s. Build or copy it again."
                        .formatted(actual, expected));
    }

    private void check() throws MalformedMetallibException {
        int major = data.getChar(4) & ~MACOS_FLAG;
        if (major != 1) {
            throw new MalformedMetallibException(
                    "has version %s of the container, and only 1 is known. Compile the source instead."
                            .formatted(major));
        }
        if (data.get(10) != EXECUTABLE) {
            throw new MalformedMetallibException(
                    "is a dynamic, Core Image or symbol library, not one of kernels. Build it with no such option.");
        }
        Section list = section(24, "function list");
        Section[] parts = {section(40, "public metadata"), section(56, "private metadata"), section(72, "bitcode")};
        try {
            // The list's size leaves out its leading count.
            ByteBuffer entries = slice(data, list.offset(), list.size() + Integer.BYTES);
            for (long left = Integer.toUnsignedLong(entries.getInt()); left > 0; left--) {
                long size = Integer.toUnsignedLong(entries.getInt());
                checkFunction(tags(take(entries, size - Integer.BYTES)), parts);
            }
            if (entries.hasRemaining()) {
                throw MalformedMetallibException.damaged("its function list is longer than its count says");
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw MalformedMetallibException.damaged(
                    "entry " + (functions.size() + 1) + " of its function list runs past its end");
        }
    }

    private Section section(int at, String name) throws MalformedMetallibException {
        Section section = new Section(data.getLong(at), data.getLong(at + Long.BYTES));
        if (section.offset() < HEADER_BYTES || section.size() < 0 || section.size() > bytes.length - section.offset()) {
            throw MalformedMetallibException.damaged("its " + name + " lies outside the file");
        }
        return section;
    }

    private static ByteBuffer slice(ByteBuffer from, long offset, long size) {
        Objects.checkFromIndexSize(offset, size, from.limit());
        return from.slice((int) offset, (int) size).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static ByteBuffer take(ByteBuffer from, long size) {
        ByteBuffer taken = slice(from, from.position(), size);
        from.position(from.position() + (int) size);
        return taken;
    }

    private static Map<String, ByteBuffer> tags(ByteBuffer group) {
        Map<String, ByteBuffer> tags = new HashMap<>();
        while (true) {
            String name = StandardCharsets.ISO_8859_1.decode(take(group, 4)).toString();
            if (name.equals("ENDT")) {
                return tags;
            }
            ByteBuffer content = take(group, group.getChar());
            if (TAGS.contains(name)) {
                tags.put(name, content);
            }
        }
    }

    private void checkFunction(Map<String, ByteBuffer> tags, Section[] parts) throws MalformedMetallibException {
        ByteBuffer nameTag = required(tags, "NAME");
        ByteBuffer offsets = required(tags, "OFFT");
        if (nameTag.get(nameTag.limit() - 1) != 0 || required(tags, "TYPE").limit() != 1) {
            throw MalformedMetallibException.damaged("function " + (functions.size() + 1) + " has no name or no type");
        }
        String name = StandardCharsets.UTF_8
                .decode(nameTag.limit(nameTag.limit() - 1))
                .toString();
        long offset = 0;
        for (Section part : parts) {
            offset = offsets.getLong();
            if (offset < 0 || offset > part.size() - Integer.BYTES) {
                throw MalformedMetallibException.damaged("a part of '" + name + "' lies outside its section");
            }
        }
        Section bitcode = parts[parts.length - 1];
        long size = bitcode.size() - offset;
        // The earliest files state no size, and then their checksum is known not to match.
        if (tags.containsKey("MDSZ") || isAtLeastVersion(2, 5)) {
            size = required(tags, "MDSZ").getLong();
            checkModule(name, bitcode, new Section(offset, size), required(tags, "HASH"));
        }
        ByteBuffer versions = required(tags, "VERS");
        MslVersion language = new MslVersion(versions.getChar(4), versions.getChar(6));
        boolean onlyOfIos = language.major() == 1 && language.minor() == 0;
        if (language.minor() > LAST_MINORS.getOrDefault(language.major(), Integer.MAX_VALUE)
                || (onlyOfIos && isForMacOs())) {
            throw MalformedMetallibException.damaged(
                    "'" + name + "' claims MSL " + language + ", which does not exist for its platform");
        }
        ByteBuffer code = slice(data, bitcode.offset() + offset, size).asReadOnlyBuffer();
        functions.add(new Entry(name, Byte.toUnsignedInt(required(tags, "TYPE").get(0)), language, code));
    }

    private boolean isAtLeastVersion(int minor, int patch) {
        return data.getChar(6) > minor || (data.getChar(6) == minor && data.getChar(8) >= patch);
    }

    private ByteBuffer required(Map<String, ByteBuffer> tags, String name) throws MalformedMetallibException {
        ByteBuffer content = tags.get(name);
        if (content == null) {
            throw MalformedMetallibException.damaged("function " + (functions.size() + 1) + " has no " + name + " tag");
        }
        return content;
    }

    private void checkModule(String name, Section bitcode, Section module, ByteBuffer hash)
            throws MalformedMetallibException {
        if (module.size() < Integer.BYTES || module.size() > bitcode.size() - module.offset()) {
            throw MalformedMetallibException.damaged("the code of '" + name + "' lies outside its section");
        }
        int start = (int) (bitcode.offset() + module.offset());
        if (!digests.containsKey(module)) {
            // Modules that overlapped could otherwise make a small file take long to check.
            digestedBytes += module.size();
            if (digestedBytes > bitcode.size()) {
                throw MalformedMetallibException.damaged(
                        "the code of '" + name + "' overlaps that of another function");
            }
            digests.put(module, sha256(start, (int) module.size()));
        }
        if (!hash.equals(ByteBuffer.wrap(digests.get(module)))) {
            throw MalformedMetallibException.damaged("the code of '" + name + "' does not match its checksum");
        }
    }

    private byte[] sha256(int start, int size) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(bytes, start, size);
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    public byte[] bytes() {
        return bytes;
    }

    public boolean isForMacOs() {
        return (data.getChar(4) & MACOS_FLAG) != 0;
    }

    /** Returns the version of the OS that it was built for, or 0 in a file too old to say. */
    public int osMajor() {
        return data.getChar(12);
    }

    /** Returns the least that a system needs to use any function. Metal judges the others when their pipelines are made. */
    public MslVersion oldestLanguage() {
        return functions.stream()
                .map(Entry::language)
                .min(MslVersion::compareTo)
                .orElse(new MslVersion(1, 0));
    }

    public List<Entry> functions() {
        return List.copyOf(functions);
    }

    /** Returns the version of the container, such as {@code 1.2.7}. */
    public String version() {
        return (data.getChar(4) & ~MACOS_FLAG) + "." + (int) data.getChar(6) + "." + (int) data.getChar(8);
    }

    /** Returns the minor version of the OS that it was built for. */
    public int osMinor() {
        return Byte.toUnsignedInt(data.get(14));
    }

    /** Returns the names of all functions, kernels or not. */
    public List<String> functionNames() {
        return functions.stream().map(Entry::name).toList();
    }
}

package io.github.metaljava.portable.msl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** Writes a map of strings as compressed bytes, and reads it back in the same order. */
final class PackedMap {
    private PackedMap() {}

    static byte[] pack(Map<String, String> map) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (Deflater fast = new Deflater(Deflater.BEST_SPEED);
                DataOutputStream out =
                        new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes, fast)))) {
            for (Map.Entry<String, String> entry : map.entrySet()) {
                write(out, entry.getKey().getBytes(UTF_8));
                write(out, entry.getValue().getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    static Map<String, String> unpack(byte[] packed) {
        Map<String, String> map = new LinkedHashMap<>();
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(packed))) {
            for (ByteBuffer rest = ByteBuffer.wrap(in.readAllBytes()); rest.hasRemaining(); ) {
                map.put(new String(read(rest), UTF_8), new String(read(rest), UTF_8));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return map;
    }

    /** Writes bytes after their length. */
    static void write(DataOutputStream out, byte[] bytes) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static byte[] read(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes;
    }
}

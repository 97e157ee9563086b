package io.github.metaljava.internal.source;

import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** Decodes source, which is UTF-8, and normalises it. */
public final class SourceText {
    public static final int MAX_BYTES = 16 << 20;

    /** How UTF-16 starts when it is read as UTF-8: with the two bytes of its mark, or with a zero in its first character. */
    private static final Pattern WIDE_START = Pattern.compile("\\ufffd{2}|.?\\x00", Pattern.DOTALL);

    private SourceText() {}

    /** Reads no more than the limit allows, whatever the stream holds. */
    static String read(InputStream input, String name) throws IOException {
        byte[] bytes = input.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new SourceTooLargeException(name);
        }
        // Bytes that are not UTF-8 become U+FFFD. That is harmless in a comment, and an error anywhere else.
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (WIDE_START.matcher(text).lookingAt()) {
            throw new UnsupportedEncodingException("The file is in UTF-16 or UTF-32. Save it as UTF-8.");
        }
        return normalise(text);
    }

    /** Returns the hash of a normalised text, in hexadecimal. */
    public static String sha256(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    /** Gives text LF line ends and no byte order mark, and removes what a native string cannot carry. */
    static String normalise(String text) {
        String encodable = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
        return encodable
                .replace("\ufeff", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n')
                .replace('\0', ' ');
    }
}

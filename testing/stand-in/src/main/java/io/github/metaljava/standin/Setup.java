package io.github.metaljava.standin;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * The lasting settings, which a child JVM inherits through a system property.
 *
 * @param library the path of the native library
 * @param defects the text that triggers each defect that there is
 */
record Setup(String library, Profile profile, Map<Defect, String> defects) implements Serializable {
    static final String PROPERTY = "io.github.metaljava.internal.standIn";

    Setup {
        defects = Map.copyOf(defects);
    }

    Setup with(Profile value) {
        return new Setup(library, value, defects);
    }

    Setup with(Defect defect, String trigger) {
        Map<Defect, String> more = new HashMap<>(defects);
        more.put(defect, trigger);
        return new Setup(library, profile, more);
    }

    Setup withoutDefects() {
        return new Setup(library, profile, Map.of());
    }

    /** Returns the build of macOS. A system with other bugs is another build. */
    long build() {
        return Integer.toUnsignedLong((library + new TreeMap<>(defects)).hashCode());
    }

    String encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
    }

    @SuppressWarnings("BanSerializableRead") // The text comes from the test that started this JVM.
    static Setup decode(String text) {
        try (ObjectInputStream in = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getUrlDecoder().decode(text)))) {
            return (Setup) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalArgumentException(PROPERTY + " was not written by this stand-in", e);
        }
    }
}

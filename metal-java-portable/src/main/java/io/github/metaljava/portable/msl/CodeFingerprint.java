package io.github.metaljava.portable.msl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.metaljava.portable.toolchain.ArtifactCache;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Tells this build of the front end from any other, whose results the cache must not hand out. */
final class CodeFingerprint {
    private CodeFingerprint() {}

    /** Returns a digest of a class, and of those in its package and below that it leads to. */
    static String of(Class<?> root) throws IOException {
        String folder = root.getPackageName().replace('.', '/') + "/";
        Pattern reference = Pattern.compile(Pattern.quote(folder) + "[\\w/$]+");
        Map<String, String> classes = new TreeMap<>();
        for (Deque<String> pending = new ArrayDeque<>(List.of(folder + root.getSimpleName())); !pending.isEmpty(); ) {
            String name = pending.remove();
            if (!classes.containsKey(name)) {
                try (InputStream file = root.getResourceAsStream("/" + name + ".class")) {
                    String bytes = file == null ? "" : new String(file.readAllBytes(), ISO_8859_1);
                    classes.put(name, bytes);
                    reference.matcher(bytes).results().forEach(found -> pending.add(found.group()));
                }
            }
        }
        return ArtifactCache.key(List.copyOf(classes.values()));
    }
}

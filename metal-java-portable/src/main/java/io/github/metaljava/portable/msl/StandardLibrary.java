package io.github.metaljava.portable.msl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.metaljava.portable.toolchain.ArtifactCache;
import io.github.metaljava.portable.toolchain.CacheFolder;
import io.github.metaljava.portable.toolchain.Resource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The headers of the standard library, which ship as resources and which clang needs as files. */
public final class StandardLibrary {
    static final String PRELUDE = "__metal_prelude";
    private static final String INCLUDE = "#include <";
    private static final Pattern DEFINE = Pattern.compile("# *define +(\\w+)");

    private final Map<String, String> headers = new TreeMap<>();
    private final String fingerprint;
    private final Set<String> macros;

    StandardLibrary() throws IOException {
        collect(PRELUDE);
        fingerprint = ArtifactCache.key(List.of(headers.toString()));
        macros = headers.values().stream()
                .flatMap(text -> DEFINE.matcher(text).results())
                .map(found -> found.group(1))
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Returns the text of one header. */
    public static String header(String name) throws IOException {
        return Resource.text(StandardLibrary.class, "include/" + name);
    }

    /** A jar cannot be listed in every setting, but the prelude leads to every header. */
    private void collect(String name) throws IOException {
        if (!headers.containsKey(name)) {
            String text = header(name);
            headers.put(name, text);
            for (String line :
                    text.lines().filter(each -> each.startsWith(INCLUDE)).toList()) {
                collect(line.substring(INCLUDE.length(), line.indexOf('>')));
            }
        }
    }

    /** Returns the names of all the macros that any header may define. */
    Set<String> macros() {
        return macros;
    }

    /** Returns whether each of these {@code #include} lines names one of the headers. */
    boolean provides(String includes) {
        return includes.lines()
                .allMatch(line -> headers.containsKey(line.substring(line.indexOf('<') + 1, line.indexOf('>'))));
    }

    /** Returns a name that changes with any header. */
    String fingerprint() {
        return fingerprint;
    }

    String folderName() {
        return "include-" + fingerprint;
    }

    /** Writes the headers that are missing or damaged, and returns their folder. */
    Path install(CacheFolder cache) throws IOException {
        Path folder = cache.subfolder(folderName());
        for (Map.Entry<String, String> header : headers.entrySet()) {
            cache.install(
                    folderName() + "/" + header.getKey(), header.getValue().getBytes(UTF_8));
        }
        return folder;
    }
}

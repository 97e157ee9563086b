package io.github.metaljava.internal.compile;

import io.github.metaljava.internal.context.RuleId;
import io.github.metaljava.internal.source.SourceFile;
import io.github.metaljava.internal.source.SourceSet;
import io.github.metaljava.internal.source.SourceText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URL;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a build read, as a program has them: resources with their hashes, and texts in its code. */
public final class PackagedSource {
    private final MethodHandles.Lookup lookup;
    private final Map<String, Supplier<String>> files = new LinkedHashMap<>();
    private final Map<List<String>, String> includes = new HashMap<>();

    private record Texts(Map<String, String> texts, Map<List<String>, String> includes) implements SourceSet {
        @Override
        public String read(String name) throws IOException {
            return Optional.ofNullable(texts.get(name)).orElseThrow(() -> new IOException("It was never added."));
        }

        @Override
        public Optional<String> include(String from, String operand) {
            return Optional.ofNullable(includes.get(List.of(from, operand)));
        }
    }

    public PackagedSource(MethodHandles.Lookup lookup) {
        this.lookup = lookup;
    }

    public void addResource(String name, String sha256) {
        files.put(name, () -> readResource(name, sha256));
    }

    public void addText(String name, String text) {
        files.put(name, () -> text);
    }

    public void addInclude(String from, String operand, String found) {
        includes.put(List.of(from, operand), found);
    }

    /** Reads and verifies all the files, and returns the first. */
    public SourceFile open() {
        Map<String, String> texts = new HashMap<>();
        files.forEach((name, text) -> texts.put(name, text.get()));
        String main = files.keySet().stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("There is nothing to compile. Add a file first."));
        return new SourceFile.Member(new Texts(texts, includes), main);
    }

    private String readResource(String name, String sha256) {
        try {
            List<URL> candidates = candidates(name);
            for (URL candidate : candidates) {
                String text = new SourceFile.Resource(candidate).read();
                if (SourceText.sha256(text).equals(sha256)) {
                    return text;
                }
            }
            String type = lookup.lookupClass().getName();
            throw RuleId.KERNEL_INTERFACE_MISMATCH.broken(
                    candidates.isEmpty()
                            ? "%s was generated from the resource '%s', which is missing. Package it with that class."
                                    .formatted(type, name)
                            : ("The resource '%s' has changed since %s was generated from it: %s. Generate the"
                                            + " interface again, and copy the resource without filtering.")
                                    .formatted(name, type, candidates.getFirst()));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + name + ": " + e, e);
        }
    }

    /** On the class path, another jar may have a resource of the same name. */
    private List<URL> candidates(String name) throws IOException {
        ClassLoader loader = lookup.lookupClass().getClassLoader();
        List<URL> others = loader == null ? List.of() : Collections.list(loader.getResources(name));
        return Stream.concat(Stream.ofNullable(ownResource(name)), others.stream())
                .map(Objects::requireNonNull)
                .toList();
    }

    /** A named module shows its resources only to a caller inside it, and such a handle calls as the lookup's class. */
    private @Nullable URL ownResource(String name) throws IOException {
        try {
            return (URL) lookup.findVirtual(Class.class, "getResource", MethodType.methodType(URL.class, String.class))
                    .invokeExact(lookup.lookupClass(), "/" + name);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IOException("The lookup must be that of MethodHandles.lookup().", e);
        }
    }
}

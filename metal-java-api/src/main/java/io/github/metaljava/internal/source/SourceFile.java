package io.github.metaljava.internal.source;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** Where source comes from. */
public sealed interface SourceFile {
    /** Returns the name for diagnostics. */
    String name();

    /** Returns what is equal for two routes to one file. */
    Object identity() throws IOException;

    /** Returns the normalised text. */
    String read() throws IOException;

    /** Finds a header relative to this file. */
    Optional<SourceFile> sibling(String header);

    /** Finds a header in a folder. */
    static Optional<SourceFile> in(Path folder, String header) {
        try {
            Path file = folder.resolve(header);
            return Files.isRegularFile(file) ? Optional.of(new OnDisk(file)) : Optional.empty();
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** Returns this file as it is now. A pipe can be read only once. */
    default SourceFile snapshot() {
        try {
            return new Snapshot(this, read());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + name() + ": " + e, e);
        }
    }

    /** A file that has been read. */
    record Snapshot(SourceFile file, String read) implements SourceFile {
        @Override
        public String name() {
            return file.name();
        }

        @Override
        public Object identity() throws IOException {
            return file.identity();
        }

        @Override
        public Optional<SourceFile> sibling(String header) {
            return file.sibling(header);
        }
    }

    /** A file of a set, which also finds its headers. */
    record Member(SourceSet set, String name) implements SourceFile {
        @Override
        public Object identity() {
            return name;
        }

        @Override
        public String read() throws IOException {
            return set.read(name);
        }

        @Override
        public Optional<SourceFile> sibling(String header) {
            return include('"' + header + '"');
        }

        Optional<SourceFile> include(String operand) {
            return set.include(name, operand).map(found -> new Member(set, found));
        }

        /** A set keeps what it has read. */
        @Override
        public SourceFile snapshot() {
            return this;
        }
    }

    /** Source given as a string. */
    record Text(String text) implements SourceFile {
        /** Returns the name that Metal itself gives to such source. */
        @Override
        public String name() {
            return "program_source";
        }

        @Override
        public Object identity() {
            return name();
        }

        @Override
        public String read() {
            if (text.length() > SourceText.MAX_BYTES) {
                throw new SourceTooLargeException("The source");
            }
            return SourceText.normalise(text);
        }

        @Override
        public Optional<SourceFile> sibling(String header) {
            try {
                Path file = Path.of(header);
                return file.isAbsolute() ? in(file, "") : Optional.empty();
            } catch (InvalidPathException e) {
                return Optional.empty();
            }
        }
    }

    /** A file of any file system. */
    record OnDisk(Path path) implements SourceFile {
        @Override
        public String name() {
            return path.toString();
        }

        @Override
        public Object identity() throws IOException {
            return Files.isRegularFile(path) ? path.toRealPath() : path;
        }

        @Override
        public String read() throws IOException {
            try (InputStream input = Files.newInputStream(path)) {
                return SourceText.read(input, name());
            }
        }

        @Override
        public Optional<SourceFile> sibling(String header) {
            return in(path.resolveSibling(""), header);
        }
    }

    /** A resource, in a folder or in a jar. */
    record Resource(URL url) implements SourceFile {
        /** Returns the path inside the jar, or the path of the file. */
        @Override
        public String name() {
            String path = URLDecoder.decode(url.getPath().replace("+", "%2B"), StandardCharsets.UTF_8);
            int jar = path.lastIndexOf("!/");
            return jar < 0 ? path : path.substring(jar + 2);
        }

        @Override
        public Object identity() {
            return url.getProtocol() + ":"
                    + URLDecoder.decode(url.getPath().replace("+", "%2B"), StandardCharsets.UTF_8);
        }

        @Override
        public String read() throws IOException {
            try (InputStream input = open(url)) {
                return SourceText.read(input, name());
            }
        }

        /** Resolves by hand, because {@link URI#resolve} does not look inside a {@code jar:} address. */
        @Override
        public Optional<SourceFile> sibling(String header) {
            String address = url.toExternalForm();
            int start = Math.max(address.lastIndexOf("!/") + 1, address.indexOf('/'));
            try {
                URI relative = new URI(null, null, "./" + header, null);
                String path =
                        new URI(address.substring(start)).resolve(relative).toASCIIString();
                URL found = new URI(address.substring(0, start) + path).toURL();
                open(found).close();
                return Optional.of(new Resource(found));
            } catch (IOException | URISyntaxException | IllegalArgumentException e) {
                return Optional.empty();
            }
        }

        public InputStream open() throws IOException {
            return open(url);
        }

        /** The JDK's cache would keep the jar open for ever. */
        private static InputStream open(URL url) throws IOException {
            URLConnection connection = url.openConnection();
            connection.setUseCaches(false);
            return connection.getInputStream();
        }
    }
}

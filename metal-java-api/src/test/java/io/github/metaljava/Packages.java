package io.github.metaljava;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A package with the structure of a real one, and nothing in it that could run. */
final class Packages {
    static final String MANIFEST = """
            <?xml version="1.0" encoding="UTF-8"?>
            <!DOCTYPE plist SYSTEM "absent.dtd">
            <plist version="1.0">
            <dict>
                <!-- <key> in a comment -->
                <key>Package Version</key>
                <dict><key>6.3.9</key><dict>
                    <key>Callables</key><dict/>
                    <key>Names</key><array><string/><true/><integer>1</integer></array>
                    <key>Original</key><string>a&amp;b.mpsgraph</string>
                </dict></dict>
            </dict>
            </plist>""";

    static final String GRAPH_FILE = "a&b.mpsgraph";

    /** Version 6, a producer, and sections with lengths in one, two and nine bytes. Section 5 is aligned to 8. */
    static final byte[] GRAPH = hex(
            "4d4cef52 0d 7800",
            "01 03 aa",
            "03 0a00 aaaa",
            "02 000100000000000000 aa",
            "04 01",
            "85 05 11 cb aaaa",
            "00 03 aa",
            "08 05 aaaa");

    /** One function with one input. Each table follows its layout, and the input's name ends the file. */
    static final byte[] REFLECTION = hex(
            "10000000",
            "0a00 0c00 0000 0400 0800 0000",
            "0c000000 08000000 14000000",
            "08000000 6d70736772617068 00000000",
            "01000000 0c000000",
            "0800 0800 0000 0400",
            "08000000 04000000",
            "01000000 0c000000",
            "0600 0800 0400 0000",
            "08000000 04000000",
            "03000000 616263 00");

    private Packages() {}

    private static byte[] hex(String... rows) {
        return HexFormat.of().parseHex(String.join("", rows).replace(" ", ""));
    }

    static Path write(Path folder) throws IOException {
        Files.writeString(Files.createDirectories(folder).resolve("manifest.plist"), MANIFEST);
        Files.write(folder.resolve(GRAPH_FILE), GRAPH);
        Files.write(folder.resolve("reflection.fb"), REFLECTION);
        return folder;
    }

    /** Gives the action a package that exists until it returns. */
    static void with(Consumer<Path> action) {
        try {
            Path folder = Files.createTempDirectory("package");
            try {
                action.accept(write(folder));
            } finally {
                try (Stream<Path> files = Files.walk(folder)) {
                    files.sorted(Comparator.reverseOrder())
                            .forEach(file -> file.toFile().delete());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

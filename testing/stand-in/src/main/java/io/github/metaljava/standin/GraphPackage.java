package io.github.metaljava.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes packages that have the real structure, and in place of a graph the name of a program of the stand-in's. */
public final class GraphPackage {
    private static final String MANIFEST = """
            <?xml version="1.0" encoding="UTF-8"?>
            <plist version="1.0"><dict><key>Package Version</key><dict><key>6.0.10</key><dict>
            <key>Original</key><string>model_0.mpsgraph</string>
            </dict></dict></dict></plist>
            """;

    private static final int BYTECODE_VERSION = 6;
    private static final int STRINGS = 0;
    private static final int[] EMPTY_SECTIONS = {1, 2, 3, 4, 8};

    /** What a package computes. The order is that of {@code mps/MPSGraphExecutable.c}. */
    public enum Program {
        /** Takes up to 8 tensors of any type, and gives a copy of each. */
        IDENTITY,
        /** Multiplies two float matrices. That their inner sides differ is noticed only when it runs. */
        MATMUL,
        /** Takes one tensor, and gives one whose shape depends on the data. It cannot run. */
        NON_ZERO
    }

    private GraphPackage() {}

    /**
     * Makes the folder, or replaces the package in it.
     *
     * @param remark a text for the graph file to hold, such as the trigger of a {@link Defect}
     * @return the folder
     */
    public static Path write(Path folder, Program program, String remark) throws IOException {
        ByteArrayOutputStream graph = new ByteArrayOutputStream();
        graph.writeBytes(new byte[] {'M', 'L', (byte) 0xEF, 'R'});
        writeNumber(graph, BYTECODE_VERSION);
        graph.writeBytes("stand-in\0".getBytes(UTF_8));
        for (int section : EMPTY_SECTIONS) {
            graph.write(section);
            writeNumber(graph, 0);
        }
        byte[] strings = ("stand-in." + program + "\0" + remark + "\0").getBytes(UTF_8);
        graph.write(STRINGS);
        writeNumber(graph, strings.length);
        graph.writeBytes(strings);
        Files.writeString(Files.createDirectories(folder).resolve("manifest.plist"), MANIFEST);
        Files.write(folder.resolve("model_0.mpsgraph"), graph.toByteArray());
        return folder;
    }

    /** Writes the longest of MLIR's forms: a zero, and then eight bytes. */
    private static void writeNumber(ByteArrayOutputStream out, long value) {
        out.write(0);
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            out.write((int) (value >>> shift));
        }
    }
}

package io.github.metaljava.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.CompileOptions;
import io.github.metaljava.Device;
import io.github.metaljava.Metal;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class PrecompileTest extends OnCpu {
    private static final String FILES = "META-INF/metal-java/cuda";
    private static final String SOURCE = """
            #include "sizes.h"
            constant uint tile [[function_constant(0)]];
            kernel void tiled(device uint* x) { x[0] = tile * WIDTH; }
            kernel void plain(device uint* x) { x[0] = WIDTH; }
            """;

    private static List<Path> names(Path output) throws IOException {
        return filesIn(output.resolve(FILES)).stream().map(Path::getFileName).toList();
    }

    @Test
    void theFilesAreThoseThatAProgramLooksForWhenItsSourceIsInAJar() throws IOException {
        String header = "#define WIDTH (4 * FACTOR)\n";
        write("src/sizes.h", header);
        Path file = write("src/a.metal", SOURCE);
        Path jar = folder.resolve("app.jar");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, String> entry :
                    Map.of("app/a.metal", SOURCE, "app/sizes.h", header).entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(StandardCharsets.UTF_8));
            }
        }

        Run.of(
                        "precompile",
                        "-o",
                        folder.resolve("out"),
                        "-DFACTOR=3",
                        "--kernel",
                        "tiled",
                        "--constant",
                        "tile=16",
                        file)
                .exits(0)
                .prints("1 kernel precompiled");

        System.setProperty("metal.cuda.precompile", folder.resolve("recorded").toString());
        try (Device recording = Metal.open("cpu")) {
            URL resource = URI.create("jar:" + jar.toUri() + "!/app/a.metal").toURL();
            recording
                    .compileResource(resource, CompileOptions.defaults().withMacro("FACTOR", 3))
                    .pipeline("tiled", Map.of("tile", 16));
        } finally {
            System.clearProperty("metal.cuda.precompile");
        }
        assertEquals(names(folder.resolve("recorded")), names(folder.resolve("out")));
        // A library and a kernel each for this source and for the four kinds of matrix product.
        assertEquals(10, names(folder.resolve("out")).size());
    }

    @Test
    void aMissingConstantAnUnknownKernelAndAnUnwritableFolderAreNamed() throws IOException {
        write("sizes.h", "#define WIDTH 1\n");
        Path file = write("a.metal", SOURCE.replace("kernel void plain", "void plain"));
        Path out = folder.resolve("out");

        Run.of("precompile", "-o", out, file).exits(1).complains("'tiled' needs --constant tile=VALUE");
        Run.of("precompile", "-o", out, "--kernel", "tilde", file).exits(1).complains("No file has a kernel 'tilde'");
        Run.of("precompile", "-o", file, file).exits(1).complains("Cannot precompile into " + file);
        Run.of("precompile", file).exits(2).complains("--output");
    }
}

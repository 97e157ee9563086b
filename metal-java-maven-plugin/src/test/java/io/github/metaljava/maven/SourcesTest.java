package io.github.metaljava.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
    @TempDir
    Path root;

    private void create(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.createFile(root.resolve(name));
        }
    }

    private List<String> paths(String... names) {
        return Stream.of(names).map(name -> root + "/" + name).toList();
    }

    @Test
    void patternsChooseAmongTheMetalFiles() throws IOException {
        create("top.metal", "._top.metal", "nn/a.metal", "nn/a.h", "nn/parts/b.metal");
        assertEquals(
                paths("nn/a.metal", "nn/parts/b.metal", "top.metal"),
                Sources.in(root, List.of(), List.of()).chosen());
        assertEquals(
                paths("nn/a.metal"),
                Sources.in(root, List.of("nn/**"), List.of("**/parts/*")).chosen());
        assertEquals(
                List.of(),
                Sources.in(root.resolve("none"), List.of(), List.of()).chosen());
    }

    @Test
    void namesakesIncludeExcludedFiles() throws IOException {
        create("a/image_ops.metal", "b/ImageOps.metal", "a-image-ops.metal", "k1.metal", "k2.metal");
        assertEquals(
                paths("a-image-ops.metal", "a/image_ops.metal", "b/ImageOps.metal"),
                Sources.in(root, List.of(), List.of("b/**")).namesakes());
    }
}

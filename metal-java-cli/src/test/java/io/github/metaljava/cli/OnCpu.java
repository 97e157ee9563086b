package io.github.metaljava.cli;

import io.github.metaljava.Batch;
import io.github.metaljava.ComputePipeline;
import io.github.metaljava.Device;
import io.github.metaljava.Grid;
import io.github.metaljava.Library;
import io.github.metaljava.Metal;
import io.github.metaljava.ReproducerFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A test with the CPU device and a folder. */
abstract class OnCpu {
    @TempDir
    Path folder;

    Device device;

    @BeforeEach
    void open() {
        Assumptions.assumeTrue(OS.LINUX.isCurrentOs(), "The CPU device needs Linux");
        device = Metal.open("cpu");
    }

    @AfterEach
    void close() {
        if (device != null) {
            device.close();
        }
    }

    Path write(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    Library everything() throws IOException {
        try (InputStream source = OnCpu.class.getResourceAsStream("everything.metal")) {
            return device.compile(new String(source.readAllBytes(), StandardCharsets.UTF_8));
        }
    }

    ComputePipeline amplify() throws IOException {
        return everything().pipeline("amplify", Map.of("gain", 3));
    }

    /** Saves one dispatch. */
    Path save(ComputePipeline pipeline, Grid grid, Object... arguments) {
        Path file = folder.resolve("saved.repro.zip");
        try (Batch batch = device.newBatch()) {
            batch.dispatch(pipeline, grid, arguments);
            batch.commit(ReproducerFile.at(file)).await();
        }
        return file;
    }
}

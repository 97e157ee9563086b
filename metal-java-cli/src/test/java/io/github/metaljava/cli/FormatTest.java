package io.github.metaljava.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.cli.archive.MalformedReproducerException;
import io.github.metaljava.cli.archive.ReproducerReader;
import io.github.metaljava.internal.archive.Reproducer;
import io.github.metaljava.internal.archive.ReproducerArchive;
import io.github.metaljava.internal.command.SamplerState;
import io.github.metaljava.internal.msl.Scalar;
import io.github.metaljava.internal.msl.TextureKind;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.StorageMode;
import io.github.metaljava.internal.spi.TexelFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files of version 1 are never made anew: every release must open them as they are. */
class FormatTest extends OnCpu {
    private Path copyOf(String resource) throws IOException {
        Path file = folder.resolve(resource);
        try (InputStream bytes = FormatTest.class.getResourceAsStream(resource)) {
            Files.write(file, bytes.readAllBytes());
        }
        return file;
    }

    @Test
    void aSubmissionOfVersion1ReplaysToItsRecordedOutput() throws IOException {
        Path file = copyOf("version-1.repro.zip");

        Run.of("replay", file).exits(0).prints("All 208 bytes of output match");
        for (String op : "compute barrier dispatch copy fill to_texture from_texture multiply".split(" ")) {
            Run.assertMentions(Zips.manifest(file), "\"op\": \"" + op + '"');
        }
        for (String kind : "buffer value threadgroup texture sampler".split(" ")) {
            Run.assertMentions(Zips.manifest(file), "\"kind\": \"" + kind + '"');
        }
        Run.assertMentions(Zips.manifest(file), "\"threads\":", "\"groups\":", "\"indirect\":", "\"at\":");
    }

    @Test
    void aRecordedOverrunThatARuleNowRefusesSaysHowToReachTheFault() throws IOException {
        Path file = copyOf("version-1-overrun.repro.zip");

        String[] report = Run.of("replay", file).exits(1).out().split("It fails here");

        Run.assertMentions(report[0], "wrote out of bounds");
        Run.assertMentions(
                report[1], "before it reached the device", "-Dmetal.validation.skip=buffer-shorter-than-extent");
        System.setProperty("metal.validation.skip", "buffer-shorter-than-extent");
        try {
            Run.of("replay", file).exits(1).prints("It fails here:\n  Work failed");
        } finally {
            System.clearProperty("metal.validation.skip");
        }
    }

    @Test
    void reducingSuchAnOverrunKeepsTheRefusal() throws IOException {
        Path smaller = folder.resolve("smaller.zip");

        Run run = Run.of("reduce", "-o", smaller, copyOf("version-1-overrun.repro.zip"))
                .exits(0)
                .complains("[buffer-shorter-than-extent]", "before it reached the device");

        assertEquals(
                "kernel void overrun(device int* p, uint i [[thread_position_in_grid]]) {\n    p[i] = 0;\n}\n",
                run.out());
        Run.of("replay", smaller).exits(1).prints("It fails here:\n  Kernel 'overrun' accesses p[i]");
    }

    @Test
    void aFailedCompileOfVersion1Recurs() throws IOException {
        String report =
                Run.of("replay", copyOf("version-1-compile.repro.zip")).exits(1).out();

        Run.assertMentions(report.split("It fails here")[1], "program_source:2:", "missing");
    }

    @Test
    void readingAndWritingLosesNothing() throws IOException {
        Path original = copyOf("version-1.repro.zip");
        Path again = folder.resolve("again.zip");
        try (ReproducerReader archive = ReproducerReader.open(original)) {
            ReproducerArchive.write(archive.contents(), again);
        }

        Map<String, byte[]> expected = Zips.read(original);
        Map<String, byte[]> found = Zips.read(again);
        assertEquals(expected.keySet(), found.keySet());
        expected.forEach((name, bytes) -> assertArrayEquals(bytes, found.get(name), name));
    }

    /** The format spells these by the names of constants, which nothing else keeps from being renamed. */
    @Test
    void theWordsOfVersion1StillExist() {
        Map<Class<? extends Enum<?>>, String> words = Map.of(
                Reproducer.Ending.class, "completed unfinished source_error compiler_failure fault",
                CompileRequest.FloatMath.class, "safe relaxed fast",
                CompileRequest.Checks.class, "none standard thorough",
                StorageMode.class, "shared managed private",
                Scalar.class, "bool char uchar short ushort int uint long ulong half bfloat float",
                TextureKind.class, "texture_1d texture_2d texture_2d_array texture_3d",
                TexelFormat.Channels.class, "r rg rgba bgra",
                TexelFormat.Encoding.class, "unorm srgb snorm uint sint float",
                SamplerState.Addressing.class, "clamp_to_edge clamp_to_zero repeat mirrored_repeat");

        words.forEach((type, expected) -> {
            List<String> names = Arrays.stream(type.getEnumConstants())
                    .map(each -> each.name().toLowerCase(Locale.ROOT))
                    .toList();
            assertTrue(names.containsAll(List.of(expected.split(" "))), type + " has " + names);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version": 1             | "version": 2                   | has format version 2, and this release reads up to 1
            "metal-java reproducer"  | "something else"               | is not a metal-java reproducer
            "steps": [               | "steps": [[[[[[[[[[[[[[[[[[[[[ | expected less nesting
            "version": 1             | "version": 1,,                 | its manifest is not JSON at line 3, column 16
            "version": 1             | "version": 1.5                 | manifest.version should be a number from 1 to
            "offset": 4,             | "offset": 18446744073709551620,| .offset should be a number from 0 to
            "message": ""            | "message": null                | manifest.message should be a string
            "pipeline": 3            | "pipeline": 4                  | .pipeline should be a number from 0 to 3
            "offset": 4,             | "offset": -4,                  | .offset should be a number from 0 to
            "size": 12,              | "size": 1099511627776,         | should be an entry of 1099511627776 bytes, not of 12
            "op": "fill"             | "op": "format"                 | .op should be a known command
            "bits": 32               | "bits": 31                     | should be an entry of
            "library-0.metal"        | "../../library-0.metal"        | should be the name of an entry in the archive
            "hex": "0000003f"        | "hex": "0000003"               | should be bytes in hexadecimal
            """)
    void aManifestThatIsWrongIsRefusedWithThePlace(String old, String replacement, String complaint)
            throws IOException {
        Path file = copyOf("version-1.repro.zip");
        Zips.replaceInManifest(file, old, replacement);

        Run.of("replay", file).exits(1).complains(file.toString(), complaint);
    }

    @Test
    void commandsAreCheckedByTheRules() throws IOException {
        Path file = copyOf("version-1.repro.zip");
        Zips.replaceInManifest(file, "\"index\": 0, \"length\": 16", "\"index\": 0, \"length\": 1600000");

        Run.of("replay", file).exits(1).prints("[threadgroup-length-over-limit]");
    }

    @Test
    void entriesAreNeverUnpacked() throws IOException {
        Path file = Files.move(
                copyOf("version-1.repro.zip"),
                Files.createDirectory(folder.resolve("in")).resolve("a.zip"));
        Map<String, byte[]> entries = Zips.read(file);
        entries.put("../escaped.metal", entries.remove("library-0.metal"));
        Zips.write(file, entries);
        Zips.replaceInManifest(file, "library-0.metal", "../escaped.metal");

        Run.of("replay", file).exits(0);

        assertEquals(List.of(file.getParent()), filesIn(folder));
        assertEquals(List.of(file), filesIn(file.getParent()));
    }

    @Test
    void aHugeManifestIsNotRead() throws IOException {
        Path file = folder.resolve("huge.zip");
        Zips.write(file, Map.of("reproducer.json", new byte[(64 << 20) + 1]));

        Run.of("replay", file).exits(1).complains("its manifest has more than 67108864 bytes");
    }

    @Test
    void aManifestThatIsEmptyOrGoesOnAfterItsEndIsRefused() throws IOException {
        Path file = folder.resolve("odd.zip");
        Zips.write(file, Map.of("reproducer.json", new byte[0]));
        Run.of("replay", file).exits(1).complains("manifest should be an object with 'format'");

        Zips.write(file, Map.of("reproducer.json", "{} {}".getBytes(StandardCharsets.UTF_8)));
        Run.of("replay", file).exits(1).complains("its manifest is not JSON at line 1");
    }

    @Test
    void aTruncatedFileAndAnotherArchiveAreToldApart() throws IOException {
        Path file = copyOf("version-1.repro.zip");
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 900));
        Run.of("replay", file).exits(1).complains("is truncated or damaged");

        Zips.write(file, Map.of("holiday.jpg", new byte[1]));
        Run.of("replay", file).exits(1).complains("is not a reproducer: it has no reproducer.json");
    }

    @Test
    void aChangedByteIsRefusedOrChangesNothingThatIsRead() throws IOException {
        Path file = copyOf("version-1.repro.zip");
        byte[] intact = Files.readAllBytes(file);
        String expected = digest(file);
        Random random = new Random(5);
        int refused = 0;
        for (int i = 0; i < 400; i++) {
            byte[] changed = intact.clone();
            changed[random.nextInt(changed.length)] ^= (byte) (1 + random.nextInt(255));
            Files.write(file, changed);
            try {
                assertEquals(expected, digest(file));
            } catch (MalformedReproducerException e) {
                refused++;
            }
        }
        assertTrue(refused > 100, refused + " were refused");
    }

    /** Returns all that is read from a file, by writing it again. */
    private String digest(Path file) throws IOException {
        Path again = folder.resolve("again.zip");
        try (ReproducerReader archive = ReproducerReader.open(file)) {
            ReproducerArchive.write(archive.contents(), again);
        }
        StringBuilder text = new StringBuilder();
        Zips.read(again).forEach((name, bytes) -> text.append(name).append(Arrays.toString(bytes)));
        return text.toString();
    }
}

package io.github.metaljava.portable.toolchain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs({OS.LINUX, OS.MAC})
class CacheTest {
    @TempDir
    Path root;

    private final AtomicInteger made = new AtomicInteger();

    private CacheFolder folder() throws BackendFailure {
        return CacheFolder.firstUsable(List.of(root + "/cache"));
    }

    private String get(ArtifactCache cache, String input) throws Exception {
        return new String(cache.get(List.of(input), () -> (input + made.incrementAndGet()).getBytes(UTF_8)), UTF_8);
    }

    private Path entry(String input) {
        return root.resolve("cache/compiled").resolve(ArtifactCache.key(List.of(input)));
    }

    @Test
    void anEntryIsMadeOnceAndAgainAfterAnyDamage() throws Exception {
        ArtifactCache cache = new ArtifactCache(folder());
        assertEquals("a1", get(cache, "a"));
        assertEquals("a1", get(new ArtifactCache(folder()), "a"));

        byte[] flipped = Files.readAllBytes(entry("a"));
        flipped[0] ^= 1;
        Files.write(entry("a"), flipped);
        assertEquals("a2", get(cache, "a"));

        Files.write(entry("a"), new byte[0]);
        assertEquals("a3", get(cache, "a"));
    }

    @Test
    void trimmingKeepsTheEntriesThatWereUsedLast() throws Exception {
        ArtifactCache cache = new ArtifactCache(folder(), 10);
        get(cache, "a");
        get(cache, "b");
        Files.setLastModifiedTime(entry("a"), FileTime.fromMillis(1000));
        Files.setLastModifiedTime(entry("b"), FileTime.fromMillis(2000));
        get(cache, "a");

        cache.trim();

        assertTrue(Files.exists(entry("a")));
        assertFalse(Files.exists(entry("b")));
    }

    @Test
    void theFolderIsMadePrivateAndClearedOfWhatAKilledProcessLeft() throws Exception {
        Path abandoned = folder().newScratchFile().path();
        Path inUse = folder().newScratchFile().path();
        Files.setLastModifiedTime(abandoned, FileTime.fromMillis(1000));
        Files.setPosixFilePermissions(root.resolve("cache"), PosixFilePermissions.fromString("rwxrwxrwx"));

        folder();

        assertEquals("rwx------", PosixFilePermissions.toString(Files.getPosixFilePermissions(root.resolve("cache"))));
        assertFalse(Files.exists(abandoned));
        assertTrue(Files.exists(inUse));
    }

    @Test
    void anUnusableFolderGivesWayToTheNextOrIsExplained() throws Exception {
        String blocked = Files.createFile(root.resolve("file")) + "/cache";

        CacheFolder fallback = CacheFolder.firstUsable(List.of(blocked, root + "/second"));
        String message = assertThrows(BackendFailure.class, () -> CacheFolder.firstUsable(List.of(blocked)))
                .getMessage();

        assertTrue(fallback.subfolder("x").startsWith(root.toRealPath().resolve("second")));
        assertTrue(message.contains(blocked) && message.contains("XDG_CACHE_HOME"), message);
    }

    @Test
    void racingUsersGetAWorkingClangAndATruncatedOneIsUnpackedAgain() throws Exception {
        Callable<Path> clang = () -> new Toolchain(folder()).clang();
        try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
            for (Future<Path> found : threads.invokeAll(List.of(clang, clang, clang))) {
                assertTrue(Files.isExecutable(found.get()));
            }
        }
        Files.write(clang.call(), new byte[10]);

        byte[] output = new ToolRunner(new Toolchain(folder()))
                .clang(List.of("-E", "-P", "-xc"), "__clang_major__", Culprit.SOURCE);

        assertEquals("20", new String(output, UTF_8).strip());
    }
}

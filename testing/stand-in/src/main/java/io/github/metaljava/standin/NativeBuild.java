package io.github.metaljava.standin;

import io.github.metaljava.internal.spi.BackendFailure;
import io.github.metaljava.portable.platform.Platform;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Compiles the C that lies beside these classes into a shared library, in the build folder that holds them. */
final class NativeBuild {
    private static final String SOURCES = "io/github/metaljava/standin/c";
    private static final List<String> FLAGS = List.of(
            "-std=gnu23",
            "-O2",
            "-fPIC",
            "-nostdinc",
            "-fvisibility=hidden",
            "-fno-strict-aliasing",
            "-fno-stack-protector",
            "-Wall",
            "-Wextra",
            "-Werror");

    private NativeBuild() {}

    /** Returns the library for this machine. It is built only if its source has changed. */
    static Path library() throws BackendFailure, IOException {
        return library(Platform.current());
    }

    static Path library(Platform platform) throws BackendFailure, IOException {
        Path classes = classPathEntry();
        SortedMap<String, byte[]> sources = sources(classes);
        Path builds = Files.createDirectories(classes.resolveSibling("native"));
        Path library = builds.resolve(platform.triple() + "-" + digest(sources) + ".so");
        if (!Files.exists(library)) {
            Path scratch = Files.createTempDirectory(builds, "scratch");
            try {
                // The move is atomic, so JVMs that build at the same time do no harm.
                Files.move(build(sources, platform, scratch), library, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                delete(scratch);
            }
        }
        return library;
    }

    private static Path build(SortedMap<String, byte[]> sources, Platform platform, Path folder)
            throws BackendFailure, IOException {
        Toolchain toolchain = Toolchain.ofUser();
        List<String> compile =
                new ArrayList<>(List.of(toolchain.clang().toString(), "--target=" + platform.triple(), "-c"));
        compile.addAll(FLAGS);
        if (platform == Platform.LINUX_ARM64) {
            // Otherwise atomics call into libgcc.
            compile.add("-mno-outline-atomics");
        }
        List<String> link = new ArrayList<>(List.of(
                toolchain.linker().toString(),
                "-shared",
                "-Bsymbolic",
                "--eh-frame-hdr",
                "-soname",
                StandIn.BARE_NAME,
                "-o",
                StandIn.BARE_NAME));
        for (Map.Entry<String, byte[]> source : sources.entrySet()) {
            Path file = folder.resolve(source.getKey());
            Files.createDirectories(file.resolveSibling(""));
            Files.write(file, source.getValue());
            if (!source.getKey().endsWith(".h")) {
                compile.add(source.getKey());
                link.add(file.getFileName().toString().replaceFirst("\\.[cS]$", ".o"));
            }
        }
        run(compile, folder);
        run(link, folder);
        return folder.resolve(StandIn.BARE_NAME);
    }

    private static void run(List<String> command, Path folder) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command.getFirst() + " failed:\n" + output);
        }
    }

    private static Path classPathEntry() throws IOException {
        try {
            return Path.of(NativeBuild.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }

    private static SortedMap<String, byte[]> sources(Path classPathEntry) throws IOException {
        if (Files.isDirectory(classPathEntry)) {
            return read(classPathEntry.resolve(SOURCES));
        }
        try (FileSystem jar = FileSystems.newFileSystem(classPathEntry)) {
            return read(jar.getPath(SOURCES));
        }
    }

    private static SortedMap<String, byte[]> read(Path root) throws IOException {
        SortedMap<String, byte[]> sources = new TreeMap<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                sources.put(root.relativize(file).toString(), Files.readAllBytes(file));
            }
        }
        return sources;
    }

    private static String digest(SortedMap<String, byte[]> sources) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update((FLAGS + " " + sources.keySet()).getBytes(StandardCharsets.UTF_8));
            sources.values().forEach(digest::update);
            return HexFormat.of().formatHex(digest.digest(), 0, 8);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}

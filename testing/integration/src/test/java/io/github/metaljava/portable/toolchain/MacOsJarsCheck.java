package io.github.metaljava.portable.toolchain;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.integration.macos.MachO;
import io.github.metaljava.portable.platform.Platform;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Unpacks the real jars for macOS, which {@code bin/check-macos} puts on the class path. */
class MacOsJarsCheck {
    /** Every macOS has these, without Xcode. */
    private static final Set<String> SYSTEM = Set.of(
            "/usr/lib/libSystem.B.dylib",
            "/usr/lib/libc++.1.dylib",
            "/usr/lib/libz.1.dylib",
            "/usr/lib/libedit.3.dylib",
            "/System/Library/Frameworks/CoreFoundation.framework/Versions/A/CoreFoundation",
            "/System/Library/Frameworks/CoreServices.framework/Versions/A/CoreServices");

    @ParameterizedTest
    @EnumSource(names = {"MACOS_ARM64", "MACOS_X86_64"})
    void theProgramsFindAllThatTheyNeedBesideThemOrInTheSystem(Platform platform, @TempDir Path cache)
            throws Exception {
        Path folder = Installation.ensure(
                CacheFolder.firstUsable(List.of(cache.toString())), platform, LlvmArchive.find(platform));

        for (String program : List.of("clang", "ld.lld")) {
            assertTrue(Files.isExecutable(folder.resolve(program)), program);
            assertTrue(check(folder.resolve(program), platform).searchPaths().contains("@loader_path/"), program);
        }
    }

    private static MachO check(Path path, Platform platform) throws Exception {
        MachO file = new MachO(Files.readAllBytes(path));
        file.assertBuiltFor(platform, 13, 7);
        if (platform == Platform.MACOS_ARM64) {
            file.assertSigned();
        }
        for (String library : file.libraries()) {
            if (!SYSTEM.contains(library)) {
                Path name = Path.of(library).getFileName();
                assertEquals("@rpath/" + name, library);
                check(path.resolveSibling(name), platform);
            }
        }
        return file;
    }
}

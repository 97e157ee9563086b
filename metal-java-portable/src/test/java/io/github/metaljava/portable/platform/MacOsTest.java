package io.github.metaljava.portable.platform;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.platform.OperatingSystem.Mapping;
import io.github.metaljava.portable.toolchain.Resource;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Our calls of libSystem, on a library that imitates it. On a Mac, every test of the CPU device uses the real one. */
@EnabledOnOs({OS.LINUX, OS.MAC})
class MacOsTest {
    private static MacOs mac;

    @BeforeAll
    static void buildTheImitation(@TempDir Path folder) throws Exception {
        ToolRunner tools = new ToolRunner(Toolchain.ofUser());
        byte[] object = tools.clang(
                List.of("--target=" + Platform.current().triple(), "-xc", "-c", "-fPIC", "-fno-stack-protector"),
                Resource.text(MacOsTest.class, "libSystem.c"),
                Culprit.COMPILER);
        Path library = Files.write(folder.resolve("imitation"), tools.link(List.of(), object));
        mac = new MacOs("arm64", SymbolLookup.libraryLookup(library, Arena.global()));
    }

    @Test
    void theHostIsDescribedEvenWithoutTheSysctlsOfIntelProcessors() throws Exception {
        assertEquals("Apple M2", mac.host().processor());
        assertEquals(24L << 30, mac.host().memoryBytes());
    }

    @Test
    void theMemoryOfAProcessIncludesWhatIsCompressed() {
        assertEquals(5L << 30, mac.memoryBytes(42));
        assertEquals(0, mac.memoryBytes(43));
    }

    @Test
    void mappingsStartWithTheOneThatHasTheAddress() {
        assertEquals(
                List.of(
                        new Mapping(0x1_0000_4000L, 0x1_0000_c000L, true, true),
                        new Mapping(0x1_0000_c000L, 0x1_0001_0000L, true, false),
                        new Mapping(0x2_0000_0000L, 0x2_0000_4000L, false, false)),
                mac.mappings(0x1_0000_8000L).toList());
        assertEquals(List.of(), mac.mappings(0x2_0000_4000L).toList());
    }

    @Test
    @EnabledOnOs(OS.MAC)
    void libSystemHasEverySymbolOfItsStub() throws Exception {
        List<String> symbols = Pattern.compile("(?<= _)\\w+")
                .matcher(Resource.text(MacOs.class, "libSystem.tbd"))
                .results()
                .map(each -> each.group())
                .toList();
        SymbolLookup libSystem = Linker.nativeLinker().defaultLookup();

        assertTrue(symbols.contains("memcpy"));
        assertEquals(
                List.of(),
                symbols.stream().filter(name -> libSystem.find(name).isEmpty()).toList());
    }
}

package io.github.metaljava.maven;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.maven.plugin.MojoFailureException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdksTest {
    @TempDir
    Path root;

    private Path jdk(String folder, String version) throws IOException {
        Path home = root.toRealPath().resolve(folder);
        Path java =
                Files.createFile(Files.createDirectories(home.resolve("bin")).resolve("java"));
        assertTrue(java.toFile().setExecutable(true));
        Files.writeString(home.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"\n");
        return home;
    }

    @Test
    void takesTheFirstThatIsNewEnoughAndWhole() throws Exception {
        Path broken = jdk("broken", "25");
        Files.delete(broken.resolve("bin/java"));
        Path good = jdk("good", "25.0.3");
        List<Path> homes = List.of(root, jdk("8", "1.8.0_452"), jdk("24", "24.0.2"), broken, good, jdk("later", "26"));
        assertEquals(good.resolve("bin/java"), Jdks.choose("Mac OS X", homes));
    }

    @Test
    void saysWhatIsMissing() throws Exception {
        List<Path> old = List.of(jdk("17", "17.0.15"));
        assertTrue(assertThrows(MojoFailureException.class, () -> Jdks.choose("Linux", old))
                .getMessage()
                .contains("needs JDK 25 or later"));
        List<Path> good = List.of(jdk("25", "25"));
        assertTrue(assertThrows(MojoFailureException.class, () -> Jdks.choose("Windows 11", good))
                .getMessage()
                .contains("needs clang, which metal-java has for Linux and macOS, but not for Windows 11"));
    }

    @Test
    void looksInVariablesAndFollowsLinksOnThePath() throws Exception {
        Path named = jdk("named", "25");
        Path linked = jdk("linked", "25");
        Files.createSymbolicLink(root.resolve("java"), linked.resolve("bin/java"));
        Map<String, String> variables = Map.of(
                "JAVA_HOME",
                "",
                "JAVA_HOME_25_X64",
                named.toString(),
                "OTHER_HOME",
                jdk("other", "25").toString(),
                "PATH",
                "/nowhere::" + root);
        assertEquals(List.of(named, linked), Jdks.inEnvironment(variables).toList());
    }

    @Test
    void looksInBundlesAndWhereVersionManagersInstall() throws Exception {
        List<Path> installed = List.of(
                jdk("Library/Java/JavaVirtualMachines/temurin-25.jdk/Contents/Home", "25"),
                jdk(".sdkman/candidates/java/25-tem", "25"));
        assertTrue(Jdks.inUsualPlaces(root.toRealPath().toFile()).toList().containsAll(installed));
    }
}

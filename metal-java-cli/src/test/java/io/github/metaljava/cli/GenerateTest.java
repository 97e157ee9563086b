package io.github.metaljava.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.Device;
import io.github.metaljava.portable.msl.FrontEnd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command {@code generate}, and how its interfaces find their sources again. */
class GenerateTest {
    private static final String SUM = """
            #include "parts/near.h"
            #include <far.h>
            #if __has_include("optional.h") || !__has_include("parts/unread.h")
            #error wrong headers
            #endif
            kernel void sum(device int* out) { *out = NEAR + FAR + DEEP + GIVEN + __METAL_VERSION__ * 1000; }
            """;
    private static final String RUN_SUM = """
            DeviceBuffer.OfInt out = device.newInts(1);
            try (SumKernels kernels = SumKernels.load(device)) { kernels.sum(ONE, out); }
            if (out.get(0) != 300_127) throw new AssertionError(out.get(0));
            """;

    private Path folder;
    private UserProject project;

    @BeforeEach
    void makeProject(@TempDir Path temporary) {
        folder = temporary;
        project = new UserProject(folder.resolve("a project"));
    }

    private static Run generateSum(UserProject project, Object... more) throws IOException {
        project.write("resources/my/lib/sum.metal", SUM);
        project.write("resources/my/lib/parts/near.h", "#pragma once\n#define NEAR 1\n");
        project.write("resources/my/lib/parts/unread.h", "");
        project.write(
                "include/far.h",
                "// \\u002a/ $L \"é\" " + "long ".repeat(20_000) + "\n#include \"../deep.h\"\n#define FAR 2\n");
        project.write("deep.h", "#define DEEP 4\n");
        List<Object> options =
                new ArrayList<>(List.of("-I", project.root().resolve("include"), "-DGIVEN=120", "--std=3.0"));
        options.addAll(List.of(more));
        Run run = project.generate(options.toArray()).exits(0);
        Files.delete(project.root().resolve("include/far.h"));
        Files.delete(project.root().resolve("deep.h"));
        return run;
    }

    @Test
    void loadUsesTheMacrosTheLanguageAndTheHeadersOfTheBuildUnlessTheCallerGivesOthers() throws Exception {
        generateSum(project);
        project.run(RUN_SUM + """
                SumKernels.load(device, CompileOptions.defaults().withMacro("GIVEN", 0)).sum(ONE, out);
                assertEquals(300_007, out.get(0));
                """);
    }

    @Test
    void aChangedOrMissingResourceIsRefusedButOtherLineEndsAreNot() throws Exception {
        generateSum(project);
        project.write("resources/my/lib/sum.metal", "\ufeff" + SUM.replace("\n", "\r\n"));
        project.run(RUN_SUM);

        String refused = "assertRefused(\"kernel-interface-mismatch\", () -> SumKernels.load(device), \"%s\");";
        Path header = project.write("resources/my/lib/parts/near.h", "#define NEAR 2\n");
        project.run(refused.formatted("'my/lib/parts/near.h' has changed"));
        Files.delete(header);
        project.run(refused.formatted("'my/lib/parts/near.h', which is missing"));
        project.write("resources/my/lib/sum.metal", SUM.replace("int*", "float*"));
        project.run(refused.formatted("'my/lib/sum.metal' has changed"));
    }

    @Test
    void anotherLibrarysResourceOfTheSameNameDoesNoHarm() throws Exception {
        generateSum(project);
        project.write("other/my/lib/sum.metal", "kernel void theirs() {}");
        project.run(RUN_SUM, project.root().resolve("other"));
    }

    @Test
    void aModuleInAJarThatOpensNothingLoadsItsKernels() throws Exception {
        project.with("types.metal");
        generateSum(project);
        project.write("generated/module-info.java", "module app { requires io.github.metaljava; }");
        project.write("generated/example/App.java", """
                package example;
                import io.github.metaljava.*;
                class App {
                    static final Grid ONE = Grid.threads(1);
                    void main() {
                        Device device = Metal.open("cpu");
                        %s
                        DeviceBuffer.OfFloat to = device.newFloats(1);
                        TypesKernels.load(device).work(ONE, new TypesKernels.Job(device.floatsOf(42), to, 1));
                        System.out.print("got " + to.get(0));
                    }
                }
                """.formatted(RUN_SUM));
        project.javac(project.sources(), "-p", UserProject.home(Device.class));
        String jar = folder.resolve("app.jar").toString();
        String[] pack = {
            "cf",
            jar,
            "-C",
            project.classes().toString(),
            ".",
            "-C",
            project.resources().toString(),
            "."
        };
        assertEquals(0, ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, pack));

        Path portable = UserProject.home(FrontEnd.class);
        Process java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=io.github.metaljava.portable",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-p",
                        jar + ":" + UserProject.home(Device.class) + ":" + portable,
                        "-m",
                        "app/example.App")
                .redirectErrorStream(true)
                .start();
        Run.assertMentions(java.inputReader().readAllAsString(), "got 42.0");
        assertEquals(0, java.waitFor());
    }

    @Test
    void theOutputDoesNotDependOnWhereTheProjectIsAndIsNotWrittenTwice() throws IOException {
        UserProject moved = new UserProject(folder.resolve("else/where"));
        generateSum(project);
        generateSum(moved);
        assertEquals(project.generated("SumKernels"), moved.generated("SumKernels"));

        Path file =
                Files.setLastModifiedTime(project.sources().resolve("example/SumKernels.java"), FileTime.fromMillis(0));
        generateSum(project);
        assertEquals(0, Files.getLastModifiedTime(file).toMillis());
    }

    @Test
    void theDepfileListsWhatWasReadMissedAndWritten() throws IOException {
        Path depfile = folder.resolve("deps/list.tsv");
        generateSum(project, "--depfile", depfile);
        List<String> facts = Files.readAllLines(depfile).stream()
                .map(line -> line.replace(project.root() + "/", "").replace("\tresources/my/lib/sum.metal\t", " "))
                .toList();
        assertEquals(
                List.of(
                        "input resources/my/lib/sum.metal",
                        "input resources/my/lib/parts/near.h",
                        "input include/far.h",
                        "input deep.h",
                        "input resources/my/lib/parts/unread.h",
                        "absent resources/my/lib/optional.h",
                        "absent include/optional.h",
                        "absent resources/optional.h",
                        "output generated/example/SumKernels.java"),
                facts);
    }

    @Test
    void anErrorHasItsFileLineAndHintAndTheOtherFilesAreStillGenerated() throws IOException {
        Path header = project.write("resources/a/bad.h", "\nconstant double x = 1;\n");
        project.write("resources/a/bad.metal", "#include \"bad.h\"\n");
        Path warned = project.write("resources/b/good.metal", "#warning careful\nkernel void k() {}\n");
        Path depfile = folder.resolve("deps");
        project.generate("--depfile", depfile)
                .exits(1)
                .complains(header + ":2:", ": error: ", "Hint: MSL has no double", warned + ":1:2: warning: careful");
        Run.assertMentions(Files.readString(depfile), "warning\t" + warned + "\t" + warned + ":1:2: warning: careful");
        Run.assertMentions(project.generated("GoodKernels"), "void k(");
        assertFalse(Files.exists(project.sources().resolve("example/BadKernels.java")));
    }

    @Test
    void filesOfOneNameGetTheirFoldersAlsoWhenOnlyOneIsGenerated() throws Exception {
        for (String name : List.of("x/a/util", "x/b/util", "my_ops", "my-ops", "3d")) {
            project.write("resources/" + name + ".metal", "kernel void k() {}");
        }
        project.generate(project.resources().resolve("x/b/util.metal")).exits(0).prints("/BUtilKernels.java");
        project.generate()
                .exits(0)
                .prints("/AUtilKernels.java", "/MyOpsKernels.java", "/MyOpsKernels_.java", "/_3dKernels.java");
        project.compile();
    }

    @Test
    void aFilterChoosesKernels() throws IOException {
        project.with("image_ops.metal")
                .generate("--kernels", "box_*", "--kernels", "b?end")
                .exits(0);
        String text = project.generated("ImageOpsKernels");
        assertTrue(text.contains("void boxBlur(") && text.contains("void blend(") && !text.contains("reverse"), text);
        project.generate("--kernels", "boxBlur").exits(0).complains("warning: the filter matches none", "'blend'");
    }

    @Test
    void wrongArgumentsAreNamed() throws IOException {
        project.generate().exits(1).complains("There is no folder");
        project.with("image_ops.metal");
        project.generate(project.write("outside.metal", "")).exits(2).complains("outside.metal is not under");
        project.generate(project.resources().resolve("no.metal")).exits(1).complains("There is no file");
        Run.of("generate", "--package", "my.int", "--output", folder, "--resources", folder)
                .exits(2)
                .complains("'my.int'");
        project.write("generated", "a file");
        project.generate().exits(1).complains("image_ops.metal:1:1: error: ", "generated");
    }
}

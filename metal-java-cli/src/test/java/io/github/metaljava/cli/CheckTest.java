package io.github.metaljava.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class CheckTest extends OnCpu {
    private static final String TILED = """
            constant uint tile [[function_constant(0)]];
            constant half2 scale [[function_constant(1)]];
            kernel void tiled(device float* x) { x[0] = tile * (is_function_constant_defined(scale) ? scale.y : 1); }
            """;

    @Test
    void headersAndMacrosReachTheCompiler() throws IOException {
        write("include dir/sizes.h", "#define WIDTH (4 * FACTOR)\n");
        Path file = write("a.metal", """
                #include "sizes.h"
                static_assert(WIDTH == 12 && FLAG == 1 && __METAL_VERSION__ == 300, "");
                kernel void one(device int* x) { x[0] = WIDTH; }
                kernel void two(device int* x) { x[0] = 2; }
                """);

        Run run = Run.of("check", "-I", folder.resolve("include dir"), "-DFACTOR=3", "-D", "FLAG", "--std=3.0", file);

        assertEquals(file + ": 2 kernels built\n", run.exits(0).out());
        Run.of("check", file).exits(1).complains("a.metal:1:", "'sizes.h' file not found");
    }

    @Test
    void aFolderStandsForItsSourcesAtAnyDepth() throws IOException {
        Path good = write("kernels/a.metal", TILED);
        Path bad = write("kernels/deep/er/b.metal", "wrong");
        write("kernels/c.h", "wrong");

        Run.of("check", folder.resolve("kernels"))
                .exits(1)
                .prints(good + ": 1 kernel built", bad + ": failed", "1 of 2 files passed");
    }

    @Test
    void inspectShowsEachExtentOrWhyThereIsNone() throws IOException {
        Path file = write("a.metal", """
                kernel void gather(device const uint* from, device const int* table, device int* out,
                                   uint i [[thread_position_in_grid]]) {
                    out[2 * i] = table[from[i]];
                }
                """);

        String text = Run.of("inspect", file).exits(0).out();

        assertTrue(text.matches("(?s).*'from'[^\\n]*\\n +extent: \\[threads[^\\n]*a.metal:3\\).*"), text);
        assertTrue(text.matches("(?s).*'table'[^\\n]*\\n +no extent: [^\\n]*contents.*"), text);
    }

    @Test
    void warningsArePrintedAndFailNothing() throws IOException {
        Path file = write("a.metal", "kernel void k(device int* x) {\n    int spare;\n}\n");

        Run.of("check", file).exits(0).complains(file + ":2:9: warning: unused variable 'spare'");
    }

    @Test
    void errorsLookLikeACompilersAndOtherFilesAreStillChecked() throws IOException {
        Path bad = write("bad.metal", "kernel void k(device int* x) {\n    x[0] = missing;\n}\n");
        Path good = write("good.metal", TILED);

        Run run = Run.of("check", bad, folder.resolve("absent.metal"), good);

        run.exits(1).prints(bad + ": failed", good + ": 1 kernel built", "1 of 3 files passed");
        assertTrue(
                run.err()
                        .lines()
                        .anyMatch(line -> line.matches(Pattern.quote(bad + ":2:") + "\\d+: error: .*missing.*")),
                run.err());
    }

    @Test
    void aKernelThatCompilesButHasNoPipelineFails() throws IOException {
        Path file = write("a.metal", """
                kernel void fine(device int* x) { x[0] = 2; }
                kernel void greedy(device float* x, uint i [[thread_position_in_grid]]) {
                    threadgroup float tile[9000];
                    tile[i] = x[i];
                    x[i] = tile[8999 - i];
                }
                """);

        Run.of("check", file).exits(1).prints("1 of 2 kernels built").complains("kernel 'greedy'", "36000");
    }

    @Test
    void functionConstantsAreTakenOrGuessed() throws IOException {
        Path file = write("good.metal", TILED);

        Run.of("check", file).exits(0).complains("1 required function constant had no value");
        assertEquals("", Run.of("check", "--constant", "tile=1", file).exits(0).err());
        Run.of("check", "--constant", "tile=4294967296", file).exits(1).complains("has the type uint, and cannot be");
        Run.of("check", "--constant", "scale=1,2,3", file).exits(1).complains("has the type half2");
        Run.of("check", "--constant", "scale=70000", file).exits(1).complains("has the type half2");
        Run.of("check", "--constant", "tyle=1", file).exits(1).complains("No kernel uses a function constant 'tyle'");
    }

    @Test
    void constantsGivenAsTextReachTheKernel() {
        ConstantChoices choices = new ConstantChoices(Map.of("tile", "0x10", "scale", "3, 0.25"));
        DeviceBuffer.OfFloat x = device.newFloats(1);

        choices.pipeline(device.compile(TILED), "tiled").run(Grid.threads(1), x);

        assertEquals(4, x.get(0));
    }

    @Test
    void inspectShowsParametersConstantsAndLayouts() throws IOException {
        Path file = write("a.metal", """
                constant bool fused [[function_constant(3)]];
                struct Cell { char tag; float3 position; };
                struct Board { short size; Cell cells[2]; };
                kernel void play(constant Board& board [[buffer(2)]], device float* out, threadgroup int* tile) {
                    out[0] = board.cells[1].position.y + fused;
                }
                """);

        Run.of("inspect", file)
                .exits(0)
                .prints("kernel play", "'fused' [[function_constant(3)]]: bool", "'tile' [[threadgroup(0)]]", """
                          'board' [[buffer(2)]]: read-only struct, 80 bytes each
                              offset   size
                                   0      2  short size
                                  16     64  struct[2] cells
                                  16      1    char tag
                                  32     16    float3 position
                        """);
        Run.of("inspect", "--kernel", "pley", file).exits(1).complains("has no kernel 'pley'", "play");
    }

    @Test
    void aDamagedMetallibIsNamed() throws IOException {
        Path file = write("a.metallib", "MTLB");

        Run.of("inspect", file).exits(1).complains("a.metallib is truncated");
        Run.of("check", file).exits(1).complains("a.metallib is truncated");
    }
}

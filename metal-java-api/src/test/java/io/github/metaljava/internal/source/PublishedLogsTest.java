package io.github.metaljava.internal.source;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** What Apple's compiler has printed on other people's Macs, cut short. Each comment names the report on GitHub. */
class PublishedLogsTest {
    private static List<String> places(String log) {
        return CompilerLog.parse(log).stream()
                .map(entry -> String.join("|", entry.severity(), entry.file(), entry.line() + ":" + entry.column()))
                .toList();
    }

    private static void assertHint(String start, String log, String source) {
        List<String> hints = Hints.forFailure(CompilerLog.parse(log), source);
        assertEquals(1, hints.size(), hints::toString);
        assertTrue(hints.getFirst().startsWith(start), hints::toString);
    }

    /** ml-explore/mlx, issue 3337. */
    @Test
    void errorsNameTheFileOfALineDirectiveAndGetAHint() {
        String log = """
                kernels/utils.h:64:25: error: unknown type name 'bfloat16_t'
                kernels/utils.h:144:12: error: no template named 'vec'; did you mean 'metal::vec'?
                """;
        assertEquals(List.of("error|kernels/utils.h|64:25", "error|kernels/utils.h|144:12"), places(log));
        assertHint("Write 'using namespace metal;'", log, "");
    }

    /** EricLBuehler/mistral.rs, issue 1116. */
    @Test
    void anErrorInApplesHeaderKeepsTheNoteWithTheUsersLine() {
        String header = "/System/Library/PrivateFrameworks/GPUCompiler.framework/Versions/31001/Libraries/lib/clang"
                + "/31001.720/include/metal/metal_matrix";
        String log = """
                In module 'monolithic_metal' imported from <built-in>:1:
                %s:20:83: error: failed requirement 'is_scalar<_MLX_BFloat16>::value'
                program_source:263:9: note: in instantiation of default argument
                typedef matrix<bfloat16_t, 4, 4> bfloat4x4;
                        ^~~~~~~~~~~~~~~~~~~~~~~~
                """.formatted(header);
        assertEquals(List.of("error|" + header + "|20:83", "note|program_source|263:9"), places(log));
    }

    /** DTolm/VkFFT, issue 11. */
    @Test
    void anArraySizedAtRunTimeGetsAHint() {
        String log = """
                program_source:353:29: error: variable length arrays are not supported in Metal
                    threadgroup float2 sdata[_891];
                """;
        assertHint("An array in a kernel needs a size", log, "");
    }

    /** KhronosGroup/MoltenVK, issue 112. */
    @Test
    void aKeywordAsANameGetsAHintAlthoughNoErrorNamesIt() {
        String log = """
                Compilation failed:

                program_source:9:21: error: 'attribute' attribute cannot be applied to types
                program_source:9:5: warning: declaration does not declare anything
                """;
        assertEquals(List.of("error|program_source|9:21", "warning|program_source|9:5"), places(log));
        assertHint("'vertex' is a keyword", log, "float4 vertex [[attribute(0)]];");
    }

    /** libretro/RetroArch, issue 14670. */
    @Test
    void aFatalErrorIsAnError() {
        String log = "program_source:1607:277: fatal error: bracket nesting level exceeded maximum of 256";
        assertEquals(List.of("error|program_source|1607:277"), places(log));
    }

    /** KhronosGroup/MoltenVK, issue 302. */
    @Test
    void theWarningsOfASuccessfulCompileFollowAHeading() {
        String log = """
                Compilation succeeded with:\s

                program_source:94:11: warning: unused variable '_89'
                    float _89 = 0.0;
                          ^
                """;
        assertEquals(
                List.of(new CompilerLog.Entry("program_source", 94, 11, "warning", "unused variable '_89'")),
                CompilerLog.parse(log));
    }
}

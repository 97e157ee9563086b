package io.github.metaljava.portable.msl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import io.github.metaljava.internal.spi.DeviceDescription.GroupSize;
import io.github.metaljava.portable.msl.syntax.Attributes;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class FrontEndTest {
    private static final MslVersion LATEST = new MslVersion(3, 2);

    private static CompiledSource compile(String source, MslVersion language, FloatMath math) throws Exception {
        return new FrontEnd(Toolchain.ofUser()).compile(new CompileRequest(source, language, math));
    }

    private static CompiledSource compile(String source) throws Exception {
        return compile(source, LATEST, FloatMath.FAST);
    }

    /** Returns a source whose IR is too long for one batch. */
    private static String longSource(String first, String last) {
        String statements = "p[0] += p[1] * p[2];\n".repeat(40);
        return IntStream.range(0, 200)
                .mapToObj(i -> "kernel void k" + i + "(device float* p) {\n" + statements + "}\n")
                .collect(Collectors.joining("", first + "\n", last));
    }

    @Test
    void whateverChangesTheResultMissesTheCache() throws Exception {
        String source = """
                #if __METAL_VERSION__ < 320
                kernel void old() {}
                #elif defined(__FAST_MATH__)
                kernel void fast() {}
                #else
                kernel void NAME() {}
                #endif
                """;
        for (int round = 0; round < 2; round++) {
            assertEquals(List.of("fast"), compile(source).kernelNames());
            assertEquals(
                    List.of("old"),
                    compile(source, new MslVersion(3, 1), FloatMath.FAST).kernelNames());
            assertEquals(
                    List.of("NAME"), compile(source, LATEST, FloatMath.SAFE).kernelNames());
            assertEquals(
                    List.of("other"),
                    compile("#define NAME other\n" + source, LATEST, FloatMath.SAFE)
                            .kernelNames());
        }
    }

    @Test
    void aKernelsUnitHasWhatItReachesAndNoOtherKernel() throws Exception {
        CompiledSource compiled = compile(longSource("""
                extern "C" float unrelated(float x) { return x; }
                struct Odd { float x; float operator%(float y) { return x + y + "@"[0] + "!99999999999"[0]; } };
                extern "C" float helper(float x) { return Odd{x} % 2; }""", "kernel void last(device Odd* p) { p->x = helper(1); }"));
        assertEquals(201, compiled.kernelNames().size());
        MslLibrary unit = compiled.unitOf("last");
        assertEquals(
                List.of("last"),
                unit.kernels().stream().map(KernelDeclaration::name).toList());
        assertEquals(4, unit.kernel("last").resources().getFirst().element().size());
        assertTrue(unit.module().function("helper").isPresent());
        assertTrue(unit.module().function("unrelated").isEmpty());
        assertTrue(compiled.module().function("unrelated").isPresent());
    }

    @Test
    void twoKernelsOfOneNameAreFoundHoweverFarApart() {
        String source = longSource("kernel void twice() {}", "[[host_name(\"twice\")]] kernel void again() {}");
        String message =
                assertThrows(CompileFailure.class, () -> compile(source)).getMessage();
        assertTrue(message.contains("there is already a kernel named 'twice'"), message);
    }

    @Test
    void aRequiredGroupSizeIsReflected() throws Exception {
        String source = "[[required_threads_per_threadgroup(8, 2 * 2, 1)]] kernel void a() {} kernel void b() {}";
        CompiledSource compiled = compile(source);
        assertEquals(
                Optional.of(new GroupSize(8, 4, 1)),
                compiled.unitOf("a").kernel("a").requiredSize());
        assertEquals(Optional.empty(), compiled.unitOf("b").kernel("b").requiredSize());
        assertTrue(compiled.warnings().contains("needs MSL 4.0"), compiled.warnings());
        assertEquals("", compile(source, new MslVersion(4, 0), FloatMath.FAST).warnings());
    }

    @Test
    void theRewritingKnowsEveryThreadPosition() {
        assertEquals(
                Stream.of(ThreadAttribute.values()).map(String::valueOf).collect(Collectors.toSet()),
                Attributes.POSITIONS);
    }

    @Test
    void aSourceWhoseLiteralsAreCastIsParsedOnce() {
        assertEquals(
                Optional.empty(),
                new BfloatConversions("bfloat b = bfloat(1.0f);\nfloat f = 1.0f;").withInexactLiterals());
        assertEquals(Optional.of("bfloat b = .1f ;"), new BfloatConversions("bfloat b = 1.0f;").withInexactLiterals());
    }
}

package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import io.github.metaljava.portable.toolchain.ResourceLimits;
import io.github.metaljava.portable.toolchain.ToolRunner;
import io.github.metaljava.portable.toolchain.Toolchain;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A module whose checksum is right may still be damaged, or hold what no compiler of MSL writes. */
class AirRefusalTest extends Rig {
    private static final String STORE = "store i32 1, ptr addrspace(1) %out";

    private String refusalOf(byte[] library) {
        CompileFailure failure =
                assertThrows(CompileFailure.class, () -> pipeline(own(device.load(library, Checks.BOUNDS)), "k"));
        assertEquals(Culprit.SOURCE, failure.culprit(), failure.getMessage());
        return failure.getMessage();
    }

    private void assertRefused(String rest, String body, String... reasons) throws Exception {
        assertMentions(refusalOf(Air.library(Air.module(rest, body, Air.ints("out", 0), Air.ID))), reasons);
    }

    @Test
    void nothingOutsideTheModuleCanBeReached() throws Exception {
        assertRefused("declare void @abort()", "call void @abort()", "'abort'", "outside its module");
        assertRefused(
                "declare void @__metal_threadgroup_barrier()", "call void @__metal_threadgroup_barrier()", "outside");
        assertRefused("@environ = external global ptr", "store ptr null, ptr @environ", "'environ'", "outside");
        assertRefused(
                "@id = internal addrspace(2) externally_initialized global i32 undef",
                "%v = load i32, ptr addrspace(2) @id",
                "'id'",
                "outside");
        assertRefused(
                "declare void @exit()", "store ptr @exit, ptr addrspace(1) %out", "address of the function 'exit'");
        assertRefused("", "%f = load ptr, ptr addrspace(1) %out\ncall void %f()", "through a pointer");
        assertRefused("", "call void asm sideeffect \"ud2\", \"\"()", "cannot translate");
        assertRefused("", "%p = call ptr @llvm.returnaddress(i32 0)", "'llvm.returnaddress'");
        assertRefused("", "%w = zext i32 %id to i128\n%q = udiv i128 1, %w", "'udiv'", "i128");
    }

    @Test
    void aFunctionWithTheNameOfOneOfTheDeviceOrOfLibcIsJustAFunction() throws Exception {
        BackendBuffer out = words(1);
        String module = Air.module("""
                module asm ".section .init_array; .quad 1"
                define i32 @__metal_simd(i32 %a, i32 %b, i32 %c) { ret i32 40 }
                define i32 @memset(ptr byval({i32, i32}) %copy) {
                  store i32 9, ptr %copy
                  ret i32 2
                }""", """
                %a = call i32 @__metal_simd(i32 1, i32 2, i32 3)
                %unset = alloca {i32, i32}
                %b = call i32 @memset(ptr byval({i32, i32}) %unset)
                %c = load i32, ptr %unset
                %far = add i32 %id, 1000001
                %d = extractelement <2 x i32> <i32 100, i32 200>, i32 %far
                %ab = add i32 %a, %b
                %cd = add i32 %c, %d
                %sum = add i32 %ab, %cd
                store i32 %sum, ptr addrspace(1) %out""", Air.ints("out", 0), Air.ID);

        run(pipeline(own(device.load(Air.library(module), Checks.BOUNDS)), "k"), threads(1, 1), out);

        assertArrayEquals(new int[] {242}, ints(out));
    }

    @Test
    void whatWouldExhaustTheJvmIsRefused() throws Exception {
        StringBuilder types = new StringBuilder("%t0 = type {i8}\n");
        for (int i = 1; i <= 40; i++) {
            types.append("%%t%s = type {%%t%s, %%t%2$s}\n".formatted(i, i - 1));
        }
        assertMentions(
                refusalOf(Air.library(types + Air.module("", "%p = getelementptr %t40, ptr null, i64 1"))),
                "to spell out");
        assertRefused("", "%p = alloca " + "[1 x ".repeat(100) + "i8" + "]".repeat(100), "more than 64 deep");
        assertRefused("", "%p = alloca [2305843009213693952 x i64]", "array of more than");
        assertRefused(
                "define void @f(ptr byval([2305843009213693952 x i64]) %a) { ret void }",
                "call void @f(ptr null)", "array of more than");
        assertRefused("", "%v = load [100000 x i64], ptr addrspace(1) %out", "a value of 800000 bytes");
    }

    @Test
    void clangIsStoppedWhenItExceedsItsLimits() throws Exception {
        ToolRunner tools = new ToolRunner(Toolchain.ofUser());
        StringBuilder endless = new StringBuilder("#define m0 word\n");
        IntStream.range(0, 50).forEach(i -> endless.append("#define m%s m%s m%2$s\n".formatted(i + 1, i)));
        byte[] input = (endless + "m50").getBytes(StandardCharsets.UTF_8);
        Duration hour = Duration.ofHours(1);
        Map.of(
                        new ResourceLimits(hour, 1L << 40, 1 << 20, 2), "1 MiB as text",
                        new ResourceLimits(hour, 1 << 20, 1L << 30, 2), "1 MiB of memory",
                        new ResourceLimits(Duration.ZERO, 1L << 40, 1L << 30, 2), "0 s")
                .forEach((limits, reason) -> assertMentions(
                        assertThrows(CompileFailure.class, () -> tools.clang(List.of("-cc1", "-E"), input, limits))
                                .getMessage(),
                        reason));
    }

    @Test
    void whatTheDeviceLacksIsNamed() throws Exception {
        assertRefused("", "%v = load double, ptr addrspace(1) %out", "the type double");
        assertRefused("", "%v = load <8 x i1>, ptr addrspace(1) %out", "the type <8 x i1>");
        assertRefused("", "store i8 0, ptr addrspace(4) null", "address space 4");
        assertRefused("""
                @s = internal addrspace(2) constant i64 288230376151711744
                !air.sampler_states = !{!1}
                !1 = !{'air.sampler_state', ptr addrspace(2) @s}""", "store ptr addrspace(2) @s, ptr addrspace(1) %out", "reduction");
        assertRefused("", """
                %t = call {<4 x float>, i8} @air.read_texture_1d.v4f32(ptr addrspace(1) null, i32 0)
                %r = extractvalue {<4 x float>, i8} %t, 1""", "sparse");
        assertMentions(
                refusalOf(Air.library(Air.module("", "", Air.texture("sky", 0, "texturecube", "float", "sample")))),
                "'sky'",
                "texturecube<float, sample>");
    }

    @Test
    void aModuleThatContradictsItselfIsRefused() throws Exception {
        assertRefused(
                "define void @f(i32 %a) { ret void }", "call void @f(ptr null)", "calls 'f' with the wrong types");
        String sound = Air.module("", STORE, Air.ints("out", 0), Air.ID);
        Map<String, String> reasons = Map.of(
                sound.replace("location_index\", i32 0", "location_index\", i32 31"),
                "in a table of 31",
                sound.replace("location_index\", i32 0", "location_index\", i32 -1"),
                "in the place of a size or an index",
                sound.replace("i32 %id", "float %id"),
                "the type float",
                sound.replace("i32 %id", "i32 %id, i32 %more"),
                "2 parameters, and its code has 3",
                sound.replace("ptr addrspace(1) %out", "ptr %out"),
                "'out' is no pointer",
                sound.replace("(ptr addrspace(1) %out", "(ptr addrspace(1) byval(i32) %out"),
                "not to thread memory",
                sound.replace("!air.kernel", "!air.other"),
                "does not list it");
        for (Map.Entry<String, String> each : reasons.entrySet()) {
            assertMentions(refusalOf(Air.library(each.getKey())), "'k' is damaged", each.getValue());
        }
    }

    @Test
    void damagedBitcodeIsRefused() throws Exception {
        String module = Air.module("", STORE, Air.ints("out", 0));
        byte[] bitcode = Air.bitcode(module);
        byte[] overlong = Air.wrapped(bitcode);
        overlong[15] = 1;
        byte[] noise = bitcode.clone();
        Random random = new Random(1);
        IntStream.range(64, noise.length).forEach(i -> noise[i] = (byte) random.nextInt());
        Map<byte[], String> reasons = Map.of(
                Air.wrapped(module.getBytes(StandardCharsets.UTF_8)),
                "not LLVM bitcode",
                Air.wrapped(Arrays.copyOf(bitcode, bitcode.length / 8 * 4)),
                "cannot be read",
                Air.wrapped(noise),
                "its bitcode",
                overlong,
                "outside its module");
        for (Map.Entry<byte[], String> each : reasons.entrySet()) {
            assertMentions(refusalOf(Air.container(Map.of("k", each.getKey()))), "'k' is damaged", each.getValue());
        }
    }
}

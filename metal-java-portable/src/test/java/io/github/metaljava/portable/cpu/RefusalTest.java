package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RefusalTest extends Rig {
    @Test
    void aFileKeepsItsAccentsInAnErrorOfOurOwn() {
        assertMentions(refusal("#line 3 \"é b.metal\"\nkernel void k() { double d; }"), "é b.metal:3:");
    }

    @Test
    void anErrorHasTheUsersFileLineAndColumn() {
        String log = refusal(
                "#line 40 \"mine/blur.metal\"\nkernel void k(device float* a [[buffer(0)]]) { a[0] = 1.0 + b; }");

        assertEquals("mine/blur.metal:40:61: error: use of undeclared identifier 'b'", log);
    }

    @Test
    void typesInErrorsAreSpelledAsInMetal() {
        assertMentions(refusal("kernel void k(constant int* a) { device int* b = a; }"), "'device int *'", "constant");
    }

    @Test
    void whatAppleRefusesIsRefused() {
        assertMentions(refusal("\nkernel void k(device double* a) {}"), "test.metal:2:22: error: 'double'");
        assertMentions(refusal("kernel void k(device int* n) { int a[*n]; }"), "test.metal:1:", "variable length");
        assertMentions(refusal("kernel void k(device int* a [[buffer(31)]]) {}"), "'a'", "between 0 and 30");
        assertMentions(
                refusal("kernel void k(device int* a [[buffer(1)]], constant int& b [[buffer(1)]]) {}"), "'b'", "'a'");
        assertMentions(refusal("kernel void k(int* a) {}"), "address space");
        assertMentions(refusal("kernel void k(int a) {}"), "pointer or a reference");
        assertMentions(refusal("kernel void k(uint i [[thread_positon_in_grid]]) {}"), "'i'", "misspelt");
        assertMentions(refusal("kernel void k(float a [[thread_position_in_grid]]) {}"), "uint or ushort");
        assertMentions(refusal("kernel int k() { return 1; }"), "must return void");
        assertMentions(refusal("int total; kernel void k() { total++; }"), "'total'", "constant address space");
    }

    @Test
    void aKernelMayHave31ThreadgroupParametersButNot32() throws Exception {
        assertEquals(31, pipeline(withThreadgroupParameters(31)).bindings().size());
        assertMentions(refusal(withThreadgroupParameters(32)), "'p31'", "between 0 and 30");
    }

    private static String withThreadgroupParameters(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> "threadgroup int* p" + i)
                .collect(Collectors.joining(", ", "kernel void k(", ") {}"));
    }

    @Test
    void whatThisDeviceLacksIsNamed() {
        assertMentions(refusal("kernel void k(texturecube<float> t) {}"), "'texturecube', which is not supported");
        assertMentions(
                refusal("int f(int);\nkernel void k(device int* a) { *a = f(*a); }"), "test.metal:2:", "not defined");
        assertMentions(refusal("#include <metal_raytracing>"), "test.metal:1:10", "metal_raytracing");
    }

    @Test
    void aCrashOfClangIsTheCompilersFault() {
        CompileFailure failure = assertThrows(CompileFailure.class, () -> library("#pragma clang __debug crash\n"));

        assertEquals(Culprit.COMPILER, failure.culprit());
    }
}

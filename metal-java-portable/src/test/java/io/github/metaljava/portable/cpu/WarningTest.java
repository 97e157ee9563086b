package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class WarningTest extends Rig {
    @Test
    void warningsOfBothStagesHaveTheUsersPlacesAndSurviveTheCache() throws Exception {
        String source = """
                #warning unfinished
                template <typename T> T f(T x) { int spare; return x; }
                kernel void k(device int* p [[colour(0)]]) { *p = f(1) + f(1u); }
                // """ + System.nanoTime();

        for (int round = 0; round < 2; round++) {
            assertEquals(
                    List.of(
                            "test.metal:1:2: warning: unfinished [-W#warnings]",
                            "test.metal:2:38: warning: unused variable 'spare' [-Wunused-variable]",
                            "test.metal:3:46: warning: unknown attribute 'colour' ignored [-Wunknown-attributes]"),
                    library(source).warnings().lines().toList());
        }
    }

    @Test
    void theRewritingCausesNoWarning() throws Exception {
        assertEquals("", library("""
                constant int n [[function_constant(0)]];
                struct Row { float a; float get() const device { return a; } [[nodiscard]] float get() const { return a; } };
                struct Job { device Row* rows [[buffer(0)]]; };
                struct Out { float4 place [[position]]; };
                constant float onlyForDrawing = 1;
                vertex Out v() { return {onlyForDrawing}; }
                kernel void k(Job job, const constant half& h, uint i [[thread_position_in_grid]]) {
                    threadgroup float tile[4];
                    [[maybe_unused]] int spare, other [[maybe_unused]];
                    half narrow = job.rows[i].get();
                    if constexpr (true) tile[i] = n + h + narrow;
                }""").warnings());
    }

    @Test
    void aPragmaSilencesAWarningButNoRefusal() throws Exception {
        assertEquals(
                "test.metal:6:16: warning: unused variable 'loud' [-Wunused-variable]",
                library("""
                        #pragma clang diagnostic push
                        #pragma clang diagnostic ignored "-Wunused-variable"
                        #pragma clang diagnostic ignored "-Wmetal-addr-spaces"
                        void a(int n) { float quiet = n; }
                        #pragma clang diagnostic pop
                        void b() { int loud; }""").warnings());
        String silenced = "#pragma clang diagnostic ignored \"-Weverything\"\n";
        assertMentions(refusal(silenced + "void f() { label:; }"), "labeled statements");
        assertMentions(refusal(silenced + "bfloat f(float x) { return x; }"), "write bfloat(value)");
        assertMentions(refusal(silenced + "void f(int n) { int a[n]; }"), "variable length arrays");
    }

    @Test
    void narrowingInBracesIsAnError() {
        assertMentions(refusal("void f(uint i) { int a[] = {i}; }"), "cannot be narrowed");
    }

    @Test
    void aMissingPartOfMslIsNamed() {
        assertMentions(refusal("#include <metal_raytracing>"), "ray tracing is not supported on this device");
        assertMentions(refusal("metal::raytracing::ray f();"), "ray tracing is not supported on this device");
        assertMentions(refusal("#include <metal_tensor>"), "tensors are not supported on this device");
    }
}

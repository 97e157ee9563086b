package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.Device;
import io.github.metaljava.DeviceBuffer;
import io.github.metaljava.Grid;
import io.github.metaljava.Metal;
import io.github.metaljava.internal.msl.ConstantValue;
import io.github.metaljava.internal.msl.FunctionConstant;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** The ways in which a kernel takes its inputs, other than as plain parameters. */
class KernelInputTest extends Rig {
    private static List<String> slots(BackendPipeline pipeline) {
        return pipeline.bindings().stream()
                .map(each -> each.name() + "@" + each.index())
                .sorted()
                .toList();
    }

    @Test
    void positionsAndBindingsAtProgramScopeReachEveryFunction() throws Exception {
        BackendPipeline kernel = pipeline("""
                uint2 where [[thread_position_in_grid]];
                namespace group { const ushort where [[thread_index_in_threadgroup]]; }
                constant int* constant steps [[buffer(0)]];
                constant int* constant alias [[buffer(0)]];
                device int* constant unused [[buffer(5)]];
                constant texture2d<float> image [[texture(3)]];
                struct Cursor { uint at = where.x; int step() const { return steps[group::where] + alias[0]; } };
                int shadowed(int where) { return where; }
                kernel void k(device int* out) {
                    threadgroup_barrier(mem_flags::mem_none);
                    out[Cursor().at] = [] { return Cursor().step(); }() + shadowed(100) * is_null_texture(image);
                }""");
        BackendBuffer out = words(4);

        run(kernel, threads(4, 2), intsOf(1, 2), out);

        assertArrayEquals(new int[] {102, 103, 102, 103}, ints(out));
        assertEquals(List.of("image@3", "out@1", "steps@0"), slots(kernel));
    }

    @Test
    void aStructOfResourcesIsBoundMemberByMember() throws Exception {
        BackendPipeline kernel = pipeline("""
                struct Source { const device int* values [[buffer(1)]]; constant int& scale [[buffer(2)]]; };
                struct Job { Source from; device int* to; };
                void work(Job job, uint i) { job.to[i] = job.from.values[i] * job.from.scale; }
                kernel void k(const Job job, uint3 origin [[grid_origin]], uint i [[thread_position_in_grid]]) {
                    work(job, i + origin.x);
                }""");
        BackendBuffer out = words(2);

        run(kernel, threads(2, 2), out, intsOf(3, 4), intsOf(10));

        assertArrayEquals(new int[] {30, 40}, ints(out));
        assertEquals(List.of("job.from.scale@2", "job.from.values@1", "job.to@0"), slots(kernel));
    }

    @Test
    void attributesStandWhereverCppAllowsThem() throws Exception {
        BackendLibrary library = library("""
                static constant constexpr const int a [[function_constant(0)]], b [[function_constant(1)]];
                [[function_constant(2)]] constant bool on;
                struct [[gnu::aligned(32)]] Wide { int n; };
                [[kernel, max_total_threads_per_threadgroup(2 * 32)]] void k(
                        device int* out [[buffer(2), clang::noescape]] [[maybe_unused]],
                        constant int in [[buffer(1)]] [4],
                        [[buffer(0)]] device Wide* wide,
                        constant int (&row [[buffer(4)]])[2],
                        device int* extra [[buffer(3) function_constant(on)]]) {
                    *out = is_function_constant_defined(a) + is_function_constant_defined(b) + is_function_constant_defined(on);
                    *out += in[1] + sizeof(Wide);
                }""");
        BackendPipeline kernel = pipeline(library, "k");
        BackendBuffer out = words(1);

        run(kernel, threads(1, 1), words(8), intsOf(0, 5), out);

        assertEquals(37, ints(out)[0]);
        assertEquals(64, kernel.maxThreadsPerGroup());
        assertEquals(List.of("in@1", "out@2", "row@4", "wide@0"), slots(kernel));
    }

    @Test
    void aConstantThatOnlyAnUnsupportedKernelUsesIsIgnored() {
        try (Device cpu = Metal.open("cpu")) {
            DeviceBuffer.OfInt out = cpu.newInts(1);

            cpu.compile("""
                    constant int n [[function_constant(0)]];
                    kernel void cube(device int* out, metal::texturecube<float> sky) { *out = n; }
                    kernel void plain(device int* out) { *out = 3; }""").pipeline("plain", Map.of("n", 1)).run(Grid.threads(1), out);

            assertEquals(3, out.get(0));
        }
    }

    @Test
    void aFunctionConstantCanBeAParametersIndex() throws Exception {
        BackendLibrary library = library("""
                constant int slot [[function_constant(0)]];
                constant int next = slot + 1;
                kernel void k(device int* out [[buffer(next)]], constant int& in [[buffer(slot)]], constant int& add,
                              texture2d<float> image [[texture(next)]]) {
                    *out = 10 * in + add;
                }""");
        FunctionConstant slot = library.functionConstants("k").getFirst();
        IntFunction<ConstantValue> at = n -> new ConstantValue(slot, MemorySegment.ofArray(new int[] {n}));
        BackendPipeline kernel = pipeline(library, "k", at.apply(1));
        BackendBuffer out = words(1);

        run(kernel, threads(1, 1), intsOf(3), intsOf(4), out);

        assertEquals(43, ints(out)[0]);
        assertEquals(List.of("add@0", "image@2", "in@1", "out@2"), slots(kernel));
        assertMentions(
                assertThrows(CompileFailure.class, () -> pipeline(library, "k", at.apply(30)))
                        .getMessage(),
                "'out' has buffer index 31");
        assertMentions(
                assertThrows(CompileFailure.class, () -> pipeline(library, "k", at.apply(0)))
                        .getMessage(),
                "'add' has the same index as 'in'");
    }

    @Test
    void graphicsCodeAndUnsupportedKernelsLeaveTheOtherKernelsUsable() throws Exception {
        BackendLibrary library = library("""
                constant bool tinted [[function_constant(0)]];
                struct Corner { float4 at [[attribute(0)]]; half4 tint [[attribute(1), function_constant(tinted)]]; };
                struct Pixel { float4 at [[position]]; float edge [[flat]]; };
                float blur(float x) { if (x < 0) discard_fragment(); return fwidth(x); }
                float shadow(depth2d<float> map, sampler s) { return map.sample_compare(s, float2(0), 0.5); }
                vertex Pixel place(Corner in [[stage_in]], uint id [[vertex_id]]) { return {in.at, float(id)}; }
                [[fragment]] half4 paint(Pixel in [[stage_in]], mystery m) { return blur(in.edge); }
                kernel void staged(Corner in [[stage_in]]) {}
                kernel void derivative(device float* v) { *v = blur(*v); }
                int twice(int mesh) { return 2 * mesh; }
                template <typename T> kernel void plain(volatile coherent(device) device T* v) { v[0] = v[0].yx * twice(1); }
                template kernel void plain(volatile coherent device int2*);""");
        BackendBuffer data = intsOf(1, 2);

        run(pipeline(library, "plain"), threads(1, 1), data);

        assertArrayEquals(new int[] {4, 2}, ints(data));
        assertMentions(
                assertThrows(CompileFailure.class, () -> pipeline(library, "staged"))
                        .getMessage(),
                "test.metal:8:",
                "[[stage_in]]");
        assertMentions(
                assertThrows(CompileFailure.class, () -> pipeline(library, "derivative"))
                        .getMessage(),
                "test.metal:4:",
                "'discard_fragment' is not supported");
    }
}

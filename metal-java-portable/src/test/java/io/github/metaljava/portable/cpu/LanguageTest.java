package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LanguageTest extends Rig {
    /** Runs a body that appends to {@code out}. It sees {@code one} and {@code in}, which no optimiser can foresee. */
    private void expect(String declarations, String body, float... expected) throws Exception {
        BackendBuffer out = words(expected.length);
        BackendPipeline kernel = pipeline(declarations
                + "\nkernel void k(device float* out, device float4* in, constant int& one) {\n" + body + "\n}");
        run(kernel, threads(1, 1), out, floatsOf(1, 2, 3, 4, 5, 6, 7, 8), intsOf(1));
        assertArrayEquals(expected, floats(out));
    }

    @Test
    void stringLiteralsAreInConstantWhereverTheyStand() throws Exception {
        expect("""
                struct Log { constant char* name; constexpr Log(constant char* n) constant : name(n) {} };
                constant Log first("a");
                constexpr constant Log second{"b"};
                struct Named { constant char* name = "c"; char text[2]; };
                constant char letters[] = "d";
                constant char words[2][2] = {"e", "f"};
                extern "C" { static_assert(true, "g"); }""", """
                Named named = {.text = "h"};
                out[0] = named.name[one - 1] + named.text[0];
                out[1] = letters[one - 1] + words[one][0];
                out[2] = R"x()" {;)x"[one];""", 'c' + 'h', 'd' + 'f', '"');
    }

    @Test
    void vectorsAreBuiltConvertedAndSwizzled() throws Exception {
        expect(
                "void put(device float*& out, float4 v) { for (int i = 0; i < 4; i++) *out++ = v[i]; }",
                """
                float4 v = in[0];
                put(out, float4(v.wz, 9, v.r));
                v.zx = v.xy; v.ga += 10; v.b *= 2; v[one - 1]--;
                put(out, v);
                put(out, float4(int4(in[1] / 2) << 1 | 1));
                in[1].yzw = in[0].xxy;
                in[1] += 1;
                put(out, in[1]++);
                put(out, select(float4{7}, -in[0], in[0] > 2 && in[0] != 4));
                put(out, float4(as_type<uchar4>(0x04030201 * one)).wzyx);""",
                4,
                3,
                9,
                1,
                1,
                12,
                2,
                14,
                5,
                7,
                7,
                9,
                6,
                2,
                2,
                3,
                7,
                0,
                -3,
                0,
                4,
                3,
                2,
                1);
    }

    @Test
    void swizzlesWorkInTemplatesBesideTheUsersOwnOperators() throws Exception {
        expect("""
                struct Dual { float v; };
                Dual operator*(Dual a, Dual b) { return {a.v * b.v}; }
                Dual operator-(Dual a) { return {-a.v}; }
                void operator+=(thread Dual& a, Dual b) { a.v += b.v; }
                template <typename V> V twist(device V* p) {
                    V v = *p;
                    (p++)->xy += v.zw * v.xy * 2;
                    v.a += p->r;
                    v.xy = -v.yx;
                    return v + p[-1];
                }""", "*(device float4*)out = twist(in);", 5, 17, 6, 13);
    }

    @Test
    void aVectorsWidthIsDeducedForAParameterOfAnyIntegerType() throws Exception {
        expect(
                """
                template <typename T> int width(T) { return 1; }
                template <typename T, ushort N> int width(vec<T, N>) { return N; }
                template <typename T> struct Width { enum { value = 1 }; };
                template <typename T, size_t N> struct Width<packed_vec<T, N>> { enum { value = N }; };
                template <uint N> struct Row { int last(vec<float, N> v); };
                template <uint N> int Row<N>::last(vec<float, N> v) { return v[N - 1]; }
                struct Colour { half4 value [[color(0) index(1)]]; };""",
                "*out++ = width(in[0].xyz); *out++ = Width<packed_int2>::value; *out++ = Row<4>().last(in[1]);",
                3,
                2,
                8);
    }

    @Test
    void aSwizzleCanBeChangedInPart() throws Exception {
        expect("struct Colour { float3 rgb; };", """
                float4 v = in[0];
                v.wzy.xz = float2(40, 20);
                v.zx[one] += 10;
                in->yw.y *= 2;
                Colour c = {v.xyz};
                c.rgb.b = in->w;
                *(device float4*)out = float4(c.rgb, v.w);""", 11, 20, 8, 40);
    }

    @Test
    void stringsAreConstantAndThreadgroupVariablesTakeEveryForm() throws Exception {
        expect("""
                int length(constant char* text) { int n = 0; while (text[n]) n++; return n; }
                using Tile = threadgroup float[2];""", """
                static_assert(true, "text");
                char copy[] = "ab";
                *out++ = length(one ? "four" "teen" : "no") + copy[one] * isnan(__builtin_nanf(""));
                threadgroup union { int bits; float value; } shared;
                Tile tile;
                shared.bits = 0x40000000 * one;
                tile[one] = shared.value;
                *out++ = tile[1];""", 8 + 'b', 2);
    }

    @Test
    void aConditionalMixesAddressSpacesAndPacking() throws Exception {
        expect("template <typename T> struct Box { T v; }; constant Box<float> spare = {9};", """
                device packed_float3* packed = (device packed_float3*)in;
                *out++ = (one ? packed[1] : -packed[0]).x;
                *out++ = (one > 1 ? *(device Box<float>*)in : spare).v;""", 4, 9);
    }

    @Test
    void packedVectorsHaveNoPaddingAndMixWithPlainOnes() throws Exception {
        expect("", """
                device packed_float3* packed = (device packed_float3*)in;
                float3 sum = packed[0] + packed[1] * 2;
                packed[0] += sum;
                *(device packed_float3*)out = packed[0];
                out[3] = dot(packed[1], float3(1)) + packed[1].z + packed[1][0];
                out[4] = sizeof(float3) * 100 + sizeof(packed_float3);""", 10, 14, 18, 25, 1612);
    }

    @Test
    void matricesAreColumnMajor() throws Exception {
        expect("", """
                float2x2 m(in[0].xy, in[0].zw);
                float2x3 tall = float2x3(1, 2, 3, 4, 5, 6);
                *(device float2*)out = m * float2(1, 10);
                *(device float2*)(out + 2) = float2(1, 10) * m;
                out[4] = (tall * m)[1][2];
                out[5] = transpose(tall)[2].y;
                out[6] = determinant(float3x3(in[0].xyz, in[1].xzy, float3(1, 0, 1)) + float3x3(1));""", 31, 42, 21, 43, 33, 6, 0);
    }

    @Test
    void literalsAreFloatsAndSixteenBitTypesRound() throws Exception {
        expect(
                "template <class T, class U> T to(U value) { return static_cast<T>(value); }",
                """
                half h = 2048.0h + half(one);
                bfloat b = 256.0bf + bfloat(one);
                *out++ = sizeof(1.0) * 10 + sizeof(1.0h);
                *out++ = h;
                *out++ = b;
                *out++ = float(to<bfloat>(half(259 * one))) + to<half>(b) + to<int>(2.5);
                *out++ = bfloat4(half4(in[0])).w;""",
                42,
                2048,
                256,
                518,
                4);
    }

    @Test
    void structsWorkInEveryAddressSpace() throws Exception {
        expect("""
                struct Body {
                    float4 p;
                    float sum() const device { return p.x + p.y; }
                    void grow(float by) device { p *= by; }
                };
                struct Scale { float by; float of(float x) constant { return by * x; } };
                constant Scale scales[] = {{2}, {3}};
                constant float4 offset = float4(float2(1, 2), 3, 4) * 10;
                constant array<int, 3> steps = {5, 6, 7};""", """
                device Body* bodies = reinterpret_cast<device Body*>(in);
                threadgroup float4 shared[2];
                bodies[0].grow(2);
                Body copy = bodies[one];
                shared[one] = in[0];
                *out++ = bodies[0].sum();
                *out++ = scales[one].of(copy.p.w);
                *out++ = (one ? shared[1] : in[1]).z + (one > 1 ? in[0] : offset).y;
                *out++ = steps[one] + steps.size();""", 6, 24, 26, 9);
    }

    @Test
    void integerFunctionsAgreeWithJava() throws Exception {
        expect(
                "",
                """
                uint x = 0x00f0a001u * one;
                uint all[] = {clz(x), ctz(x - 1), popcount(x), reverse_bits(x) >> 16, rotate(x, 12u) & 0xffff,
                               extract_bits(x, 12, 4), mulhi(x, x), uint(addsat(uchar(200), uchar(x + 99))),
                               absdiff(-one, 5), uint(clamp(one * 9, 2, 4)), x << (32 + one) >> 20, uint(-3.0 * one)};
                for (uint r : all) *out++ = r;""",
                Integer.numberOfLeadingZeros(0xf0a001),
                Integer.numberOfTrailingZeros(0xf0a000),
                Integer.bitCount(0xf0a001),
                Integer.reverse(0xf0a001) >>> 16,
                Integer.rotateLeft(0xf0a001, 12) & 0xffff,
                0xa,
                0xf0a001L * 0xf0a001L >> 32,
                255,
                6,
                4,
                0xf0a001 << 1 >> 20,
                0);
    }

    @Test
    void geometricAndCommonFunctionsTakeScalarsWhereVectorsAreDue() throws Exception {
        expect("", """
                *out++ = length(in[0].zw) + distance(in[1].xyz, in[1].xyz + float3(2, 3, 6));
                *out++ = cross(in[0].xyz, in[1].xyz).y;
                *out++ = fast::normalize(float2(0, in[0].w)).y;
                *out++ = clamp(in[0], 2, 3.5).w + mix(in[0], in[1], 0.25).x + smoothstep(0, 2, in[0].x);
                *out++ = any(isnan(precise::sqrt(in[0] - 2))) + 2 * all(in[1] > in[0]) + max(in[0], 3).x;
                *out++ = float(numeric_limits<half>::max()) + pack_float_to_unorm4x8(float4(0.2 * one, 0, 0, 0));""", 12, 8, 1, 6, 6, 65504 + 51);
    }

    @Test
    void templatesAreInstantiatedUnderTheirHostNames() throws Exception {
        BackendLibrary library = library("""
                template <typename T, int N>
                [[kernel]] void scale(device T* data [[buffer(0)]], uint i [[thread_position_in_grid]]) { data[i] *= N; }
                #define INSTANTIATE(T, N) template [[host_name("scale_" #T)]] [[kernel]] decltype(scale<T, N>) scale<T, N>;
                INSTANTIATE(float, 3)
                template [[host_name("pairs")]] kernel void scale<int2, 5>(device int2*, uint);
                template <typename P> kernel void read(P in) {}
                template [[host_name("fixed")]] [[kernel]] decltype(read<constant int&>) read<constant int&>;
                namespace inner { kernel void plain() {} }""");
        BackendBuffer data = intsOf(1, 2, 3, 4);

        run(pipeline(library, "pairs"), threads(2, 2), data);

        assertArrayEquals(new int[] {5, 10, 15, 20}, ints(data));
        assertEquals(Set.of("scale_float", "pairs", "fixed", "inner::plain"), Set.copyOf(library.kernelNames()));
    }

    @Test
    void theRequestSetsTheVersionAndSafeMathsRoundsEachStep() throws Exception {
        String source = "kernel void k(device float* v) { v[0] = v[0] * v[0] - v[1]; v[1] = __METAL_VERSION__; }";
        float x = 1 + 0x1p-12f;
        BackendBuffer values = floatsOf(x, 1);

        BackendLibrary safe = own(device.compile(new CompileRequest(source, new MslVersion(2, 4), FloatMath.SAFE)));
        run(pipeline(safe, "k"), threads(1, 1), values);

        assertArrayEquals(new float[] {x * x - 1, 240}, floats(values));
    }
}

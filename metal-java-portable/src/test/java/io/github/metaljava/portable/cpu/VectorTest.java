package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class VectorTest extends ExpressionRig {
    @Test
    void vectorsHaveEveryConstructorConversionAndOperator() throws Exception {
        expect("""
                struct Three { operator int() const { return 3; } };
                struct Four { template <class T> operator T() const { return T(4); } };
                template <class T> struct Boxed { T value; operator T() const { return value; } };
                namespace own { float4 normalize(float4 v) { return -v; } float4 use(float4 v) { return normalize(v); } }
                constexpr int4 counted() { int4 c = 0; for (int i = 0; i < 4; i++) c[i] = i * i; return c; }
                constant int4 squares = counted();""", """
                float4(v.y) => 2 2 2 2
                float4(v.wz, v.xy) => 4 3 1 2
                float4(v.wz, 8, 9u) => 4 3 8 9
                float4(8, v.wz, 9.0h) => 8 4 3 9
                float4(true, 9l, v.wz) => 1 9 4 3
                float4(v.zyx, Three()) => 3 2 1 3
                float4(9, packed_float3(v.zyx)) => 9 3 2 1
                float4(v.wz, 7.0f) => 4 3 7 7
                float4({7, 8}, v.xy) => 7 8 1 2
                float3(v.wz, 9) => 4 3 9
                float3(9, v.wz) => 9 4 3
                packed_short4(short2(v.xy), 7, 8) => 1 2 7 8
                float4{v.y, 5} => 2 5 0 0
                vector_uint2(v.zw) => 3 4
                float3() => 0 0 0
                int4(v * -1.7) => -1 -3 -5 -6
                static_cast<uchar2>(int2(257, -one)) => 1 255
                bool3(v.xyz - 2) => 1 0 1
                half3(bfloat3(half3(v.xyz + 256))) => 256 258 260
                (packed_half2)long2(v.zw) => 3 4
                as_type<ushort2>(v.x) => 0 16256
                as_type<float3>(v) => 1 2 3
                squares => 0 1 4 9
                (10 - v * 2 + v / 2) => 8.5 7 5.5 4
                max(v * Three(), Three()) - Three() => 0 3 6 9
                float4 boxed = Boxed<float4>{v}, four = Four(); boxed + four => 5 6 7 8
                int4(v) * 7 % 4 ^ 8 => 11 10 9 8
                ~uchar4(v) & 15 | 16 => 30 29 28 27
                char2(100, -100) + char2(100) => -56 0
                uchar2(129) << uchar2(one, 9) => 2 2
                int2(-64) >> uint2(one, 35) => -32 -8
                ulong2 u = 1; u <<= int2(40, one); u => 0x1p40 2
                half2(2048, 1) + half(one) => 2048 2
                bfloat2(256, 1) + bfloat(one) => 256 2
                (v < 2 || v >= 4) => 1 0 0 1
                (!(v <= 1) && v != 3) == bool4(true) => 0 1 0 1
                int2 i = int2(v.xy); int2 was = i++; --i; ++i; int4(was, i) => 1 2 2 3
                int2 i = 50; i += 1; i -= 2; i *= 2; i /= int2(1, 3); i %= 64; i |= 1; i &= 62; i ^= 1; i >>= one; i => 17 16
                v.xw *= v.yz; v.g += 5; v => 2 7 3 12
                v.wzyx.xy.y => 3
                (one ? v.xy : 0) + (one ? 0 : v.zw) => 1 2
                packed_float3 p = v.xyz; p *= p; p.z -= 1; p[one] += 1; -p => -1 -5 -8
                auto p = (volatile device float4*)memory; *p = v; *p += 1; (*p)[one] = 9; *p * 2 => 4 18 8 10
                auto p = (volatile device packed_int3*)memory; p[2] = int3(v.xyz); int3 read = p[2]; read => 1 2 3
                own::use(v) => -1 -2 -3 -4
                vec<half, 8> w = 2; w[5 * one] = 7; w.y = 3; vec<int, 8>(w * w - 1) => 3 8 3 3 3 48 3 3
                vec<uint, 5> w(1, 2, 3, 4, 5); w <<= one; w > 5 => 0 0 1 1 1
                vec<float, 1> w = v.z; w + w => 6
                int3(sizeof(vec<half, 8>), alignof(vec<uint, 5>), sizeof(vec<char, 1>)) => 16 32 1
                as_type<vec<ushort, 8>>(uint4(v)) => 1 0 2 0 3 0 4 0""");
    }

    @Test
    void matricesHaveEveryConstructorAndOperator() throws Exception {
        expect("""
                void twice(device float2& column) { column *= 2; }
                constant float2x2 turned = transpose(float2x2(1, 2, 3, 4) * float2x2(0, 1, 1, 0));""", """
                float3x2(v.y) => 2 0 0 2 0 0
                float2x3(v.xyz, v.wzy) => 1 2 3 4 3 2
                half3x2(1, 2.0, 3u, v.w, 5.0h, 6) => 1 2 3 4 5 6
                float2x2 m = {{1, 2}, {3, v.w}}; half2x2(m) => 1 2 3 4
                float2x2() => 0 0 0 0
                turned => 3 1 4 2
                float2x2 m(v.xy, v.zw); -m + 3.0 * m - m / 2 => 1.5 3 4.5 6
                float2x2 m(v.xy, v.zw); m *= m; m += m; m -= float2x2(1); m *= 2; m /= 4; m => 6.5 10 15 21.5
                float3x2(1, 2, 3, 4, 5, 6) * v.xyz => 22 28
                v.xy * float3x2(1, 2, 3, 4, 5, 6) => 5 11 17
                float2x3(1, 2, 3, 4, 5, 6) * float4x2(v.xy, v.zw, 0, 1) => 9 12 15 19 26 33 0 0 0 5 7 9
                packed_float2 p = v.xy; p *= float2x2(v.xy, v.zw); p => 5 11
                transpose(half4x2(1, 2, 3, 4, 5, 6, 7, 8)) => 1 3 5 7 2 4 6 8
                determinant(float2x2(v.xy, v.zw)) => -2
                determinant(half3x3(2, 0, 1, 1, 3, 2, 1, 1, v.w)) => 18
                determinant(float4x4(v, float4(0, 2, 5, 1), float4(0, 0, 3, 7), float4(1, 2, 3, 9))) => 30
                bool2(float2x2(v.x) == float2x2(1), float2x2(v.x) != float2x2(1)) => 1 0
                device float2x2& m = *(device float2x2*)memory; m = float2x2(v.xy, v.zw); twice(m[one]); m[0].y = 9; m => 1 9 6 8""");
    }

    @Test
    void whatMetalDoesNotConvertIsRefused() {
        expectRefusals("device float4* v, device half3* h", """
                float4(*h, 1) => no matching constructor
                float4(1, 2) => ambiguous
                float3 f = *h => no viable conversion
                float2x2 m = 1 => no viable conversion
                v->xx = 1 => setter
                float2 f = h->zw => no member
                precise::exp(*h) => no matching function""");
    }

    @Test
    void everySwizzleReadsAndWritesItsComponents() throws Exception {
        List<String> statements = new ArrayList<>();
        List<Integer> expected = new ArrayList<>();
        for (int width = 2; width <= 4; width++) {
            List<String> picks = List.of("");
            for (int length = 1; length <= 4; length++) {
                String own = "1234".substring(0, width);
                picks = picks.stream()
                        .flatMap(pick -> own.chars().mapToObj(c -> pick + (char) c))
                        .toList();
                for (String pick : picks) {
                    String position = spelled(pick, "xyzw");
                    String colour = spelled(pick, "rgba");
                    statements.add("digits(v%d.%s), digits(v%1$d.%s)".formatted(width, position, colour));
                    expected.addAll(List.of(Integer.valueOf(pick), Integer.valueOf(pick)));
                    if (pick.chars().distinct().count() == length) {
                        statements.add("(w%d = v%1$d, w%1$d.%s = v4.%s + 4, digits(w%1$d))"
                                .formatted(width, length % 2 == 0 ? position : colour, "xyzw".substring(0, length)));
                        char[] written = own.toCharArray();
                        for (int i = 0; i < length; i++) {
                            written[pick.charAt(i) - '1'] = (char) ('5' + i);
                        }
                        expected.add(Integer.valueOf(new String(written)));
                    }
                }
            }
        }
        BackendBuffer out = words(expected.size());

        run(
                pipeline("""
                constexpr int digits(int v) { return v; }
                template <int N> constexpr int digits(vec<int, N> v) {
                    int all = 0;
                    for (int i = 0; i < N; i++) all = 10 * all + v[i];
                    return all;
                }
                constexpr array<int, %d> all_swizzles() {
                    int2 v2(1, 2), w2 = 0; int3 v3(1, 2, 3), w3 = 0; int4 v4(1, 2, 3, 4), w4 = 0;
                    return {%s};
                }
                constant auto results = all_swizzles();
                kernel void k(device int* out, uint i [[thread_position_in_grid]]) { out[i] = results[i]; }""".formatted(expected.size(), String.join(",\n", statements))),
                threads(expected.size(), 64),
                out);

        assertArrayEquals(expected.stream().mapToInt(each -> each).toArray(), ints(out));
    }

    private static String spelled(String pick, String alphabet) {
        StringBuilder name = new StringBuilder();
        pick.chars().forEach(digit -> name.append(alphabet.charAt(digit - '1')));
        return name.toString();
    }
}

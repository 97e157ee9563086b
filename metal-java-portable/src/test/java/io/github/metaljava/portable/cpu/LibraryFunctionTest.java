package io.github.metaljava.portable.cpu;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** The expected values are worked out from the formulas and tables of the MSL specification. */
class LibraryFunctionTest extends ExpressionRig {
    @Test
    void commonGeometricAndRelationalFunctionsFollowTheirFormulas() throws Exception {
        expect("", """
                clamp(v, 2, float4(3, 3, 2.5, 9)) => 2 2 2.5 4
                saturate(half4(v / 2 - 1)) => 0 0 0.5 1
                precise::clamp(v.x * NAN, 2, 3) => 2
                mix(v, v.wzyx, float4(0, 0.25, 0.5, 1)) => 1 2.25 2.5 1
                sign(v * float4(-5, 7, -0.0, NAN)) => -1 1 -0 0
                step(2, v) => 0 1 1 1
                smoothstep(1.5, 3.5, v) => 0 0.15625 0.84375 1
                dot(v, v.wzyx) + dot(half2(v.xy), half2(v.zw)) => 31
                cross(v.xyz, v.wzy) => -5 10 -5
                float4(length(v.zw), fast::length(v.xyy), precise::length(v.yyyy), length_squared(v)) => 5 3 4 30
                length(half2(v.zw * 1000)) => 5000
                float3(distance(v.xy, float2(4, 6)), precise::distance(v, v + 1), distance_squared(v, 0)) => 5 2 30
                float4(normalize(v.zw), fast::normalize(-v.wz)) => ~0.6 ~0.8 ~-0.8 ~-0.6
                normalize(half3(v.xyy * 1000)) => ~0.3333 ~0.6667 ~0.6667
                float4(faceforward(v.xy, v.zw, -v.xy), faceforward(v.xy, v.zw, v.xy)) => 1 2 -1 -2
                reflect(v.xyz, float3(0, 1, 0)) => 1 -2 3
                refract(float2(0.6, -0.8), float2(0, v.x), 4 / 3.0) => ~0.8 ~-0.6
                refract(float2(0.6, -0.8), float2(0, v.x), 2) => 0 0
                isnan(v * float4(1, INFINITY, NAN, 0)) => 0 0 1 0
                isinf(half4(v * float4(1, -40000, NAN, 0))) => 0 1 0 0
                isfinite(bfloat4(v * float4(1, INFINITY, NAN, 1e37))) => 1 0 0 1
                isnormal(v * float4(FLT_MIN, FLT_MIN / 4, INFINITY, 0)) => 1 0 0 0
                isnormal(half2(v.xx * float2(0x1p-14, 0x1p-15))) => 1 0
                signbit(half4(v * float4(-0.0, 0, -INFINITY, 1))) => 1 0 1 0
                bool4(isordered(v.xy, float2(NAN, 1)), isunordered(float2(NAN, 1), v.xy)) => 0 1 1 0
                bool4(all(v > 0), all(v.xyz > 1), any(v.xy > 2), any(not(v < 4))) => 1 0 0 1
                select(long3(v.xyz), long3(9), v.xyz == 2) => 1 9 3
                select(bfloat2(v.xy), bfloat2(v.zw), one == 1) => 3 4
                bfloat b = bfloat(v.y); float4(abs(-b), max(b, 3.0bf), clamp(b, 0.0bf, 1.0bf), sqrt(b)) => 2 3 1 1.4142135
                half h = v.y; float2(fast::min(h, v.z), precise::sqrt(h)) => 2 1.4142135""");
    }

    @Test
    void packingRoundsToEvenAndPutsTheFirstComponentLowest() throws Exception {
        expect("""
                uint4 fields(uint bits, uint4 start, uint4 width) { return uint4(bits) >> start & (uint4(1) << width) - 1; }
                template <class Pixel, class Stored, class T> Stored stored(T value) {
                    alignas(Stored) Pixel pixel(value);
                    return *(thread Stored*)&pixel;
                }
                template <class Pixel, class T, class Stored> T loaded(Stored bits) { return *(thread Pixel*)&bits; }""", """
                as_type<uchar4>(pack_float_to_unorm4x8(v * float4(0.5, 0.1, 1, NAN))) => 128 51 255 0
                as_type<char4>(pack_float_to_snorm4x8(v * float4(-0.5, -1, 1, NAN))) => -64 -127 127 0
                as_type<uchar4>(pack_half_to_unorm4x8(half4(v / 4 - 0.5))) => 0 0 64 128
                as_type<char4>(pack_half_to_snorm4x8(half4(v / 4 - 0.5))) => -32 0 32 64
                as_type<ushort2>(pack_float_to_unorm2x16(v.xw / 4)) => 16384 65535
                as_type<short2>(pack_half_to_snorm2x16(half2(v.xw / -4))) => -8192 -32767
                as_type<uchar4>(pack_float_to_srgb_unorm4x8(v.x * float4(0.001, 0.5, 1, 0.5))) => 3 188 255 128
                as_type<uchar4>(pack_half_to_srgb_unorm4x8(half4(v.x * float4(-1, 0.2, NAN, 0.2)))) => 0 124 0 51
                fields(pack_float_to_unorm10a2(v / 5), uint4(0, 10, 20, 30), 10) => 205 409 614 2
                fields(pack_half_to_unorm565(half3(v.xyz / 4)), uint4(0, 5, 11, 16), uint4(5, 6, 5, 5)) => 8 32 23 0
                unpack_unorm4x8_to_float(0xff663300u * one) => 0 0.2 0.4 1
                unpack_snorm4x8_to_half(0x807f8140u * one) => ~0.504 -1 1 -1
                unpack_unorm2x16_to_half(0xffff3333u * one) => ~0.2 1
                unpack_snorm2x16_to_float(0x7fff8000u * one) => -1 1
                unpack_unorm4x8_srgb_to_float(0x33ffbc0au * one) => ~0.003 ~0.5029 1 0.2
                unpack_unorm10a2_to_half((341 | 1023 << 20 | 2u << 30) * one) => ~0.3333 0 1 ~0.6667
                unpack_unorm565_to_float((31 | 21 << 5 | 3 << 11) * one) => 1 ~0.3333 ~0.0968
                auto p = (device rgba8unorm<half4>*)memory; p[one] = half4(v / 5); ((device uchar4*)memory)[1] => 51 102 153 204
                float4 read = ((device rgba8unorm<float4>*)memory)[one]; read => 0.2 0.4 0.6 0.8
                stored<r8snorm<half>, char>(-v.x / 4) => -32
                stored<rg16snorm<float2>, short2>(v.xw / -4) => -8192 -32767
                stored<srgba8unorm<float4>, uchar4>(v.xxxx / 2) => 188 188 188 128
                loaded<r16unorm<float>, float>(ushort(0x3333 * one)) => 0.2
                loaded<rgb10a2<float4>, float4>(0x400003ffu * one) => 1 0 0 ~0.3333
                fields(stored<rg11b10f<float3>, uint>(v.x * float3(1.5, 1e9, 0x1p-19)), uint4(0, 11, 22, 0), 11).xyz => 992 1983 1
                loaded<rg11b10f<half3>, half3>((992 | 1984 << 11 | 1 << 22) * one) => 1.5 Infinity 0x1p-19
                fields(stored<rgb9e5<float3>, uint>(v.x * float3(1, 3.999, -1)), uint4(0, 9, 18, 27), 9) => 64 256 0 18
                loaded<rgb9e5<float3>, float3>((64 | 256 << 9 | 18u << 27) * one) => 1 4 0
                int4(sizeof(rg8unorm<half2>), alignof(rgba8snorm<half4>), alignof(rgba16unorm<float4>), alignof(rgb9e5<half3>)) => 2 1 2 4""");
    }

    @Test
    void constantsAndLimitsAreJavas() throws Exception {
        StringBuilder table = new StringBuilder();
        Map.ofEntries(
                        Map.entry("E", Math.E),
                        Map.entry("LOG2E", 1 / Math.log(2)),
                        Map.entry("LOG10E", 1 / Math.log(10)),
                        Map.entry("LN2", Math.log(2)),
                        Map.entry("LN10", Math.log(10)),
                        Map.entry("PI", Math.PI),
                        Map.entry("PI_2", Math.PI / 2),
                        Map.entry("PI_4", Math.PI / 4),
                        Map.entry("1_PI", 1 / Math.PI),
                        Map.entry("2_PI", 2 / Math.PI),
                        Map.entry("2_SQRTPI", 2 / Math.sqrt(Math.PI)),
                        Map.entry("SQRT2", Math.sqrt(2)),
                        Map.entry("SQRT1_2", Math.sqrt(0.5)))
                .forEach((name, value) -> table.append("float3(M_%s_F, M_%1$s_H, M_%1$s_BF) => %s %s %s\n"
                        .formatted(name, value, rounded(value, 11), rounded(value, 8))));
        table.append("""
                reals<float>() => %s %s %s %s Infinity NaN
                float4(MAXFLOAT, FLT_MAX, FLT_MIN, FLT_EPSILON) => %1$s %1$s %2$s %3$s
                """.formatted(Float.MAX_VALUE, Float.MIN_NORMAL, Math.ulp(1f), Float.MIN_VALUE));
        expect("""
                template <class T, class L = numeric_limits<T>> vec<float, 6> reals() {
                    return {-L::lowest(), L::min(), L::epsilon(), L::denorm_min(), L::infinity(), L::quiet_NaN()};
                }
                template <class T, class L = numeric_limits<T>> vec<int, 7> digits() {
                    return {L::digits, L::digits10, L::max_digits10, L::min_exponent, L::max_exponent, L::min_exponent10, L::max_exponent10};
                }
                template <class T, class L = numeric_limits<T>> float4 range() { return {L::min(), L::max(), L::digits10, L::is_signed}; }""", table + """
                reals<half>() => 65504 0x1p-14 0x1p-10 0x1p-24 Infinity NaN
                reals<bfloat>() => 0x1.fep127 0x1p-126 0x1p-7 0x1p-133 Infinity NaN
                float4(MAXHALF, HALF_MIN, MAXBFLOAT, BFLT_EPSILON) => 65504 0x1p-14 0x1.fep127 0x1p-7
                float4(HUGE_VALF, HUGE_VALH, HUGE_VALBF, -INFINITY) => Infinity Infinity Infinity -Infinity
                digits<float>() => 24 6 9 -125 128 -37 38
                digits<half>() => 11 3 5 -13 16 -4 4
                range<int8_t>() => -128 127 2 1
                range<const ushort>() => 0 65535 4 0
                range<long>() => -0x1p63 0x1p63 18 1
                range<bool>() => 0 1 0 0
                numeric_limits<half2>::lowest() => -65504 -65504
                numeric_limits<uint2>::max() - uint2(UINT_MAX, INT_MAX) => 0 0x1p31""");
    }

    private static double rounded(double value, int digits) {
        int shift = digits - 1 - Math.getExponent(value);
        return Math.scalb(Math.rint(Math.scalb(value, shift)), -shift);
    }

    @Test
    void arraysAndUtilitiesKeepTheAddressSpaceOfTheirObject() throws Exception {
        expect("""
                #include <simd/simd.h>
                #include <TargetConditionals.h>
                constant array<short, 3> steps = {5, 6, 7};
                constant os_log logger("system", "category");
                int space(device int*) { return 1; }
                int space(const thread int*) { return 2; }
                int space(constant short*) { return 3; }
                int total(initializer_list<int> items) { int sum = items.size(); for (int item : items) sum += item; return sum; }
                template <size_t... I> int4 spread(index_sequence<I...>) { return int4(I...); }""", """
                array<int, 3> a = {1, 2, one + 2}; int4(a.front(), a.back(), a[one], a.size()) => 1 3 2 3
                array<half2, 2> a; a.fill(half2(v.zw)); half2 sum = 0; for (half2 each : a) sum += each; sum => 6 8
                array<int, 2> a = {}; auto p = (device array<int, 2>*)memory; int3(space(p->data()), space(&a[1]), space(steps.cbegin())) => 1 2 3
                int2(steps.end() - steps.begin(), array<int, 0>().empty()) => 3 1
                float2 a = v.xy, b = v.zw; swap(a, b); float4(a, b) => 3 4 1 2
                total({10, 20 * one}) => 32
                spread(make_index_sequence<4>()) => 0 1 2 3
                uniform<int> n = make_uniform(6 * one) / make_uniform(2); v * n => 3 6 9 12
                int n = 0; logger.log_debug("%d", n++); os_log_default.log("%f", v.x); assert(n == 1); n => 1
                mem_flags f = mem_flags::mem_device; f |= mem_flags::mem_texture; int(f & mem_flags::mem_texture) => 4
                simd_float2x2 m(v.xy, simd::float2(simd_packed_float2(v.zw))); vector_int2(m.columns[TARGET_OS_OSX]) => 3 4""");
    }
}

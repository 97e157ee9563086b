package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import io.github.metaljava.internal.spi.CompileRequest.Checks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Each intrinsic reaches the right function, with the right signs and with its arguments in the right order. */
class AirIntrinsicTest extends Rig {
    private static final int LANES = 32;

    /** A call with one number as its result, or a vector whose last element counts, and its value in each lane. */
    private record Row(String type, String call, IntFunction<Number> expected) {}

    private final List<Row> rows = new ArrayList<>();

    private void expect(String type, String call, Number value) {
        rows.add(new Row(type, call, _ -> value));
    }

    private void inLanes(String type, String call, IntFunction<Number> value) {
        rows.add(new Row(type, call, value));
    }

    private void real(String name, double expected, double... arguments) {
        for (String type : List.of("float", "half")) {
            String list =
                    Arrays.stream(arguments).mapToObj(each -> type + " " + each).collect(Collectors.joining(", "));
            expect(type, "air." + name + (type.equals("half") ? ".f16(" : ".f32(") + list + ")", expected);
            if (type.equals("float") && !Set.of("sign", "nextafter").contains(name)) {
                expect(type, "air.fast_" + name + ".f32(" + list + ")", expected);
            }
        }
    }

    private void check(String before) throws Exception {
        StringBuilder body =
                new StringBuilder(before).append("\n%own = getelementptr i64, ptr addrspace(1) %out, i32 %id\n");
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            String[] vector = row.type().replaceAll("[<>]", "").split(" x ");
            String scalar = vector[vector.length - 1];
            String wide = scalar.startsWith("i") ? "i64" : "float";
            String widen = scalar.equals(wide)
                    ? "bitcast"
                    : wide.equals("float") ? "fpext" : scalar.equals("i1") ? "zext" : "sext";
            body.append("%%r%s = call %s @%s\n".formatted(i, row.type(), row.call()));
            body.append(
                    vector.length == 1
                            ? "%%s%s = freeze %s %%r%1$s\n".formatted(i, scalar)
                            : "%%s%s = extractelement %s %%r%1$s, i64 %s\n"
                                    .formatted(i, row.type(), Integer.parseInt(vector[0]) - 1));
            body.append("%%w%s = %s %s %%s%1$s to %s\n".formatted(i, widen, scalar, wide));
            body.append("%%p%s = getelementptr i64, ptr addrspace(1) %%own, i64 %s\n".formatted(i, i * LANES));
            body.append("store %s %%w%s, ptr addrspace(1) %%p%2$s\n".formatted(wide, i));
        }
        String module = Air.module("", body.toString(), Air.ints("out", 0), Air.ints("cells", 1), Air.ID);
        BackendBuffer out = words(2L * LANES * rows.size());

        run(
                pipeline(own(device.load(Air.library(module), Checks.BOUNDS)), "k"),
                threads(LANES, LANES),
                out,
                words(2 * LANES));

        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            for (int lane = 0; lane < LANES; lane++) {
                Row row = rows.get(i);
                Number expected = row.expected().apply(lane);
                long at = 8L * (i * LANES + lane);
                boolean integer = row.type().matches("(<. x )?i.*");
                Number actual = integer
                        ? (Number) out.contents().get(JAVA_LONG, at)
                        : (Number) out.contents().get(JAVA_FLOAT, at);
                double tolerance = (row.type().contains("half") ? 2e-3 : 1e-5) * Math.abs(expected.doubleValue());
                if (integer
                        ? actual.longValue() != expected.longValue()
                        : !(Math.abs(actual.doubleValue() - expected.doubleValue()) <= tolerance)) {
                    wrong.add(row.call() + " gave " + actual + " in lane " + lane + ", not " + expected);
                    break;
                }
            }
        }
        assertEquals(List.of(), wrong);
    }

    @Test
    void maths() throws Exception {
        double x = 0.375;
        Map.<String, DoubleUnaryOperator>ofEntries(
                        Map.entry("acos", StrictMath::acos),
                        Map.entry("acosh", v -> StrictMath.log(v + Math.sqrt(v * v - 1))),
                        Map.entry("asin", StrictMath::asin),
                        Map.entry("asinh", v -> StrictMath.log(v + Math.sqrt(v * v + 1))),
                        Map.entry("atan", StrictMath::atan),
                        Map.entry("atanh", v -> StrictMath.log((1 + v) / (1 - v)) / 2),
                        Map.entry("cos", StrictMath::cos),
                        Map.entry("cosh", StrictMath::cosh),
                        Map.entry("cospi", v -> StrictMath.cos(Math.PI * v)),
                        Map.entry("exp", StrictMath::exp),
                        Map.entry("exp10", v -> StrictMath.pow(10, v)),
                        Map.entry("exp2", v -> StrictMath.pow(2, v)),
                        Map.entry("log", StrictMath::log),
                        Map.entry("log10", StrictMath::log10),
                        Map.entry("log2", v -> StrictMath.log(v) / StrictMath.log(2)),
                        Map.entry("rsqrt", v -> 1 / Math.sqrt(v)),
                        Map.entry("sin", StrictMath::sin),
                        Map.entry("sinh", StrictMath::sinh),
                        Map.entry("sinpi", v -> StrictMath.sin(Math.PI * v)),
                        Map.entry("sqrt", Math::sqrt),
                        Map.entry("tan", StrictMath::tan),
                        Map.entry("tanh", StrictMath::tanh),
                        Map.entry("tanpi", v -> StrictMath.tan(Math.PI * v)))
                .entrySet()
                .stream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(each -> {
                    double argument = each.getKey().equals("acosh") ? 1 + x : x;
                    real(each.getKey(), each.getValue().applyAsDouble(argument), argument);
                });
        real("atan2", StrictMath.atan2(1, -2), 1, -2);
        real("pow", -8, -2, 3);
        real("powr", 8, 2, 3);
        real("ceil", -2, -2.5);
        real("floor", -3, -2.5);
        real("rint", 2, 2.5);
        real("round", 3, 2.5);
        real("trunc", -2, -2.75);
        real("fract", 0.25, -2.75);
        real("fabs", 2, -2);
        real("sign", -1, -2);
        real("copysign", -2, 2, -3);
        real("fdim", 1, 3, 2);
        real("fmod", -1, -7, 3);
        real("fma", 11, 2, 3, 5);
        real("fmax", 3, 2, 3);
        real("fmin", 2, 2, 3);
        real("fmax3", 5, 2, 5, 3);
        real("fmin3", 2, 5, 2, 3);
        real("fmedian3", 3, 2, 5, 3);
        real("mix", 3, 2, 6, 0.25);
        real("clamp", 3, 7, 2, 3);
        real("saturate", 1, 7);
        real("nextafter", 2, 2, 2);
        expect("<3 x float>", "air.fast_sqrt.v3f32(<3 x float> <float 1.0, float 4.0, float 9.0>)", 3);
        expect(
                "float",
                "air.dot.v3f32(<3 x float> <float 1.0, float 2.0, float 3.0>, <3 x float> splat (float 2.0))",
                12);
        expect("<2 x half>", "air.ldexp.v2f16(<2 x half> splat (half 3.0), <2 x i32> <i32 1, i32 -1>)", 1.5);
        expect("<2 x float>", "___metal_fract_v2float(<2 x float> <float 1.5, float 2.25>, i32 0)", 0.25);
        expect("i32", "___metal_ilogb_float(float 0.25, i32 0)", -2);
        expect("float", "llvm.exp.f32(float %sine)", StrictMath.exp(StrictMath.sin(1)));
        expect("float", "air.fabs.f32(float %cosine)", StrictMath.cos(1));
        expect("float", "air.fabs.f32(float %remainder)", 1);
        expect("i32", "air.min.s.i32(i32 %exponent, i32 99)", 4);
        expect("float", "air.fabs.f32(float %mantissa)", 0.75);
        check("""
                %slot = alloca float
                %sine = call float @air.fast_sincos.f32(float 1.0, ptr %slot)
                %cosine = load float, ptr %slot
                %mantissa = call float @___metal_frexp_float_pthreadint32(float 12.0, ptr %slot)
                %exponent = load i32, ptr %slot
                %remainder = frem float 7.0, 3.0""");
    }

    @Test
    void integersConversionsAndPacking() throws Exception {
        expect("i32", "air.abs.s.i32(i32 -3)", 3);
        expect("i16", "air.max.s.i16(i16 -3, i16 2)", 2);
        expect("i16", "air.max.u.i16(i16 -3, i16 2)", -3);
        expect("<3 x i8>", "air.min.s.v3i8(<3 x i8> <i8 0, i8 0, i8 -3>, <3 x i8> splat (i8 2))", -3);
        expect("i64", "air.clamp.s.i64(i64 -9, i64 -4, i64 5)", -4);
        expect("i32", "air.max3.s.i32(i32 -1, i32 4, i32 2)", 4);
        expect("i32", "air.min3.u.i32(i32 -1, i32 4, i32 2)", 2);
        expect("i32", "air.median3.s.i32(i32 -1, i32 4, i32 2)", 2);
        expect("i8", "air.abs_diff.s.i8(i8 -3, i8 4)", 7);
        expect("i8", "air.add_sat.s.i8(i8 100, i8 100)", 127);
        expect("i8", "air.sub_sat.u.i8(i8 3, i8 100)", 0);
        expect("i16", "air.mad_sat.s.i16(i16 -300, i16 300, i16 1)", -32768);
        expect("i32", "air.hadd.u.i32(i32 3, i32 4)", 3);
        expect("i32", "air.rhadd.u.i32(i32 3, i32 4)", 4);
        expect("i64", "air.mul_hi.s.i64(i64 -4, i64 4611686018427387904)", -1);
        expect("i32", "air.mad_hi.u.i32(i32 -1, i32 4, i32 10)", 13);
        expect("i32", "air.mul24.s.i32(i32 -3, i32 4)", -12);
        expect("i32", "air.mad24.u.i32(i32 3, i32 4, i32 5)", 17);
        expect("i32", "air.clz.i32(i32 0, i1 false)", 32);
        expect("i16", "air.ctz.i16(i16 8)", 3);
        expect("i32", "llvm.ctlz.i32(i32 0, i1 true)", 32);
        expect("i8", "air.popcount.i8(i8 -1)", 8);
        expect("i32", "air.reverse_bits.i32(i32 6)", Integer.reverse(6));
        expect("i32", "air.rotate.i32(i32 -2, i32 4)", Integer.rotateLeft(-2, 4));
        expect("i32", "air.extract_bits.s.i32(i32 224, i32 4, i32 4)", -2);
        expect("i32", "air.insert_bits.u.i32(i32 1, i32 3, i32 4, i32 2)", 49);
        expect("i1", "air.all.v3i1(<3 x i1> <i1 true, i1 true, i1 false>)", 0);
        expect("i1", "air.any.v3i1(<3 x i1> <i1 false, i1 false, i1 true>)", 1);
        expect("float", "air.convert.f.f32.u.i8(i8 -1)", 255);
        expect("<2 x half>", "air.convert.f.v2f16.s.v2i32(<2 x i32> <i32 1, i32 -7>)", -7);
        expect("i32", "air.convert.s.i32.f.f32(float -2.75)", -2);
        expect("i16", "air.convert.u.i16.f.f32(float 1.0e6)", -1);
        expect("<2 x i32>", "air.convert.s.v2i32.u.v2i8(<2 x i8> splat (i8 -1))", 255);
        expect("<2 x i32>", "air.convert.u.v2i32.s.v2i8(<2 x i8> splat (i8 -1))", -1);
        expect("<2 x i8>", "air.convert.u.v2i8.u.v2i32(<2 x i32> splat (i32 258))", 2);
        expect("<2 x i1>", "air.convert.u.v2i1.u.v2i32(<2 x i32> splat (i32 2))", 1);
        expect("i1", "air.convert.u.i1.f.f32(float 0.25)", 1);
        expect("float", "air.convert.f.f32.u.i1(i1 true)", 1);
        expect("bfloat", "air.convert.f.bf16.f.f16(half 257.5)", 258);
        expect("i32", "air.pack.unorm4x8.v4f32(<4 x float> <float 1.0, float 0.0, float 0.25, float 0.0>)", 0x4000FF);
        expect("i32", "air.pack.snorm2x16.v2f16(<2 x half> <half -1.0, half 0.0>)", 0x8001);
        expect("i32", "air.pack.unorm4x8.srgb.v4f32(<4 x float> <float 0.5, float 0.0, float 0.0, float 0.0>)", 188);
        expect("i32", "air.pack.unorm.rgb10a2.v4f16(<4 x half> <half 0.0, half 1.0, half 0.0, half 0.0>)", 1023 << 10);
        expect("i16", "air.pack.unorm.rgb565.v3f32(<3 x float> <float 0.0, float 1.0, float 0.0>)", 63 << 5);
        expect("<4 x float>", "air.unpack.unorm4x8.srgb.v4f32(i32 855638016)", 0.2);
        expect("<4 x float>", "air.unpack.unorm.rgb10a2.v4f32(i32 1073741824)", 1.0 / 3);
        expect("<4 x half>", "air.unpack.snorm4x8.v4f16(i32 -2130706432)", -1);
        expect("<2 x float>", "air.unpack.unorm2x16.v2f32(i32 -65536)", 1);
        check("");
    }

    @Test
    void simdGroupsQuadsAndAtomics() throws Exception {
        for (int size : new int[] {LANES, 4}) {
            String group = size == 4 ? "air.quad_" : "air.simd_";
            IntUnaryOperator first = lane -> lane / size * size;
            inLanes("i32", group + "sum.s.i32(i32 %id)", lane -> size * first.applyAsInt(lane) + size * (size - 1) / 2);
            inLanes("i32", group + "min.s.i32(i32 %signed)", lane -> first.applyAsInt(lane) - 2);
            inLanes("i32", group + "max.u.i32(i32 %signed)", lane -> lane < size ? -1 : (lane | 3) - 2);
            inLanes("i32", group + "or.u.i32(i32 %id)", lane -> lane | (size - 1));
            inLanes("i32", group + "prefix_exclusive_sum.u.i32(i32 3)", lane -> 3 * (lane % size));
            inLanes("float", group + "prefix_inclusive_product.f32(float 2.0)", lane -> Math.pow(2, lane % size + 1));
            inLanes("i32", group + "broadcast.u.i32(i32 %id, i16 2)", lane -> first.applyAsInt(lane) + 2);
            inLanes("<2 x i32>", group + "shuffle_xor.s.v2i32(<2 x i32> %pair, i16 3)", lane -> lane ^ 3);
            inLanes("i32", group + "shuffle_down.s.i32(i32 %id, i16 1)", lane -> Math.min(lane + 1, lane | (size - 1)));
            inLanes(
                    "i32",
                    group + "shuffle_and_fill_up.s.i32(i32 %id, i32 -1, i16 1, i16 " + size + ")",
                    lane -> lane % size == 0 ? -1 : lane - 1);
            inLanes("i1", group + "is_first()", lane -> lane % size == 0 ? 1 : 0);
            inLanes("i1", group + "any(i1 %sixth)", lane -> lane / size == 5 / size ? 1 : 0);
        }
        expect("i64", "air.simd_ballot.i64(i1 %sixth)", 32);
        expect("i64", "air.simd_active_threads_mask.i64()", 0xFFFFFFFFL);
        inLanes("i16", "air.quad_ballot(i1 %sixth)", lane -> lane / 4 == 1 ? 2 : 0);
        expect("i1", "air.simd_vote_all.i64(i64 4294967295)", 1);
        expect("i1", "air.quad_vote_any.i64(i64 0)", 0);
        expect("i16", "air.get_simdgroup_size.i16()", LANES);

        // Each returns what the one before it left.
        String cell = "(ptr addrspace(1) %cell, ";
        String rest = ", i32 0, i32 2, i1 true)";
        expect("i32", "air.atomic.global.add.s.i32" + cell + "i32 7" + rest, 5);
        expect("i32", "air.atomic.global.sub.s.i32" + cell + "i32 2" + rest, 12);
        expect("i32", "air.atomic.global.min.u.i32" + cell + "i32 -1" + rest, 10);
        expect("i32", "air.atomic.global.min.s.i32" + cell + "i32 -1" + rest, 10);
        expect("i32", "air.atomic.global.max.s.i32" + cell + "i32 6" + rest, -1);
        expect("i32", "air.atomic.global.and.u.i32" + cell + "i32 3" + rest, 6);
        expect("i32", "air.atomic.global.or.u.i32" + cell + "i32 10" + rest, 2);
        expect("i32", "air.atomic.global.xor.u.i32" + cell + "i32 3" + rest, 10);
        expect("i32", "air.atomic.global.cmpxchg.weak.i32" + cell + "ptr %expected, i32 77, i32 0" + rest, 9);
        expect("i32", "air.atomic.global.cmpxchg.weak.i32" + cell + "ptr %expected, i32 88, i32 0" + rest, 9);
        expect("i32", "air.atomic.global.xchg.i32" + cell + "i32 " + Float.floatToIntBits(1.5f) + rest, 88);
        expect("float", "air.atomic.global.add.f32" + cell + "float 2.0" + rest, 1.5);
        expect("float", "air.atomic.global.load.f32" + cell + "i32 5, i32 2, i1 true)", 3.5);
        expect("float", "air.load.device_coherent.f32.p1f32(ptr addrspace(1) %cell)", 3.5);
        check("""
                %signed = sub i32 %id, 2
                %sixth = icmp eq i32 %id, 5
                %pair = insertelement <2 x i32> zeroinitializer, i32 %id, i64 1
                %cell = getelementptr i64, ptr addrspace(1) %cells, i32 %id
                %expected = alloca i32
                call void @air.atomic.global.store.i32(ptr addrspace(1) %cell, i32 3, i32 0, i32 2, i1 true)
                call void @air.atomic.global.max.u.i64(ptr addrspace(1) %cell, i64 5, i32 0, i32 2, i1 true)
                call void @air.atomic.fence(i32 1, i32 5, i32 2)
                call void @air.simdgroup.barrier(i32 0, i32 4)""");
    }
}

package io.github.metaljava.portable.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IntegerFunctionTest extends Rig {
    private static final int THREADS = 600;
    private static final long[] EDGES = {0, 1, -1, Long.MIN_VALUE, Long.MAX_VALUE, Long.MIN_VALUE + 1};

    private record Type(String name, int bits, boolean signed) {
        /** Takes the top bits and the lowest, so that the edges of long become those of this type. */
        BigInteger of(long pattern) {
            return wrap(BigInteger.valueOf(pattern >> (64 - bits) | pattern & 1));
        }

        BigInteger wrap(BigInteger value) {
            return value.subtract(least()).mod(ONE.shiftLeft(bits)).add(least());
        }

        BigInteger least() {
            return signed ? ONE.shiftLeft(bits - 1).negate() : ZERO;
        }

        BigInteger saturate(BigInteger value) {
            return value.max(least()).min(least().add(mask(bits)));
        }

        BigInteger pattern(BigInteger value) {
            return value.and(mask(bits));
        }
    }

    private static final List<Type> TYPES = List.of(
            new Type("char", 8, true),
            new Type("uchar", 8, false),
            new Type("short", 16, true),
            new Type("ushort", 16, false),
            new Type("int", 32, true),
            new Type("uint", 32, false),
            new Type("long", 64, true),
            new Type("ulong", 64, false));

    private static BigInteger mask(int bits) {
        return ONE.shiftLeft(bits).subtract(ONE);
    }

    /** Returns the exact result of each call, before it is wrapped to the type. */
    private static Map<String, BigInteger> results(Type t, BigInteger a, BigInteger b, BigInteger c) {
        int offset = b.intValue() & (t.bits - 1);
        int count = Math.min(c.intValue() & (2 * t.bits - 1), t.bits - offset);
        BigInteger field = mask(count).shiftLeft(offset);
        BigInteger bits = t.pattern(a);
        Map<String, BigInteger> r = new LinkedHashMap<>();
        r.put("abs(a)", a.abs());
        r.put("absdiff(a, b)", a.subtract(b).abs());
        r.put("addsat(a, b)", t.saturate(a.add(b)));
        r.put("subsat(a, b)", t.saturate(a.subtract(b)));
        r.put("madsat(a, b, c)", t.saturate(a.multiply(b).add(c)));
        r.put("hadd(a, b)", a.add(b).shiftRight(1));
        r.put("rhadd(a, b)", a.add(b).add(ONE).shiftRight(1));
        r.put("mulhi(a, b)", a.multiply(b).shiftRight(t.bits));
        r.put("madhi(a, b, c)", a.multiply(b).shiftRight(t.bits).add(c));
        r.put("max(a, b)", a.max(b));
        r.put("min(a, b)", a.min(b));
        r.put("clamp(a, b, c)", a.max(b).min(c));
        r.put("max3(a, b, c)", a.max(b).max(c));
        r.put("min3(a, b, c)", a.min(b).min(c));
        r.put("median3(a, b, c)", Stream.of(a, b, c).sorted().toList().get(1));
        r.put("clz(a)", BigInteger.valueOf(t.bits - bits.bitLength()));
        r.put("ctz(a)", BigInteger.valueOf(bits.setBit(t.bits).getLowestSetBit()));
        r.put("popcount(a)", BigInteger.valueOf(bits.bitCount()));
        r.put("reverse_bits(a)", BigInteger.valueOf(Long.reverse(a.longValue()) >> (64 - t.bits)));
        r.put("rotate(a, b)", bits.shiftLeft(offset).or(bits.shiftRight(t.bits - offset)));
        r.put(
                "extract_bits(a, offset, count)",
                count == 0 ? ZERO : new Type("", count, t.signed).wrap(a.shiftRight(offset)));
        r.put(
                "insert_bits(a, c, offset, count)",
                a.andNot(field).or(c.shiftLeft(offset).and(field)));
        return r;
    }

    @Test
    void everyFunctionOfEveryTypeAgreesWithBigInteger() throws Exception {
        Random random = new Random(3);
        long[] arguments = IntStream.range(0, 3 * THREADS)
                .mapToLong(i -> i / 3 < Math.powExact(EDGES.length, 3)
                        ? EDGES[i / 3 / Math.powExact(EDGES.length, i % 3) % EDGES.length]
                        : random.nextLong() >> random.nextInt(3) * random.nextInt(30))
                .toArray();
        List<String> calls =
                List.copyOf(results(TYPES.getFirst(), ONE, ONE, ONE).keySet());
        BackendBuffer out = words(2L * THREADS * TYPES.size() * calls.size());

        run(
                pipeline("""
                template <class T> using Results = array<T, %d>;
                template <class T> vec<T, 2> of(long pattern) { return {1, T(pattern >> (64 - 8 * sizeof(T)) | pattern & 1)}; }
                template <class T> Results<long> all_of(packed_long3 in) {
                    vec<T, 2> a = of<T>(in.x), b = of<T>(in.y), c = of<T>(in.z);
                    uint bits = 8 * sizeof(T), offset = b.y & (bits - 1), count = min(uint(c.y) & (2 * bits - 1), bits - offset);
                    return {%s};
                }
                kernel void k(device const packed_long3* in, device Results<long>* out, uint i [[thread_position_in_grid]]) {
                    out += 8 * i;
                    %s
                }""".formatted(
                        calls.size(),
                        calls.stream().map(call -> "long(T(" + call + ".y))").collect(Collectors.joining(", ")),
                        TYPES.stream()
                                .map(type -> "*out++ = all_of<" + type.name + ">(in[i]);")
                                .collect(Collectors.joining()))),
                threads(THREADS, 64),
                buffer(MemorySegment.ofArray(arguments)),
                out);

        long[] results = out.contents().toArray(JAVA_LONG);
        int next = 0;
        for (int i = 0; i < arguments.length; i += 3) {
            for (Type type : TYPES) {
                List<BigInteger> abc =
                        List.of(type.of(arguments[i]), type.of(arguments[i + 1]), type.of(arguments[i + 2]));
                for (Map.Entry<String, BigInteger> exact :
                        results(type, abc.get(0), abc.get(1), abc.get(2)).entrySet()) {
                    assertEquals(
                            type.wrap(exact.getValue()).longValue(),
                            results[next++],
                            () -> type.name + " " + exact.getKey() + " at " + abc);
                }
            }
        }
    }
}

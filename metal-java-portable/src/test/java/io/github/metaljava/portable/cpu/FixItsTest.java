package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * What makes MSL acceptable to clang changes nothing else: neither other code, nor the other instantiations of a
 * template, nor a mistake that looks alike. Each test has code that needs the repair, and code that it must not touch.
 */
class FixItsTest extends Rig {
    /** With these in scope, clang fails on swizzles in templates. */
    private static final String OPERATORS = """
            struct Count { int n; };
            Count operator+(Count a, Count b) { return {a.n + b.n}; }
            int operator*(thread Count& a, thread Count& b) { return ++a.n + ++b.n; }
            int operator-(thread Count& a) { return ++a.n; }
            thread Count& operator+=(thread Count& a, Count b) { a.n += 100 * b.n; return a; }
            struct Members { Count xy, zw; };
            """;

    private static String source(String declarations, String body) {
        return declarations + "\nkernel void k(device int* out, device int4* in, constant int& one) {\n" + body + "\n}";
    }

    /** Runs a body that appends to {@code out}. The numbers in {@code in} are 1 to 8. */
    private void expect(String declarations, String body, int... expected) throws Exception {
        BackendBuffer out = words(expected.length);
        run(pipeline(source(declarations, body)), threads(1, 1), out, intsOf(1, 2, 3, 4, 5, 6, 7, 8), intsOf(1));
        assertArrayEquals(expected, ints(out));
    }

    @Test
    void aVolatileVectorHasSwizzlesAndOtherTypesStayVolatile() throws Exception {
        expect("""
                int kind(device int*) { return 1; }
                int kind(volatile device int*) { return 2; }""", """
                volatile device int4* p = in;
                p->zx = p[1].xy;
                p->ga += 10;
                p->r *= 2;
                *(device int4*)out = ((const volatile device int4*)p)->wzyx;
                out[4] = is_same<volatile int, int>::value;
                out[5] = kind((volatile device int*)in);""", 14, 5, 12, 12, 0, 2);
    }

    private long volatileLoads(String body) throws Exception {
        CpuPipeline kernel = (CpuPipeline) pipeline(source("", "volatile device int4* p = in;" + body));
        return Pattern.compile("load volatile i32")
                .matcher(kernel.host().ir())
                .results()
                .count();
    }

    @Test
    void aSwizzleOfAVolatileVectorIsReadEachTime() throws Exception {
        long once = volatileLoads("*out = (*p)[1];");

        assertTrue(once > 0);
        assertEquals(2 * once, volatileLoads("*out = p->g + p->g;"));
    }

    @Test
    void aConditionalStaysAnLvalueWhereItsOperandsAgree() throws Exception {
        expect("""
                struct S { int n; int next() { return ++n; } };
                template <typename A, typename B> int next(bool first, A a, B b) { return (first ? *a : *b).next(); }""", """
                S a = {10}, b = {20};
                threadgroup S shared;
                shared.n = 30;
                *out++ = next(one, (device S*)in, &shared);
                *out++ = in->x;
                *out++ = next(one, &a, &b);
                *out++ = a.n;""", 2, 1, 11, 11);
    }

    @Test
    void aConditionalStaysPackedWhereBothOperandsAre() throws Exception {
        expect(
                "template <typename A, typename B> int size(bool first, A a, B b) { return sizeof(first ? a : b); }",
                """
                packed_int3 packed = 1;
                *out++ = size(one, packed, int3(2));
                *out++ = size(one, packed, packed);""",
                16,
                12);
    }

    @Test
    void aCastGoesThroughFloatOnlyBetweenHalfAndBfloat() throws Exception {
        expect("""
                struct Kind { int n; Kind(half) : n(1) {} Kind(float) : n(2) {} operator float() { return n; } };
                template <typename To, typename From> int cast(From value) {
                    return float(static_cast<To>(value)) * 100 + float((To)value) * 10 + float(To(value));
                }""", """
                *out++ = cast<bfloat>(half(3 * one));
                *out++ = cast<half>(bfloat(4 * one));
                *out++ = cast<Kind>(half(one));""", 333, 444, 111);
    }

    @Test
    void aMemberThatIsNamedLikeASwizzleIsNotCopied() throws Exception {
        expect(OPERATORS + """
                template <typename V> auto product(thread V& v) { return v.xy * v.zw; }
                template <typename V> auto negative(thread V& v) { return -v.xy; }""", """
                int4 v = *in;
                Members m = {{10}, {20}};
                *out++ = product(v).y;
                *out++ = negative(v).y;
                product(m);
                negative(m);
                *out++ = m.xy.n;
                *out++ = m.zw.n;""", 8, -2, 12, 21);
    }

    @Test
    void aMemberThatIsNamedLikeASwizzleKeepsItsOwnCompoundAssignment() throws Exception {
        expect(OPERATORS + "template <typename V> void add(thread V* v) { v->xy += v->zw; }", """
                int4 v = *in;
                Members m = {{1}, {2}};
                add(&v);
                add(&m);
                *out++ = v.y;
                *out++ = m.xy.n;""", 6, 201);
    }

    @Test
    void aMistakeWithAMemberThatIsNamedLikeASwizzleStaysOne() {
        String types = """
                struct Count { int n; };
                Count operator+(Count a, Count b) { return {a.n + b.n}; }
                struct Pair { Count a, b; };
                """;
        assertMentions(refusal(source(types, "const Pair p = {}; p.a = p.b;")), "test.metal:6", "'='");
        assertMentions(refusal(source(types, "Pair p = {}; p.a += p.b;")), "test.metal:6", "'+='");
    }

    @Test
    void aNameReachesTheObjectOnlyWhereItMeansAMember() throws Exception {
        expect("""
                constant int depth = 7;
                struct Base { int inherited; static int fixed() { return 5; } };
                #pragma METAL internals : enable
                struct S : Base {
                    int n;
                    int sum(int n) device { int local = inherited; { int inherited = 100; local += inherited; }
                                            return local + n + depth + fixed(); }
                };""", "*out = ((device S*)in)->sum(1000);", 1113);
        assertMentions(
                refusal(source("struct S { int n; int f() device { return n; } static int g() { return n; } };", "")),
                "static member function");
    }

    @Test
    void aThreadgroupVariableKeepsItsTypeBesideOneThatIsConstructed() throws Exception {
        expect("""
                struct Made { int n; Made() : n(5) {} };
                template <typename T> struct Length { enum { value = 0 }; };
                template <int N> struct Length<threadgroup int[N]> { enum { value = N }; };""", """
                threadgroup int alone[3];
                threadgroup Made made; threadgroup int beside[4];
                *out++ = made.n;
                *out++ = Length<decltype(alone)>::value;
                *out++ = Length<decltype(beside)>::value;""", 5, 3, 4);
    }

    @Test
    void aVectorsWidthKeepsTheTypeThatItWasDeclaredWith() throws Exception {
        expect("""
                template <uint N> int below(vec<int, N> v) { vec<int, N> copy = -v; return copy.x < N; }
                template <typename T> struct Size {};
                template <size_t N> struct Size<vec<int, N>> { enum { value = sizeof(N) }; };""", """
                *out++ = below(*in);
                *out++ = Size<int2>::value;""", 0, 8);
    }

    @Test
    void theTypeOfAMemberIsInTheSpaceOfItsObject() throws Exception {
        expect("""
                template <typename T> struct Space { enum { value = 1 }; };
                template <typename T> struct Space<device T*> { enum { value = 2 }; };
                struct Base { int inherited; };
                #pragma METAL internals : enable
                struct S : Base {
                    int n;
                    int own() device { return Space<decltype(&n)>::value; }
                    int base() device { return Space<decltype(&inherited)>::value; }
                    int declared() device { decltype(n) copy = n; return copy; }
                };""", """
                device S* s = (device S*)in;
                *out++ = s->own();
                *out++ = s->base();
                *out++ = s->declared();""", 2, 2, 2);
    }
}

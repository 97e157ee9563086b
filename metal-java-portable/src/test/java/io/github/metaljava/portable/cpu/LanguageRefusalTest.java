package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.BackendLibrary;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is correct C++, and what Apple's compiler refuses all the same. */
class LanguageRefusalTest extends RefusalRig {
    @Test
    void positionsAndSizesHaveOneWidth() {
        expect("""
                #define GRID [[thread_position_in_grid]]
                kernel void a(uint i GRID, uint2 g [[threadgroup_position_in_grid]]) {} // refused: grid]] is uint2
                kernel void b(uint3 i GRID, uint2 n [[threads_per_threadgroup]]) {} // refused: vectors of one width
                kernel void c(uint i GRID, uint j GRID) {} // refused: another parameter has already
                kernel void d(uint3 i GRID, ushort3 n [[threads_per_threadgroup]], uint l [[thread_index_in_simdgroup]]) {}
                kernel void f(uint i GRID, ushort n [[threads_per_grid]]) {} // refused: must have one type
                #define GROUP [[thread_position_in_threadgroup]]
                kernel void g(ushort2 i GROUP, uint2 n [[threads_per_threadgroup]]) {} // refused: must have one type
                kernel void h(uint i GROUP, ushort n [[thread_index_in_threadgroup]]) {} // refused: must be uint
                kernel void i(ushort i GROUP, uint n [[thread_index_in_threadgroup]], uint j GRID) {}
                constant bool wide [[function_constant(0)]];
                constant bool narrow = !wide;
                kernel void e(uint i GRID [[function_constant(narrow)]], uint2 j GRID [[function_constant(wide)]]) {}""");
    }

    @Test
    void aFloatNeedsACastToBecomeABfloat() {
        expect("""
                void take(bfloat b) {}
                struct Box { Box(bfloat b) {} void operator()(bfloat b) {} };
                bfloat give(float f) { return f; } // refused: write bfloat(value)
                template <typename T> void store(device T* p, float f) { *p = f; } // refused: write bfloat(value)
                kernel void k(device bfloat* b, device bfloat4* v, device float* f, device half* h) {
                    b[0] = f[0]; // refused: write bfloat(value)
                    bfloat doubled = b[0] * 2.0f; // refused: write bfloat(value)
                    b[1] = exp(b[0]); // refused: write bfloat(value)
                    take(f[0]); // refused: write bfloat(value)
                    b[5] += f[0]; // refused: write bfloat(value)
                    Box box(f[0]); // refused: write bfloat(value)
                    box(f[0]); // refused: write bfloat(value)
                    bfloat pair[2] = {0.1f, 0.2f}; // refused: write bfloat(value)
                    store(b, 1); store(h, 1);
                    b[2] = bfloat(f[0]) + (bfloat)f[1] * static_cast<bfloat>(f[2]) * 2;
                    f[0] = b[0]; h[0] = f[0]; b[3] = 0; b[4] = 0.1bf; b[5] += b[0];
                    v[0] = bfloat4(f[0], f[1], f[2], f[3]); v[1] = f[0]; v[2] = v[1] * f[0]; bfloat4 all = f[0];
                }""");
    }

    @Test
    void aLiteralNeedsThatCastEvenIfItIsExact() {
        expect("""
                kernel void k(device bfloat* b, device float* f) {
                    bfloat zero = 0.0; // refused: write bfloat(value)
                    b[0] = -INFINITY; // refused: write bfloat(value)
                    b[1] = f[0] > 0 ? b[0] : 1.0f; // refused: write bfloat(value)
                    static_assert(0.5f + 0.5f == 1.0f, "the second look at the literals breaks this");
                    b[2] = bfloat(1.0f); b[3] = 1.0bf; b[4] = 1; b[5] *= 2; f[0] = 1.0f;
                }""");
        expect("constant bfloat one = 1.0f; // refused: write bfloat(value)");
        expect("""
                template <typename T> T one() { return 1.0f; } // refused: write bfloat(value)
                kernel void k(device bfloat* b) { *b = one<bfloat>(); }""");
    }

    @Test
    void aBfloatAndAHalfDoNotMix() {
        expect("""
                float a(bfloat b, half h) { return b + h; } // refused: cast one to float
                float b(bfloat b, half h) { return float(b) + h + half(b) * h + bfloat(h) * b; }""");
    }

    @Test
    void aSwizzleIsNotMultipliedInPlaceByAMatrix() {
        expect("""
                void a(float4 v, float2x2 m) { v.xy *= m; } // refused: write v.xy = v.xy * m
                void b(float4 v, float2x2 m, device float2& d) { v.xy = v.xy * m; d *= m; v.xy *= d; v.zw *= m[0].x; }""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vec<float2, 2> v;                          | a vector holds scalars
            matrix<int, 2, 2> m;                       | a matrix holds floating-point numbers
            matrix<float, 5, 2> m;                     | 2, 3 or 4 columns
            threadgroup atomic<half> a;                | an atomic holds
            as_type<float4>(float2x2(1));              | as_type needs scalars or vectors
            struct S { int n; }; as_type<S>(1);        | as_type needs scalars or vectors
            float2 v = {1, 2, 3};                      | fewer components
            1 << int2(1);                              | a scalar cannot be shifted by a vector
            float2x2(1) * 2;                           | multiplied by an integer
            half8 v;                                   | incomplete type 'half8'
            """)
    void theLibrarysTemplatesTakeOnlyTheTypesThatMetalsDo(String statement, String message) {
        assertMentions(refusal("kernel void k() { " + statement + " }"), message);
    }

    @Test
    void aKernelsParameterHasOneSourceAndATypeThatFitsIt() {
        expect("""
                kernel void a(uint i [[buffer(0), thread_position_in_grid]]) {} // refused: cannot have both
                kernel void b(uint i [[thread_position_in_grid(1)]]) {} // refused: takes no argument
                kernel void c(device float* device* p) {} // refused: cannot point to a pointer
                kernel void d(device texture2d<float>* p) {} // refused: cannot point to a pointer, a texture
                [[host_name(1)]] kernel void e() {} // refused: needs a string
                [[max_total_threads_per_threadgroup(1ul << 32)]] kernel void f() {} // refused: of 32 bits
                [[required_threads_per_threadgroup(8, 0, 1)]] kernel void g() {} // refused: one to three positive
                struct Slot { device float* p; texture2d<float> t; };
                kernel void h(device Slot* slots) {}""");
    }

    @Test
    void aComponentOfAVectorHasNoAddress() {
        expect("""
                struct Point { float x, y; };
                void change(thread float& x) {}
                void look(const thread float& x) {}
                void whole(thread float4& v) {}
                thread float& first(thread float4& v) { return v.x; } // refused: has no address
                kernel void k(device uint2* d, uint i [[thread_position_in_grid]]) {
                    float4 v = 1; float2x2 m(1); Point p; float a[2];
                    thread float* pointer = &v.x; // refused: has no address
                    thread float& reference = v[i]; // refused: has no address
                    change(v.y); // refused: has no address
                    change(m[0][1]); // refused: has no address
                    a[0] = (&v.x)[i]; // refused: has no address
                    sincos(1.0f, v.z); // refused: has no address
                    atomic_store_explicit((device atomic_uint*)&d->y, 1, memory_order_relaxed); // refused: has no address
                    const thread float& copy = v.x;
                    look(v.x); look(v[i]); whole(v); change(p.x); change(a[i]); sincos(v.x, a[0]);
                    v.x += v[i]++; ((thread float*)&v)[i] = i ? v.x : v.y; d[i].y = d[0][i];
                }""");
    }

    @Test
    void aKernelCannotBeCalled() {
        expect("""
                void shared(device int* p) { *p = 1; }
                kernel void a(device int* p) { shared(p); }
                kernel void b(device int* p) { a(p); } // refused: a kernel cannot be called""");
    }

    @Test
    void aKeywordOfMslIsNoName() {
        expect("""
                void a(uint n) { uint half = n / 2; } // refused: 'half' is a keyword
                template <typename T> void b(T half); // refused: 'half' is a keyword
                void c() { float kernel[9]; } // refused: 'kernel' is a keyword
                struct D { int vertex; }; // refused: 'vertex' is a keyword
                struct E { operator half() const { return half(1); } half halves, vertices; };
                using F = const half;
                void g(half, const half, metal::half, vec<half, 2>);""");
    }

    @Test
    void anAttributeHasItsPlace() {
        expect("""
                kernel void a() [[max_total_threads_per_threadgroup(64)]] {} // refused: put it before 'void'
                [[max_total_threads_per_threadgroup(64)]] kernel void b() {}
                struct C { uint i [[thread_position_in_grid]]; }; // refused: cannot be on a member
                struct D { device int* p [[buffer(0)]]; };
                kernel void f(device int* p [[raster_order_group(0)]]) {} // refused: is for graphics
                kernel void g() { uint i [[thread_position_in_grid]]; } // refused: cannot be on a local variable
                void h(device int* p [[buffer(0)]], uint i [[thread_position_in_grid]]) {}
                struct E { kernel void f() {} }; // refused: cannot be a member function""");
    }

    @Test
    void labelsAndEmptyArraysAreRefused() {
        expect("""
                void a(int n) { again: n++; } // refused: labeled statements
                int b(int n) { struct L { public: int bits : 2; }; switch (n) { case 1: default: return n ? 1 : 2; } }
                struct C { int n; float rest[0]; }; // refused: a length of zero
                struct D { int n; float rest[1]; };""");
    }

    @Test
    void laterCppIsRefusedUnlessClangTakesItAsAnExtension() {
        expect("""
                float a(auto x); // refused: based on C++14
                struct B { void f(this B b); }; // refused: based on C++14
                auto c(int x) { auto twice = [](auto y) { return 2 * y; }; return twice(x); }""");
        expect("""
                template <auto N> struct A {}; // refused: based on C++14
                template <typename T> struct B { B(T) {} };
                void c() { B(1); } // refused: based on C++14
                struct D { int x, y; };
                D e() { return D(1, 2); } // refused: based on C++14
                struct F { int operator[](int, int); }; // refused: based on C++14
                template <float X> struct G {}; // refused: based on C++14
                namespace h::i { int j() { auto [x, y] = D{.x = 1}; if constexpr (true) return x + y; } }""");
    }

    @Test
    void anAtomicCannotBeConstant() {
        expect("""
                uint a(constant atomic_uint* p) { return atomic_load_explicit(p, memory_order_relaxed); } // refused: must be in
                uint b(const device atomic_uint* p) { return atomic_load_explicit(p, memory_order_relaxed); }""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | 0 | 2 | 1 | simd_sum(1);
            2 | 0 | 2 | 1 | max3(1, 2, 3);
            2 | 1 | 2 | 2 | uint64_t n;
            2 | 2 | 2 | 3 | simdgroup_float8x8 m;
            2 | 3 | 2 | 4 | device atomic_bool* p;
            3 | 0 | 3 | 1 | float f = 1.0bf;
            2 | 3 | 2 | 4 | simd_shuffle_and_fill_up(1, 2, 1);
            2 | 4 | 3 | 0 | device atomic_float* p;
            3 | 0 | 3 | 1 | bfloat b;
            3 | 0 | 3 | 1 | packed_bfloat3 b;
            3 | 1 | 3 | 2 | atomic_thread_fence(mem_flags::mem_device, memory_order_relaxed);
            3 | 1 | 3 | 2 | coherent(device) device int* p;
            """)
    void aNameNeedsTheVersionThatBroughtIt(int major, int minor, int nextMajor, int nextMinor, String statement)
            throws Exception {
        String source = "kernel void k() { " + statement + " }";

        assertMentions(
                assertThrows(CompileFailure.class, () -> library(source, major, minor))
                        .getMessage(),
                "needs MSL " + nextMajor + "." + nextMinor);
        assertEquals(List.of("k"), library(source, nextMajor, nextMinor).kernelNames());
    }

    @Test
    void anOlderVersionLeavesSuchANameToTheUser() throws Exception {
        String source = "int nextafter(int n) { return n + 1; } kernel void k(device int* p) { *p = nextafter(*p); }";

        assertEquals(List.of("k"), library(source, 3, 0).kernelNames());
    }

    @Test
    void theAttributeOfAHelpersParameterIsNoInputAtProgramScope() throws Exception {
        String source = """
                template <typename T> struct Tile { static void clear(threadgroup T* t [[threadgroup(0)]]) { *t = 0; } };
                struct Job { device int* p [[buffer(0)]]; int at(uint i [[thread_position_in_grid]]) { return p[i]; } };
                kernel void k(Job job) { threadgroup int t; Tile<int>::clear(&t); *job.p = job.at(t); }""";
        assertEquals(List.of("k"), library(source, 3, 0).kernelNames());
    }

    private BackendLibrary library(String source, int major, int minor) throws CompileFailure {
        return own(device.compile(new CompileRequest(PREAMBLE + source, new MslVersion(major, minor), FloatMath.FAST)));
    }
}

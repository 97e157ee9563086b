package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import io.github.metaljava.internal.spi.CompileRequest.FloatMath;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What Apple's compiler refuses. Each source mixes mistakes with their nearest correct neighbours. */
class AddressSpaceRefusalTest extends RefusalRig {
    @Test
    void aPointerOrAReferenceNeedsAnAddressSpace() {
        expect("""
                struct Node { int n; };
                typedef struct { int n; } Unnamed;
                typedef float Real;
                typedef device float Stored;
                struct scale { int n; };
                void a(float* p); // refused: pointer type must have explicit address space
                void b(const Node& n); // refused: reference type must have explicit address space
                void c(Unnamed const* p); // refused: pointer type
                void d(Real* p); // refused: pointer type
                void e(metal::array<int, 2>& p); // refused: reference type
                uint4* f(); // refused: pointer type
                struct Holder { unsigned char* bytes; }; // refused: pointer type
                typedef half* Halves; // refused: pointer type
                void g(device int* p) { auto q = (char*)p; } // refused: pointer type
                void h(Stored* p, float device* q, const device float*& r, thread const Node& n, constant unsigned int* u);
                template <typename T> void i(thread T* p, device T& r, typename T::Node* n) { device auto& s = r; auto t = p; decltype(p) u; }
                template <typename T> T l(T* p); // refused: pointer type
                template <class T, int N> void m(const T& r); // refused: reference type
                template <typename T> struct Box { T* p; }; // refused: pointer type
                template <typename F, int N> int n(F* f, int x) { return f(N * x); }
                void o(float (&row)[4]); // refused: reference type
                void p(thread float (&row)[4], float column[4]);
                void r(int x) { const auto& y = x; } // refused: reference type
                void s(device int* x) { auto* y = x; } // refused: pointer type
                namespace outer { template <typename T> struct In { struct Most {}; }; struct Plain {}; }
                void t(outer::Plain* p); // refused: pointer type
                void u(const thread outer::Plain& p, device outer::In<int>::Most* q);
                void v(float&& x); // refused: reference type
                void w(float (*rows)[4]); // refused: pointer type
                void x(simdgroup_float8x8& m); // refused: reference type
                float y(int n) { return *reinterpret_cast<float*>(&n); } // refused: pointer type
                template <typename T> T z(int n) { return *(T*)&n; } // refused: pointer type
                enum class Side { left }; void q(Side* s); // refused: pointer type
                float j(float scale, Node node) { return scale * 2 + sizeof(float) * node.n + float(1) * Real(2); }
                bool k(int x) { return is_same_v<int, float> && x; }""");
    }

    @Test
    void aVariableAtProgramScopeIsConstant() {
        expect("""
                int a; // refused: 'a' must reside in the constant address space
                const float b = 1; // refused: 'b'
                namespace inner { static constexpr int c[] = {1}; } // refused: 'c'
                threadgroup float d[4]; // refused: 'd'
                device float* p; // refused: 'p'
                const auto q = 1; // refused: 'q'
                struct A { static constexpr int r = 1; }; // refused: 'r'
                struct B { static constant constexpr int r = 1; constant static const int s = 1; static int f(); };
                namespace inner { struct Pair { int x, y; }; }
                inner::Pair pair; // refused: 'pair'
                float2 both(1, 2); // refused: 'both'
                extern int elsewhere; // refused: 'elsewhere'
                struct C { threadgroup float shared; }; // refused: only a kernel can declare
                constant float2 fixed(1, 2);
                typedef constant int Fixed;
                Fixed e = 1;
                static constexpr constant float f = 2;
                float constant g = 3;
                constexpr sampler s(filter::linear), t;
                enum { h = 4 };
                uint i [[thread_position_in_grid]];
                int function() { constexpr int j = 5; return j; }""");
    }

    @Test
    void whatMslLeavesOutOfCppIsRefused() {
        expect("""
                struct A { virtual int f(); }; // refused: virtual functions
                struct B { B(const thread B&) = delete; enum class E : short { e }; int bits : 2; };
                struct C : B {}; // refused: derived classes
                #pragma METAL internals : enable
                struct D : B {};
                #pragma METAL internals : disable
                struct E final : public B {}; // refused: derived classes
                bool n(int x) { return noexcept(x); } // refused: 'noexcept' operator
                int o() noexcept(true);
                long unsigned long p(); // refused: 'long long'
                void a() { new int; } // refused: 'new'
                void b(thread int* p) { delete p; } // refused: 'delete'
                void c() { goto end; end:; } // refused: 'goto'
                void d() { throw 1; } // refused: exceptions
                unsigned long long e(); // refused: 'long long'
                void g() { static int n = 0; } // refused: cannot be declared static
                void h() { constexpr int n = 0; struct L { static int f(); }; }
                void l() { static constexpr int n = 0; } // refused: cannot be declared static
                void m() { static const float n[] = {1}; } // refused: cannot be declared static
                template <typename T> void q() { static T n; } // refused: cannot be declared static
                void i() { threadgroup float shared[4]; } // refused: declare 'shared' there
                template <typename T> void j() { threadgroup T shared[4]; }
                template [[host_name("j")]] [[kernel]] decltype(j<int>) j<int>;
                long int f() { return 1LL; }
                kernel void main() {} // refused: 'main'""");
    }

    @Test
    void nothingChangesItsAddressSpace() {
        expect("""
                struct S { float4 v; float f() const { return v.x; } float g() const device { return v[1]; } };
                void point(const thread float* p) {}
                void refer(thread S& s) {}
                float read(const thread S& s) { return s.f(); }
                float copy(S s) { return s.f(); }
                template <typename T> void any(device T& s) { s = S(); }
                thread float* leak(device float* p) { return p; } // refused: from the device address space to thread
                kernel void k(device float* d, device S* s, constant S& c, threadgroup float* g) {
                    float local[2];
                    thread float* a = d; // refused: from the device address space to thread
                    *(threadgroup float*)d = 1; // refused: from the device address space to threadgroup
                    *(device float*)local = 1; // refused: from the thread address space to device
                    d[0] = ((thread float*)g)[1]; // refused: from the threadgroup address space to thread
                    point(d); // refused: parameter 'p' of 'point'
                    refer(*s); // refused: parameter 's' of 'refer'
                    read(*s); // refused: parameter 's' of 'read'
                    read(c); // refused: the argument is in constant
                    read(S(c));
                    d[1] = c.f(); // refused: 'f' is for objects in the thread address space, but this one is in constant
                    point(local); leak(d); any(*s);
                    s[1] = s[0] = c; s->v.xy += c.v.zw; s->v[1] = copy(*s) + s->g() + S(c).f();
                    *(device int*)d = *(thread int*)local;
                    device float* none = nullptr;
                }""");
    }

    @Test
    void aMistakeIsFoundInCodeThatNothingCalls() {
        expect("""
                inline void a(device float* p) { thread float* q = p; } // refused: from the device address space
                static void b(float4 v) { thread float* q = &v.x; } // refused: has no address
                kernel void k(device int* p) {}
                struct C { void f(device int* p) { k(p); } }; // refused: a kernel cannot be called
                template <typename T> struct D { void onlyForVectors(thread T& v) { v.x = 1; } };
                inline void e(thread D<int>& d) { D<int> copy = d; }""");
    }

    @Test
    void theLibraryTakesOnlyTheAddressSpacesThatMetalsDoes() {
        expect("""
                #define RELAXED memory_order_relaxed
                struct Counter { atomic_int n; Counter() threadgroup { atomic_store_explicit(&n, 0, RELAXED); } };
                kernel void k(device float* d, constant float* c, device atomic_uint* a, device uint* u) {
                    atomic_uint own; threadgroup atomic_ulong wide; threadgroup Counter counter;
                    float local[64]; uint expected; simdgroup_float8x8 m;
                    atomic_store_explicit(&own, 1, RELAXED); // refused: an atomic must be in
                    atomic_max_explicit(&wide, 1, RELAXED); // refused: in device if it has 64 bits
                    atomic_compare_exchange_weak_explicit(a, u, 1, RELAXED, RELAXED); // refused: pass a local variable
                    sincos(1.0f, d[0]); // refused: pass a local variable
                    simdgroup_load(m, c); // refused: device or threadgroup
                    simdgroup_store(m, local); // refused: device or threadgroup
                    atomic_compare_exchange_weak_explicit(a, &expected, 1, RELAXED, RELAXED);
                    atomic_fetch_add_explicit(&counter.n, 1, RELAXED); sincos(d[0], local[0]); simdgroup_load(m, d);
                }""");
    }

    @Test
    void newerFeaturesNeedTheVersionThatBroughtThem() throws Exception {
        String source = """
                uint i [[thread_position_in_grid]];
                device int* constant p [[buffer(0)]];
                kernel void k() { int a[] = {p[0]}; p[i] = [&](int n) { return a[0] + n; }(1); }""";

        assertEquals(List.of("k"), library(source).kernelNames());
        CompileRequest older = new CompileRequest(source, new MslVersion(3, 0), FloatMath.FAST);
        assertMentions(
                assertThrows(CompileFailure.class, () -> device.compile(older)).getMessage(),
                ":1:10: error: [[thread_position_in_grid]] at program scope needs MSL 3.1",
                ":2:26: error: [[buffer]] at program scope needs MSL 3.2",
                ":3:44: error: lambda expressions need MSL 3.2");
    }
}

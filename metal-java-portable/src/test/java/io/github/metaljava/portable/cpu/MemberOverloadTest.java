package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Overloads that differ only in an address space, each with a body of its own. */
class MemberOverloadTest extends Rig {
    /** Runs a body that appends to {@code out}, with an {@code S} in each address space, whose words are all 10. */
    private void expect(String declarations, String body, int... expected) throws Exception {
        BackendBuffer out = words(expected.length);
        int[] tens = new int[16];
        Arrays.fill(tens, 10);
        run(
                pipeline(declarations + "\nkernel void k(device int* out, device S& d, constant S& c) {\n"
                        + "const device S& cd = d;\n" + body + "\n}"),
                threads(1, 1),
                out,
                intsOf(tens),
                intsOf(tens));
        assertArrayEquals(expected, ints(out));
    }

    @Test
    void theObjectsSpaceAndConstChooseTheMemberFunction() throws Exception {
        expect("""
                struct S {
                    int n;
                    int f() { return 1; }
                    int f() const thread { return 2; }
                    int f() device { return 3; }
                    int f(void) const device { return 4; }
                    int f() threadgroup { return 5; }
                    constexpr int f() constant { return 6; }
                    int g(int add = 0) { return 7 + add; }
                    int g(int add = 0) const device { return n + add; }
                    operator int() { return 8; }
                    operator int() const device { return 9; }
                };""", """
                S t; const S ct = {}; threadgroup S g;
                int all[] = {t.f(), ct.f(), d.f(), cd.f(), g.f(), c.f(), t.g(), d.g(), d.g(1), int(t), int(d)};
                for (int r : all) *out++ = r;""", 1, 2, 3, 4, 5, 6, 7, 10, 11, 8, 9);
    }

    @Test
    void whatAMemberFunctionReachesIsInTheSpaceOfItsObject() throws Exception {
        expect("""
                int where(const thread int&) { return 1; }
                int where(const device int&) { return 2; }
                int where(constant int&) { return 3; }
                struct Base { int inherited; int kind() const { return 20; } int kind() const device { return 30; } };
                template <typename T, int N> struct Row {
                    T cells[N];
                    thread T& operator[](int i) thread { return cells[i]; }
                    device T& operator[](int i) device { return cells[i]; }
                    constant T& operator[](int i) constant { return this->cells[i]; }
                    template <int I> int at() device { return where((*this)[I]) + operator[](I); }
                    int outside() device;
                };
                template <typename T, int N> int Row<T, N>::outside() device { return at<1>() + where(cells[0]); }
                #pragma METAL internals : enable
                struct S : Base {
                    Row<int, 2> row;
                    int n, bits : 5;
                    int all() device { return kind() + where(inherited) + Base::kind() + bits; }
                    int hidden(int bits) device { int sum = n + bits; { int n = 100; sum += n * where(n); } return sum; }
                    int captured() device { [=] { n++; }(); return [this] { return where(n) + n; }(); }
                };""", """
                S t;
                *out++ = where(t.row[0]) * 100 + where(d.row[0]) * 10 + where(c.row[0]);
                *out++ = d.row.outside();
                *out++ = d.all();
                *out++ = d.hidden(1);
                *out++ = d.captured();""", 123, 14, 72, 111, 13);
    }

    @Test
    void assignmentsGoByBothOperands() throws Exception {
        expect("""
                typedef struct { int n; int twice() device { return 2 * n; } } Unnamed;
                struct Own {
                    int n;
                    thread Own& operator=(const thread Own& o) thread { n = o.n + 1; return *this; }
                    device Own& operator=(const thread Own&) device = default;
                };
                struct S {
                    int n; Unnamed unnamed;
                    S() thread = default;
                    S() threadgroup = default;
                    S(const device S&) thread = default;
                    thread S& operator=(const device S&) thread = default;
                    device S& operator=(const thread S&) device = default;
                    void operator=(int v) thread { n = v + 100; }
                    void operator=(int v) device { n = v + 200; }
                    operator int() const { return -1; }
                };""", """
                S t = {1, {2}};
                d = t; *out++ = d.n + d.unnamed.twice();
                t = 1; *out++ = t.n;
                d = 1; t = d; *out++ = S(d).n + t.n;
                Own a = {5}, b;
                b = a; *out++ = b.n;
                *(device Own*)out = a;""", 5, 101, 402, 6, 5);
    }

    @Test
    void constructorsForSeveralSpacesMakeObjectsInEach() throws Exception {
        expect("""
                struct S {
                    int n;
                    constexpr S() thread : n(1) {}
                    constexpr S() threadgroup : n(1) {}
                    constexpr S() device : n(3) {}
                    template <typename T> constexpr S(T a, T b) thread : n(a + b) {}
                    template <typename T> constexpr S(T x, T y) constant : n(x + y) {}
                    S(float v) thread;
                    S(float v) device;
                };
                S::S(float v) thread : n(v) {}
                S::S(float v) device : n(-v) {}
                constant S table[] = {{1, 1}, {2, 3}};""", """
                S a, f(7.0);
                threadgroup S shared[2], single;
                threadgroup int counter = 40;
                int all[] = {a.n, f.n, shared[1].n + single.n, table[0].n, table[1].n, ++counter};
                for (int r : all) *out++ = r;""", 1, 7, 2, 2, 5, 41);
    }

    @Test
    void freeFunctionsAndSpecialisationsTellThreadFromTheRest() throws Exception {
        expect("""
                struct S { int n; };
                int plain(thread int&) { return 1; }
                int plain(const device int&) { return 2; }
                template <typename T> int generic(thread T* p);
                template <typename T> int generic(const device T* p) { return 4; }
                template <typename T> int generic(thread T* p) { return 3; }
                template <typename T> struct Kind { enum { value = 0 }; };
                template <typename T> struct Kind<thread T&> { enum { value = 5 }; };
                template <typename T> struct Kind<constant T&> { enum { value = 6 }; };
                int concept(int requires) { return requires; }""", """
                int n = 0;
                int all[] = {plain(n), plain(d.n), generic(&n), generic(&d.n), Kind<thread int&>::value,
                             Kind<constant int&>::value, Kind<device int&>::value, concept(7)};
                for (int r : all) *out++ = r;""", 1, 2, 3, 4, 5, 6, 0, 7);
    }
}

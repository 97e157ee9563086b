package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Constructors and implicit copies see every object as if in {@code thread}. Where that could show, they are refused. */
class ConstructorOverloadTest extends Rig {
    private static final Pattern ERROR = Pattern.compile("(?m)^[^:\\n]*:(\\d+):\\d+: error: (.*)");

    /** Each line that ends in a comment must be refused with those words, and no other line. */
    private void expectRefusals(String source) {
        String log = refusal("#pragma METAL internals : enable\n#line 1\n" + source);
        Map<Integer, String> found = new TreeMap<>();
        ERROR.matcher(log).results().forEach(each -> found.put(Integer.parseInt(each.group(1)), each.group(2)));
        Map<Integer, String> expected = new TreeMap<>();
        List<String> lines = source.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            int comment = lines.get(i).indexOf("// ");
            if (comment >= 0) {
                expected.put(i + 1, lines.get(i).substring(comment + 3));
            }
        }
        assertEquals(expected.keySet(), found.keySet(), log);
        expected.forEach((line, words) -> assertTrue(found.get(line).contains(words), words + " in " + log));
    }

    @Test
    void overloadsThatDifferAreRefused() {
        expectRefusals("""
                struct Body { int n; Body() : n(1) {} constexpr Body() constant : n(2) {} }; // the same body
                struct Ending { int n; ~Ending() { n = 1; } ~Ending() threadgroup { n = 2; } }; // '~Ending'
                struct Default { int n; Default(int v = 1) : n(v) {} Default(int v = 2) constant : n(v) {} }; // the same
                struct Field { int a, b; Field(int a) : a(a) {} Field(int b) constant : b(b) {} }; // the same body
                struct Named {
                    int n;
                    Named() : n(is_same<thread int*, thread int*>::value) {}
                    Named() constant : n(is_same<thread int*, constant int*>::value) {} // the same body
                };
                struct Outside { int n; Outside(); Outside() threadgroup; }; // the same body
                Outside::Outside() : n(1) {}
                Outside::Outside() threadgroup : n(2) {}
                struct Unlike { int n; Unlike(int) : n(1) {} Unlike(float) constant : n(2) {} }; // that many parameters
                struct Pack { template <class... A> Pack(A...) {} Pack(int, int) constant {} }; // that many parameters
                struct Preset { int n = 1; Preset() : n(2) {} Preset() threadgroup = default; }; // the same body
                struct Holder { Body b; Holder() : b() {} Holder() threadgroup {} }; // the same body
                kernel void k() {}""");
    }

    @Test
    void aBodyThatCouldTellWhereItsObjectIsIsRefused() {
        expectRefusals("""
                int where(const thread int&) { return 1; }
                int where(const threadgroup int&) { return 2; }
                struct In { int v; void set() thread { v = 1; } void set() threadgroup { v = 2; } };
                template <typename T> struct Space { enum { value = 1 }; };
                template <typename T> struct Space<threadgroup T*> { enum { value = 2 }; };
                struct Free { int m = 0, n; Free() threadgroup : n(where(m)) {} }; // 'where'
                struct Lambda { In in; Lambda() threadgroup { [&] { in.set(); }(); } }; // 'in'
                struct Trait { int m; Trait() threadgroup { m = Space<decltype(&m)>::value; } }; // 'Space'
                struct Library { int m; Library() constant { m = is_const<decltype((m))>::value; } }; // 'decltype'
                struct Pointer { int m; Pointer() threadgroup { auto p = this; m = where(p->m); } }; // 'where'
                struct Derived : In { Derived() threadgroup { set(); } }; // 'set'
                struct Listed { array<In, 2> all; Listed() threadgroup { all[0] = all[1]; } }; // 'all'
                template <typename T> struct Any { T item; Any() threadgroup { item = 1; } }; // 'item'
                struct Union { union { int m; float f; }; Union() threadgroup { where(m); } }; // 'where'
                struct Ending { int m; ~Ending() threadgroup { where(m); } }; // 'where'
                struct Outside { int m; Outside() threadgroup; };
                Outside::Outside() threadgroup { m = where(m); } // 'where'
                kernel void k() {}""");
    }

    private static final String OWN = """
            struct Own {
                int n;
                Own() = default;
                Own(const thread Own&) = default;
                Own(const device Own& o) : n(o.n + 1) {}
            };
            """;

    @Test
    void aClassWhoseCopiesDifferIsRefusedAsAMemberOrABase() {
        expectRefusals(OWN + """
                int where(const thread int&) { return 1; }
                int where(const device int&) { return 2; }
                struct Assigned {
                    int n;
                    void operator=(const thread Assigned&) thread { n = where(n); }
                    void operator=(const thread Assigned&) device { n = where(n); }
                };
                struct A { Own all[2]; }; // copies of 'Own'
                struct B : Own {}; // copies of 'Own'
                template <typename T> struct Box { T item; }; // copies of 'Assigned'
                kernel void k(device A& a, device B& b, device int* raw) {
                    A x = a;
                    B y = b;
                    *(device Box<Assigned>*)raw = Box<Assigned>();
                }""");
        assertMentions(
                refusal(OWN + "kernel void k(device array<Own, 2>& a) { auto x = a; }"), "test.metal:1:", "'Own'");
    }

    @Test
    void aDefaultedCopyForAnotherSpaceIsRefusedIfAMemberHasItsOwn() {
        expectRefusals("""
                struct Counted { int n; void operator=(const thread Counted& o) { n = o.n + 1; } };
                struct Bytes {
                    Counted counted;
                    void operator=(const thread Bytes& o) thread { counted = o.counted; }
                    device Bytes& operator=(const thread Bytes&) device = default; // 'Counted' has one of its own
                };
                kernel void k(device Bytes& bytes) { bytes = Bytes(); }""");
    }

    @Test
    void copiesAreTakenWhereTheSourceAsksForThemOrWhereTheyAreAlike() throws Exception {
        BackendBuffer out = intsOf(10, 20, 0, 0);
        run(pipeline(OWN + """
                        struct Alike {
                            int n;
                            Alike(const thread Alike& o) : n(o.n * 2) {}
                            Alike(const device Alike& other) : n(other.n * 2) {}
                        };
                        struct Holder { Alike alike; };
                        kernel void k(device int* out) {
                            Own direct = *(device Own*)out;
                            threadgroup Own shared = direct;
                            Holder holder = *(device Holder*)(out + 1);
                            out[2] = shared.n;
                            out[3] = holder.alike.n;
                        }"""), threads(1, 1), out);
        assertArrayEquals(new int[] {10, 20, 11, 40}, ints(out));
    }

    @Test
    void whatCannotDifferIsTaken() throws Exception {
        BackendBuffer out = words(9);
        run(pipeline("""
                        constexpr int twice(int v) { return 2 * v; }
                        template <typename T> struct Pair {
                            T first, second;
                            constexpr Pair(T first, T second) thread : first(first), second(second) {}
                            constexpr Pair() thread : first(1), second(2) {}
                            constexpr Pair() threadgroup : first(1), second(2) {}
                            template <typename U> constexpr Pair(U x) thread : first(static_cast<T>(twice(x))), second(0) {}
                            template <typename U> constexpr Pair(U y) constant : first(static_cast<T>(twice(y))), second(0) {}
                            template <typename U> constexpr Pair(U z) device : first(0), second(0) {}
                        };
                        struct Size { int count; };
                        template <typename T, int N> struct Filled {
                            vec<T, 2> cells[N];
                            int sum;
                            constexpr Filled(Size size) constant : cells{}, sum(0) {
                                for (int i = 0; i < N; i++) { cells[i].x = max(i, size.count); this->sum += cells[i].x; }
                            }
                        };
                        struct Zeroed { int n; Zeroed() { n = 0; } Zeroed() threadgroup = default; };
                        struct Shared { int n; Shared() = delete; Shared() threadgroup : n(6) {} };
                        struct Unmade { int n; Unmade(int) device : n(1) {} Unmade(float) : n(8) {} };
                        #pragma METAL internals : enable
                        struct Derived : Pair<int> { constexpr Derived(int v) constant : Pair<int>(v) {} };
                        struct Both { Pair<int> pair; Zeroed zeroed; };
                        constant Pair<int> doubled(5);
                        constant Filled<int, 3> filled(Size{1});
                        constant Derived derived(7);
                        kernel void k(device int* out) {
                            threadgroup Both both[2];
                            threadgroup Shared shared;
                            both[1].zeroed.n = 7;
                            int all[] = {doubled.first, filled.sum, derived.first, both[1].pair.second, both[1].zeroed.n,
                                         shared.n, Unmade(1).n, Pair<int>(3, 4).second, Zeroed().n};
                            for (int r : all) *out++ = r;
                        }"""), threads(1, 1), out);
        assertArrayEquals(new int[] {10, 4, 14, 2, 7, 6, 8, 4, 0}, ints(out));
    }
}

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

/** Where the overload for an address space cannot be reached, a source is refused if it differs, and only then. */
class RivalOverloadTest extends Rig {
    private static final Pattern ERROR = Pattern.compile("(?m)^[^:\\n]*:(\\d+):\\d+: error: (.*)");

    /** Each line that ends in a comment must be refused with those words, and no other line. */
    private void expectRefusals(String source) {
        String log = refusal("#line 1\n" + source);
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

    private static final String INNER = """
            struct Inner {
                int n;
                constexpr Inner() thread : n(1) {}
                constexpr Inner() constant : n(2) {}
                constexpr Inner() threadgroup : n(3) {}
                constexpr Inner(int v) thread : n(v + 10) {}
                constexpr Inner(int v) constant : n(v + 20) {}
                constexpr Inner(int v) threadgroup : n(v + 30) {}
                constexpr Inner(int a, int b) thread : n(a + b) {}
                constexpr Inner(int x, int y) constant : n(x + y) {}
                constexpr Inner(int x, int y) threadgroup : n(x + y) {}
            };
            struct Implicit { Inner in; };
            struct Written {
                Inner in;
                constexpr Written(int v) thread : in(v) {}
                constexpr Written(int v) constant : in(v) {}
            };
            template <typename T> struct Box { T item; constexpr Box() {} constexpr Box() constant {} };
            """;

    @Test
    void membersAndBasesThatWouldBeMadeDifferentlyAreRefused() {
        expectRefusals(INNER + """
                struct Derived : Inner {};
                struct Preset { Inner in = {5}; };
                struct Many { Inner all[8]; constexpr Many() constant : all{1, 2, 3, 4, 5, 6, 7, 8} {} };
                typedef Box<Implicit> Deep;
                constant Implicit a; // 'Inner' for the constant
                constant Written b(1); // 'Inner' for the constant
                constexpr constant Written c[] = {1, 2, 3, 4, 5, 6}; // 'Inner' for the constant
                constant Derived d; // 'Inner' for the constant
                constant Preset f; // 'Inner' for the constant
                constant Many g; // 'Inner' for the constant
                namespace space { constant Deep h; } // 'Inner' for the constant
                constant struct { Written w; } i = {1}; // 'Inner' for the constant
                constant array<Written, 2> j = {1, 2}; // 'Inner' for the constant
                constant Box<int> plain;
                template <typename T> struct Holder { static constexpr constant T held{1}; }; // 'Inner' for the constant
                kernel void k(device int* out) {
                    threadgroup Implicit s; // 'Inner' for the threadgroup
                    threadgroup Derived t[2][2]; // 'Inner' for the threadgroup
                    threadgroup Preset u; // 'Inner' for the threadgroup
                    threadgroup Inner v{1}; // 'Inner' for the threadgroup
                    Implicit local;
                    *out = Holder<Written>::held.in.n + Holder<int>::held;
                }""");
    }

    @Test
    void whatAConstructorOrADestructorCallsIsRefusedIfItDiffers() {
        expectRefusals("""
                constexpr int where(const thread int&) { return 1; }
                constexpr int where(constant int&) { return 2; }
                struct Free { int m = 0, n; constexpr Free() : n(where(m)) {} constexpr Free() constant : n(where(m)) {} };
                struct Member {
                    int n;
                    int f() thread;
                    int f() threadgroup { return 2; }
                    Member() thread { thread Member* self = this; n = self->f(); }
                    Member() threadgroup { threadgroup Member* self = this; n = self->f(); }
                };
                int Member::f() thread { return 1; }
                struct Ending { int n; ~Ending() thread { n = 1; } ~Ending() threadgroup { n = 2; } };
                struct Unlike { int n; constexpr Unlike(int) thread : n(1) {} constexpr Unlike(float) constant : n(2) {} };
                constant Free a; // 'where' for the constant
                constant Unlike b(1); // 'Unlike' for the constant
                constant Unlike c(1.0f);
                kernel void k() {
                    threadgroup Member m; // 'f' for the threadgroup
                    threadgroup Ending e; // '~Ending' for the threadgroup
                    Unlike u(1.0f); // 'Unlike' for the thread
                    Free f; Member g; Ending h; Unlike i(1);
                }""");
    }

    @Test
    void membersThatWouldBeCopiedDifferentlyAreRefused() {
        expectRefusals("""
                struct Own {
                    int n;
                    Own() = default;
                    Own(const thread Own& o) : n(o.n) {}
                    Own(const device Own& o) : n(o.n + 1) {}
                    Own(constant Own& o) : n(o.n) {}
                    void operator=(const thread Own& o) thread { n = o.n; }
                    void operator=(const thread Own& o) device { n = o.n + 1; }
                    void operator=(const thread Own& o) threadgroup { n = o.n; }
                };
                struct Half {
                    int n;
                    Half() = default;
                    Half(const thread Half&) = default;
                    Half(const device Half& o) : n(o.n + 1) {}
                    thread Half& operator=(const thread Half&) thread = default;
                    device Half& operator=(const thread Half& o) device { n = o.n + 1; return *this; }
                };
                struct A { Own all[2]; };
                struct B : Half {};
                struct Bytes {
                    Own own;
                    void operator=(const thread Bytes& o) thread { own = o.own; }
                    device Bytes& operator=(const thread Bytes&) device = default; // 'Own' has one of its own
                };
                kernel void k(device A& a, device B& b, constant A& c, threadgroup A& g, device Bytes& bytes) {
                    A x = a; // 'Own' for the device
                    a = x; // 'operator=' for the device
                    B y = b; // 'Half' for the device
                    b = y; // 'operator=' for the device
                    A z = c;
                    g = z; z = x;
                    bytes = Bytes();
                }""");
    }

    @Test
    void aVariableTemplateOfSuchAClassIsRefused() {
        expectRefusals(INNER + """
                template <typename T> constant T one = T(1);
                template <typename T> constant T made{1}; // no template
                kernel void k(device int* out) { *out = one<int> + made<Written>.in.n; }""");
    }

    @Test
    void whatCannotDifferIsTaken() throws Exception {
        BackendBuffer out = words(14);
        run(pipeline(INNER + """
                        struct Alike { Inner in; constexpr Alike() : in(2, 3) {} };
                        struct Copied { Inner in, also = Inner(2); constexpr Copied() constant : in(Inner(1)) {} };
                        struct Local { int n; constexpr Local() constant : n(0) { Inner made(3); n = made.n; } };
                        struct Zeroed { int n; Zeroed() : n(0) {} Zeroed() threadgroup {} };
                        struct Pair { Zeroed first, second; };
                        constexpr Written make() { return Written(4); }
                        struct Inheriting : Inner { using Inner::Inner; };
                        constant Inheriting inheriting{6};
                        constant Alike alike;
                        constant Copied copied;
                        constant Local local;
                        constant Implicit listed = {1}, temporary = {Inner(1)};
                        constant Written converted = Written(2), returned = make();
                        kernel void k(device int* out) {
                            threadgroup Alike shared;
                            threadgroup Inner given = Inner(5);
                            threadgroup Pair pair;
                            threadgroup Inner grid[2][2];
                            pair.first.n = 7;
                            Implicit mine;
                            int all[] = {alike.in.n, copied.in.n, copied.also.n, local.n, listed.in.n, temporary.in.n,
                                         converted.in.n, returned.in.n, shared.in.n, given.n, pair.first.n, mine.in.n,
                                         inheriting.n, grid[1][1].n};
                            for (int r : all) *out++ = r;
                        }"""), threads(1, 1), out);
        assertArrayEquals(new int[] {5, 11, 12, 13, 21, 11, 12, 14, 5, 15, 7, 1, 26, 3}, ints(out));
    }
}

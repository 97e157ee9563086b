package io.github.metaljava.portable.msl.syntax;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlainSourceTest {
    private static final Set<String> MACROS = Set.of("M_PI_F");

    @Test
    void commentsGoAndEveryTokenKeepsItsPlace() {
        PlainSource plain = PlainSource.of("""
                // it's #1
                #include <metal_stdlib>
                #line 7 "a/b.metal"
                int /* M_PI_F
                */ a = 1.5f / b % 2; f("//");""", MACROS).orElseThrow();

        assertEquals("#include <metal_stdlib>\n", plain.includes());
        assertEquals(
                List.of(
                        "# 1 \"<stdin>\"",
                        " ".repeat(10),
                        "",
                        "# 7 \"a/b.metal\"",
                        "int" + " ".repeat(10),
                        "   a = 1.5f / b % 2; f(\"//\");"),
                plain.body().lines().toList());
    }

    @Test
    void whateverThePreprocessorMightChangeIsLeftToIt() {
        for (String source : List.of(
                "float a = M_PI_F;",
                "int a = __LINE__;",
                "#define A 1",
                " #include <metal_stdlib>",
                "int a;\n#include <metal_stdlib>",
                "#include <metal_stdlib> int a;",
                "int a; // continued \\\nint b;",
                "int a; /* open",
                "%:define A 1",
                "char a = '\"';",
                "R\"(a)\"",
                "int a; // b\rint c;")) {
            assertEquals(Optional.empty(), PlainSource.of(source, MACROS), source);
        }
    }
}

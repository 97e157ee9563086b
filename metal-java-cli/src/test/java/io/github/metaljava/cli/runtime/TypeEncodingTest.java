package io.github.metaljava.cli.runtime;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeEncodingTest {
    private static final Map<String, MemoryLayout> LAYOUTS = Map.of(
            "pointer", ADDRESS,
            "byte", JAVA_BYTE,
            "int", JAVA_INT,
            "long", JAVA_LONG,
            "double", JAVA_DOUBLE,
            "range", MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG),
            "size", MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG, JAVA_LONG));

    /** Takes the result and then the arguments after the selector. */
    private static Optional<String> mismatch(String declared, String encoding) {
        String[] words = declared.split(" ");
        FunctionDescriptor sent = FunctionDescriptor.ofVoid(ADDRESS)
                .appendArgumentLayouts(
                        Stream.of(words).skip(1).map(LAYOUTS::get).toArray(MemoryLayout[]::new));
        return TypeEncoding.mismatch(
                words[0].equals("void") ? sent : sent.changeReturnLayout(LAYOUTS.get(words[0])), encoding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            void                            | Vv16@0:8
            long                            | q16@0:8
            long                            | Q@:
            byte long                       | B24@0:8q16
            byte long                       | c24@0:8q16
            byte pointer                    | C24@0:8:16
            double                          | d16@0:8
            size                            | {?=QQQ}16@0:8
            size                            | {?="width"Q"height"Q"depth"Q}16@0:8
            void size size                  | v64@0:8{?=QQQ}16{MTLSize3=QQQ}40
            void pointer range int          | v44@0:8@16{_NSRange=QQ}24C40
            pointer pointer pointer pointer | @"<MTLLibrary>"40@0:8@"NSString"16@24o^@32
            pointer pointer long pointer    | @40@0:8r^v16Q24@?<v@?^vQ>32
            pointer pointer                 | r*24@0:8^{Node=^{Node}[4{Pair=ii}](Either=fi)b3}16
            pointer pointer long            | @32@0:8[0@]16Q24
            void pointer pointer int        | v36@0:8#16^?24L32
            """)
    void whatDoesNotChangeTheCallIsAccepted(String declared, String encoding) {
        assertEquals(Optional.empty(), mismatch(declared, encoding));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long         | I16@0:8           | its result is a 32-bit integer, and is declared as a 64-bit integer
            long         | @16@0:8           | its result is a pointer
            long         | d16@0:8           | its result is a double
            double       | f16@0:8           | its result is a float
            void         | B16@0:8           | is declared as void
            size         | {?=QQ}16@0:8      | its result is {a 64-bit integer, a 64-bit integer}, and
            range        | {?=dd}16@0:8      | its result is {a double, a double}
            range        | {?=Q[1Q]}16@0:8   | the array [1Q]
            void size    | v24@0:8r^{?=QQQ}16| argument 1 is a pointer
            void byte    | v20@0:8C16        | argument 1 is an unsigned byte
            void int     | v20@0:8c16        | argument 1 is a signed byte or BOOL
            void int int | v28@0:8I16Q20     | argument 2 is a 64-bit integer
            void long    | v16@0:8           | it takes 0 arguments, and is declared with 1
            void double  | v32@0:8D16        | the type 'D'
            size         | {?=QQ             | ends too early
            """)
    void whatChangesItIsNamed(String declared, String encoding, String cause) {
        String found = mismatch(declared, encoding).orElse("nothing");
        assertTrue(found.contains(cause), found);
    }
}

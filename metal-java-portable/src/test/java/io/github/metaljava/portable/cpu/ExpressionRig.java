package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.github.metaljava.internal.spi.BackendBuffer;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Evaluates a table of MSL expressions in one kernel. */
abstract class ExpressionRig extends Rig {
    private static final int ROW = 17;

    private static final String PUT = """
            template <class T> void put(device float* row, T value) { row[0] = 1; row[1] = float(value); }
            template <class T, int N> void put(device float* row, vec<T, N> value) {
                row[0] = N;
                for (int i = 0; i < N; i++) row[1 + i] = float(value[i]);
            }
            template <class T, int N> void put(device float* row, packed_vec<T, N> value) { put(row, vec<T, N>(value)); }
            template <class T, int C, int R> void put(device float* row, matrix<T, C, R> value) {
                row[0] = C * R;
                for (int i = 0; i < C * R; i++) row[1 + i] = value[i / R][i % R];
            }
            """;

    /**
     * Checks rows of the form {@code statements; expression => numbers}, each in a scope of its own. They see the vector
     * v = (1, 2, 3, 4) and the int one, which no optimiser can foresee, and 256 bytes of zeroed {@code memory}.
     */
    void expect(String declarations, String table) throws Exception {
        List<String> rows = table.lines().toList();
        StringBuilder body = new StringBuilder();
        for (int i = 0; i < rows.size(); i++) {
            String code = rows.get(i).substring(0, rows.get(i).indexOf("=>"));
            int last = code.lastIndexOf(';') + 1;
            body.append("{ float4 v = given; %s put(out + %d, %s); }\n"
                    .formatted(code.substring(0, last), ROW * i, code.substring(last)));
        }
        BackendBuffer out = words((long) ROW * rows.size());
        run(
                pipeline(PUT + declarations + """

                        kernel void k(device float* out, constant float4& given, constant int& one, device void* memory) {
                        #line 1 "table"
                        %s}""".formatted(body)),
                threads(1, 1),
                out,
                floatsOf(1, 2, 3, 4),
                intsOf(1),
                buffer(MemorySegment.ofArray(new byte[256])));

        float[] results = floats(out);
        List<String> wrong = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            String[] wanted =
                    rows.get(i).substring(rows.get(i).indexOf("=>") + 2).strip().split(" +", -1);
            float[] found = Arrays.copyOfRange(results, ROW * i + 1, ROW * i + 1 + (int) results[ROW * i]);
            if (found.length != wanted.length
                    || !IntStream.range(0, found.length).allMatch(c -> agrees(found[c], wanted[c]))) {
                wrong.add(rows.get(i) + ", but it gave " + Arrays.toString(found));
            }
        }
        assertEquals("", String.join("\n", wrong));
    }

    /** A number with a tilde need agree to three decimals only. */
    private static boolean agrees(float found, String wanted) {
        return wanted.startsWith("~")
                ? Math.abs(found - Float.parseFloat(wanted.substring(1))) < 1e-3
                : Float.compare(found, Float.parseFloat(wanted)) == 0;
    }

    /** Checks that each row of the form {@code statement => part of the message} is an error on its own line. */
    void expectRefusals(String parameters, String table) {
        List<String> rows = table.lines().toList();
        String log = refusal("kernel void k(" + parameters + ") {\n#line 1 \"table\"\n"
                + table.replaceAll("(?m)^(.*)=>.*$", "{ $1; }") + "}");
        for (int i = 0; i < rows.size(); i++) {
            String place = "table:" + (i + 1) + ":";
            String errors =
                    log.lines().filter(line -> line.startsWith(place)).toList().toString();
            assertMentions(errors, "error", rows.get(i).split("=> ", -1)[1]);
        }
    }
}

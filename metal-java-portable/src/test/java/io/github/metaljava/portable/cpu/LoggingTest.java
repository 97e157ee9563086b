package io.github.metaljava.portable.cpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.internal.spi.BackendPipeline;
import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MSL's {@code os_log}. */
@Isolated("The logger belongs to the whole JVM")
@Execution(ExecutionMode.SAME_THREAD)
class LoggingTest extends Rig {
    private final Logger logger = Logger.getLogger("io.github.metaljava.kernel");
    private final List<String> lines = new ArrayList<>();
    private final Handler handler = new Handler() {
        @Override
        public void publish(LogRecord entry) {
            lines.add(entry.getLevel() + " " + new SimpleFormatter().formatMessage(entry));
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    @BeforeEach
    void listen() {
        logger.setLevel(Level.ALL);
        logger.setUseParentHandlers(false);
        logger.addHandler(handler);
    }

    @AfterEach
    void stopListening() {
        logger.removeHandler(handler);
        logger.setUseParentHandlers(true);
        logger.setLevel(null);
    }

    private List<String> texts() {
        return lines.stream()
                .map(line -> line.substring(line.indexOf(": ") + 2))
                .toList();
    }

    /** Each row has the arguments of a call, an arrow, and the message. */
    private void expect(String table) throws Exception {
        List<String[]> rows = table.lines().map(row -> row.split(" => ", 2)).toList();
        run(
                pipeline("enum class E : short { a = -3 };\nkernel void k(device float4* v) {\n"
                        + rows.stream()
                                .map(row -> "os_log_default.log(" + row[0] + ");\n")
                                .collect(Collectors.joining())
                        + "}"),
                threads(1, 1),
                floatsOf(1, 2.5f, -3, 4));
        assertEquals(rows.stream().map(row -> row[1]).collect(Collectors.joining("\n")), String.join("\n", texts()));
    }

    @Test
    void aMessageHasItsLevelKernelThreadLineAndOrigin() throws Exception {
        run(pipeline("""
                constant os_log logger("com.example", "blur");
                void note(uint n) { logger.log_info("b %u", n); }
                kernel void k(uint3 p [[thread_position_in_grid]]) {
                  if (any(p != uint3(5, 2, 1))) return;
                  os_log_default.log_debug("a");
                  note(p.x);
                  logger.log("c");
                  logger.log_error("d");
                  logger.log_fault("e");
                  (p.x ? logger : os_log_default).log_with_type(p.y ? log_type_error : log_type_info, "");
                }"""), threads(7, 3, 2, 4, 2, 1));

        String from = " Kernel 'k', thread (5, 2, 1), test.metal:";
        assertEquals(
                List.of(
                        "FINE" + from + "5: a",
                        "INFO" + from + "2 [com.example:blur]: b 5",
                        "INFO" + from + "7 [com.example:blur]: c",
                        "SEVERE" + from + "8 [com.example:blur]: d",
                        "SEVERE" + from + "9 [com.example:blur]: e",
                        "SEVERE" + from + "10: "),
                lines);
    }

    @Test
    void scalarsAndVectorsAreFormattedAsInC() throws Exception {
        expect("""
                "%d %i %u %d%%", -5, 6, -1, 4294967295u => -5 6 4294967295 -1%
                "%x %#X %#o %c", 255, 255, 8, 'A' => ff 0XFF 010 A
                "[%5d|%-5d|%05d|%+d|% d|%.3d]", 1, 2, -3, 4, 5, 6 => [    1|2    |-0003|+4| 5|006]
                "%hhd %hhu %hd %hld", 200, -1, 65535, 7 => -56 255 -1 7
                "%ld %lu %zx", -(1l << 40), ~0ul, sizeof(float4) => -1099511627776 18446744073709551615 10
                "%d %d %d %d", true, char(-2), ushort(65535), E::a => 1 -2 65535 -3
                "%f %.2f %e %G %a", v->y, v[0][2], 1234.5f, 0.00001f, 0.75f => 2.500000 -3.00 1.234500e+03 1E-05 0x1.8p-1
                "%g %g %.0f %.f", 0.5h, bfloat(3), 2.5f, 3.5f => 0.5 3 2 4
                "%f %F %f", -INFINITY, INFINITY, -NAN => -inf INF nan
                "[%*d|%*d|%.*f|%.*f]", 3, 1, -3, 2, 1, 0.75f, -1, 1.0f => [  1|2  |0.8|1.000000]
                "%.1v4hlf %v2hlg", *v, v->wx => 1.0,2.5,-3.0,4.0 4,1
                "%v2hhu %v3hd %v2lx", uchar2(1, 255), short3(-1, 0, 1), ulong2(10, 11) => 1,255 -1,0,1 a,b
                "%v3hg %2v3hlu %v2hhd", half3(v->xyz), packed_uint3(7), bool2(true, false) => 1,2.5,-3  7, 7, 7 1,0
                "%p", (device float*)nullptr => 0
                "two " "parts", 1 => two parts""");
    }

    @Test
    void whatMetalLeavesUndefinedIsPointedOutAndTheRestIsStillRight() throws Exception {
        expect("""
                "%s %n %d", "text", v, 3 => <%s is not supported> <%n is not supported> 3
                "%@ %{bool}d %.*P %d", 1, 1, 4, v, 5 => <%@ is not supported> <%{bool}d is not supported> <%.*P is not supported> 5
                "%d %d %", 1 => 1 <%d has no argument> <% is not supported>
                "%d %f", 1.5f, 2 => <%d does not fit float 1.5> <%f does not fit int 2>
                "%u %ld", 1ul, 2 => <%u does not fit ulong 1> <%ld does not fit int 2>
                "%f %v2hlf", v->xy, 1.0f => <%f does not fit float2 1,2.5> <%v2hlf does not fit float 1>
                "%v2f %v3hlf", v->xy, v->xy => <%v2f does not fit float2 1,2.5> <%v3hlf does not fit float2 1,2.5>
                "%v2hlf", half2(1) => <%v2hlf does not fit half2 1,1>
                "%f %d %d", float2x2(1), v, 9 => <%f does not fit a struct> <%d does not fit a pointer> 9""");
    }

    @Test
    void aMessageStaysOneLineOfText() throws Exception {
        expect("""
                "{0} it's $1 \\\\ \\" é\\n" => {0} it's $1 \\ " é
                "a\\nSEVERE: b\\r%c[2J\\u202e", 27 => a\\nSEVERE: b\\u000d\\u001b[2J\\u202e
                "%c%c %d", '%', 'd', 1 => %d 1
                "cut\\0 here" => cut""");
    }

    @Test
    void fieldsAndMessagesAreBounded() throws Exception {
        String full = "x".repeat(1024);
        expect("\"%99999999999999999999d\", 1 => " + " ".repeat(199) + "1\n"
                + "\"%.*f\", INT_MAX, 1.0f => 1." + "0".repeat(200) + "\n"
                + "\"" + full + "\" => " + full + "\n"
                + "\"" + full + "y\" => " + full + "...");
    }

    @Test
    void aSubmissionLogsItsFirstThousandMessagesInOrderAndCountsTheRest() throws Exception {
        BackendPipeline kernel =
                pipeline("kernel void k(uint i [[thread_position_in_grid]]) { os_log_default.log(\"%u\", i); }");
        List<String> first = IntStream.range(0, 1000).mapToObj(String::valueOf).toList();

        run(kernel, threads(1000, 10));
        assertEquals(first, texts());
        lines.clear();
        run(kernel, threads(1_000_000, 10));
        assertMentions(lines.removeLast(), "WARNING Only the first 1000 of a submission's 1000000 ");
        assertEquals(first, texts());
        lines.clear();
        run(compute(
                threads(999, 10).of(kernel),
                threads(1, 1).of(kernel),
                threads(1, 1).of(kernel)));
        assertMentions(lines.removeLast(), "1000 of a submission's 1001 ");
        assertEquals(List.of("998", "0"), texts().subList(998, lines.size()));
    }

    @Test
    void aLevelThatIsOffTakesNoRoom() throws Exception {
        logger.setLevel(Level.INFO);

        run(pipeline("""
                kernel void k(uint i [[thread_position_in_grid]]) {
                  if (i == 4999) os_log_default.log_info("last %u", i);
                  os_log_default.log_debug("%u", i + 1);
                }"""), threads(5000, 1000));

        assertEquals(List.of("last 4999"), texts());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "threadgroup_barrier(mem_flags::mem_threadgroup);",
                "if (i < 50) x[i] += simd_max(0);",
                "for (uint n = 0; n < i % 3; n++) x[i] += simd_max(0);"
            })
    void eachThreadLogsOnceHoweverThreadsAreScheduled(String wait) throws Exception {
        run(pipeline("""
                kernel void k(device int* x, uint i [[thread_position_in_grid]]) {
                  x[i] += 2 * i;
                  if (i % 2) os_log_default.log("%d", x[i]);
                  WAIT
                  if (i % 2 == 0) os_log_default.log("%d", x[i]);
                }""".replace("WAIT", wait)), threads(100, 64), words(100));

        assertEquals(
                IntStream.range(0, 100)
                        .mapToObj(i -> "INFO Kernel 'k', thread (%s, 0, 0), test.metal:%s: %s"
                                .formatted(i, i % 2 == 0 ? 5 : 3, 2 * i))
                        .sorted()
                        .toList(),
                lines.stream().sorted().toList());
    }

    @Test
    void whatWasLoggedBeforeAFaultArrives() throws Exception {
        BackendPipeline kernel = pipeline("""
                kernel void k(device int* x, uint i [[thread_position_in_grid]]) {
                  os_log_default.log("%u", i);
                  x[i] = 1;
                }""");

        assertMentions(fault(kernel, threads(8, 8), words(2)), "out of bounds");
        assertEquals(List.of("0", "1", "2"), texts());
    }

    @Test
    void theFormatMustBeALiteral() {
        assertMentions(
                refusal("kernel void k(constant char* format) { os_log_default.log(format); }"), "string literal");
        assertMentions(
                refusal("kernel void k(uint i [[thread_position_in_grid]]) { os_log_default.log(i ? \"a\" : \"b\"); }"),
                "string literal");
    }

    @Test
    void loggingNeedsVersion32ButAnOlderLibraryMayHaveItsOwn() throws Exception {
        for (String use :
                List.of("kernel void k() { os_log_default.log(\"a\"); }", "constant os_log l(\"a\", \"b\");")) {
            assertMentions(assertThrows(CompileFailure.class, () -> older(use)).getMessage(), "' needs MSL 3.2");
        }
        assertEquals(List.of("k"), older("""
                namespace own { struct os_log { int n; }; }
                constant own::os_log logger = {1};
                kernel void k(device int* x) { *x = logger.n; }"""));
    }

    private List<String> older(String source) throws CompileFailure {
        return own(device.compile(
                        new CompileRequest(PREAMBLE + source, new MslVersion(3, 1), CompileRequest.FloatMath.FAST)))
                .kernelNames();
    }
}

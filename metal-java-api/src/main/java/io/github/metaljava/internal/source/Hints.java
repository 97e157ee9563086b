package io.github.metaljava.internal.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Advice on the mistakes that people bring to MSL from Java and C. */
public final class Hints {
    private static final Pattern RUN_TIME_ARRAY = Pattern.compile(
            "variable[- ]length array|variable-sized|array size is not a constant", Pattern.CASE_INSENSITIVE);
    private static final Pattern DOUBLE = Pattern.compile("\\bdouble\\b");
    private static final Pattern NOT_IMPORTED = Pattern.compile("did you mean 'metal::");
    private static final Pattern ATOMIC_CALL = Pattern.compile("no matching function for call to 'atomic_\\w+'");
    private static final Pattern OPERATOR = Pattern.compile("cannot (?:in|de)crement|no viable overloaded '\\W*='");
    private static final Pattern ATOMIC_TYPE = Pattern.compile("\\batomic(?:_(?:u?int|ulong|float|bool)\\b|<)");
    private static final Pattern FILE_NAME = Pattern.compile("[^\\n;{}]{1,4096}\\.metal");
    private static final Pattern SIZEOF = Pattern.compile("\\bsizeof\\s*\\(\\s*(\\w+)\\s*\\)(\\s*/)?");
    private static final Pattern POINTER =
            Pattern.compile("\\b(?:device|constant)\\b[\\w\\s:<>]{1,80}\\*\\s*(?:const\\s+)?(\\w+)\\s*(?:\\[\\[|[,)])");

    private Hints() {}

    /** Returns the hints that fit a failed compile. */
    public static List<String> forFailure(List<CompilerLog.Entry> log, String source) {
        List<String> hints = new ArrayList<>();
        if (mentions(log, RUN_TIME_ARRAY)) {
            hints.add("An array in a kernel needs a size that the compiler knows. Pass a buffer as scratch space, or"
                    + " set the size with a macro; a function constant can say how much of a fixed array to use.");
        }
        if (mentions(log, DOUBLE)) {
            hints.add("MSL has no double. Use float, or long for exact integers.");
        }
        if (mentions(log, NOT_IMPORTED)) {
            hints.add("Write 'using namespace metal;' after '#include <metal_stdlib>'.");
        }
        if (mentions(log, ATOMIC_CALL)
                || (mentions(log, OPERATOR) && ATOMIC_TYPE.matcher(source).find())) {
            hints.add("An atomic is declared with a type such as atomic_uint, and reached only by its address, as in"
                    + " atomic_fetch_add_explicit(&counts[i], 1, memory_order_relaxed).");
        }
        if (isFileName(source)) {
            hints.add("A String is compiled as source. For a file, pass a Path or use compileResource.");
        }
        sizeofPointer(source, false).ifPresent(hints::add);
        return hints;
    }

    private static boolean isFileName(String source) {
        String code = source.lines().filter(line -> !line.startsWith("#")).collect(Collectors.joining("\n"));
        return FILE_NAME.matcher(code.strip()).matches();
    }

    /** Returns a warning if source divides the size of a buffer pointer, which compiles and gives a wrong length. */
    public static Optional<String> forSuccess(String source) {
        return sizeofPointer(source, true);
    }

    private static boolean mentions(List<CompilerLog.Entry> log, Pattern pattern) {
        return log.stream()
                .anyMatch(entry -> entry.severity().equals("error")
                        && pattern.matcher(entry.message()).find());
    }

    private static Optional<String> sizeofPointer(String source, boolean onlyDivided) {
        if (!source.contains("sizeof")) {
            return Optional.empty();
        }
        String code = LogicalLine.split(source).stream().map(LogicalLine::code).collect(Collectors.joining("\n"));
        Set<String> pointers =
                POINTER.matcher(code).results().map(match -> match.group(1)).collect(Collectors.toSet());
        return SIZEOF.matcher(code)
                .results()
                .filter(match -> pointers.contains(match.group(1)) && (!onlyDivided || match.group(2) != null))
                .findFirst()
                .map(match -> ("sizeof(%s) is the size of a pointer, not of its buffer. Pass the length as another"
                                + " argument.")
                        .formatted(match.group(1)));
    }
}

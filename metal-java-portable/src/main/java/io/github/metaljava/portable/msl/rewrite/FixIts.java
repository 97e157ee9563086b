package io.github.metaljava.portable.msl.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Edits code that is right in MSL and wrong in C++. Finding such code takes types and scopes, so clang's diagnostics
 * point it out.
 *
 * <p>A diagnostic is about one instantiation of a template, and the text serves them all. So each fix asks for the
 * types of its operands, and has no effect unless they are those that it is for.
 */
public final class FixIts {
    private static final String RANGE = "\\{(\\d+):(\\d+)-(\\d+):(\\d+)\\}";

    /** A {@code ?:} between structs in different address spaces, or between a packed vector and a plain one. */
    private static final Pattern CONDITIONAL = Pattern.compile(
            RANGE + RANGE + ": error: (incompatible operand types|conditional expression is ambiguous.*packed_)");

    /** A cast between {@code half} and {@code bfloat}, and its operand. */
    private static final Pattern CAST =
            Pattern.compile(RANGE + RANGE + ": error: [\\w -]+ from (?=.*_Float16)(?=.*__bf16).* is not allowed");

    /** What stands before the operand in each of the three forms of a cast. */
    private static final Pattern CAST_TYPE = Pattern.compile("static_cast\\s*<(.*)>\\s*\\(|\\((.*)\\)|(.*)\\(");

    /** A member that is named without its object, in a function that has an explicit one. */
    private static final Pattern MEMBER = Pattern.compile(RANGE
            + ": error: (invalid use of member .* in explicit object member function"
            + "|call to (non-static|explicit) member function without an object argument)");

    /** In a template, clang takes a swizzle for a scalar if an operator of the same name is in scope. */
    private static final Pattern BINARY =
            Pattern.compile(RANGE + RANGE + ": error: (invalid operands to binary expression|no viable overloaded)");

    private static final Pattern UNARY = Pattern.compile(RANGE + ": error: invalid argument type .* to unary");
    private static final Pattern SWIZZLE = Pattern.compile("(\\.|->)\\s*([xyzw]{2,4}|[rgba]{1,4})$");
    private static final Pattern COMPOUND = Pattern.compile("([-+*/%&|^]|<<|>>)=");

    /** The comma operator reads a swizzle, and leaves any other operand as it is, even an lvalue. */
    private static final String READ = "((void)0, ";

    /** The name for the object of a swizzle in a compound assignment. */
    private static final String VECTOR = "__vector";

    private static final Pattern CONSTRUCTED = Pattern.compile(
            "(?m)^(.*:\\d+):\\d+:.* error: (variable with 'loader_uninitialized' attribute must have a trivial|.*"
                    + ThreadgroupVariables.NOT_PLAIN + ")");

    /** Clang counts columns in bytes, so this holds one character for each byte. */
    private final String source;

    private final List<Integer> lineStarts = new ArrayList<>(List.of(0, 0));
    private final Map<Integer, Map<Integer, Wrapper>> wrappers = new TreeMap<>();
    private final TreeMap<Integer, String> insertions = new TreeMap<>();

    private record Wrapper(String opening, String closing) {}

    private record Range(int start, int end) {}

    private FixIts(String text) {
        source = new String(text.getBytes(UTF_8), ISO_8859_1);
        for (int end = source.indexOf('\n'); end >= 0; end = source.indexOf('\n', end + 1)) {
            lineStarts.add(end + 1);
        }
    }

    /** Returns the fixed source, or nothing if the log reports nothing that can be fixed. */
    public static Optional<String> attempt(String source, String wholeLog, String libraryFolder) {
        // The ranges in a diagnostic about a header count the lines of that header.
        String log =
                wholeLog.lines().filter(line -> !line.contains(libraryFolder)).collect(Collectors.joining("\n"));
        FixIts fixIts = new FixIts(source);
        fixIts.eachPair(CONDITIONAL, log, fixIts::reconcile);
        fixIts.eachPair(CAST, log, fixIts::widen);
        if (source.contains(MemberFunctions.SELF)) {
            each(
                    MEMBER,
                    log,
                    found -> fixIts.range(found, 1)
                            .ifPresent(range -> fixIts.insertions.put(range.start(), MemberFunctions.SELF + ".")));
        }
        each(UNARY, log, found -> fixIts.range(found, 1).ifPresent(fixIts::readSwizzle));
        fixIts.eachPair(BINARY, log, fixIts::operate);
        String result = fixIts.apply();
        return result.equals(source) ? Optional.empty() : Optional.of(result);
    }

    private static void each(Pattern diagnostic, String log, Consumer<MatchResult> action) {
        diagnostic.matcher(log).results().forEach(action);
    }

    private void eachPair(Pattern diagnostic, String log, BiConsumer<Range, Range> action) {
        each(
                diagnostic,
                log,
                found -> range(found, 1)
                        .ifPresent(first -> range(found, 5).ifPresent(second -> action.accept(first, second))));
    }

    /** Returns the log without the ranges, which count the lines of the rewritten source. */
    static String withoutRanges(String log) {
        return log.replaceAll("(" + RANGE + ")+:", "");
    }

    /** Returns the lines with a threadgroup variable whose type has a constructor to run. */
    public static Set<String> constructed(String log) {
        return CONSTRUCTED.matcher(log).results().map(found -> found.group(1)).collect(Collectors.toSet());
    }

    private void reconcile(Range first, Range second) {
        convert(first, "__conditional_operand", typeOf(second));
        convert(second, "__conditional_operand", typeOf(first));
    }

    private void widen(Range cast, Range operand) {
        Matcher type = CAST_TYPE.matcher(copyOf(new Range(cast.start(), operand.start())));
        if (type.matches()) {
            convert(operand, "__cast_operand", type.replaceFirst("$1$2$3"));
        }
    }

    /** Casts an operand to what a trait makes of its type and of another. A mistake that this did not fix is left. */
    private void convert(Range operand, String trait, String otherType) {
        String cast = "static_cast<typename ::metal::" + trait;
        if (!source.startsWith(cast, operand.start())) {
            wrap(operand, cast + "<" + typeOf(operand) + ", " + otherType + ">::type>(", ")");
        }
    }

    private String typeOf(Range expression) {
        return "decltype((" + copyOf(expression) + "))";
    }

    /** Returns the text on one line, so that inserting it moves no other line. */
    private String copyOf(Range range) {
        return source.substring(range.start(), Math.max(range.start(), range.end()))
                .replaceAll("\n(#[^\n]*)?", " ")
                .strip();
    }

    private void operate(Range left, Range right) {
        Matcher swizzle = SWIZZLE.matcher(source).region(left.start(), left.end());
        Matcher operator = COMPOUND.matcher(copyOf(new Range(/* start= */ left.end(), /* end= */ right.start())));
        if (!operator.matches()) {
            readSwizzle(left);
            readSwizzle(right);
        } else if (swizzle.find() && !source.startsWith(VECTOR, left.start()) && source.charAt(left.start()) != '*') {
            // The vector is evaluated once. Only a member that is no swizzle is an lvalue, and keeps its own operator.
            String member = VECTOR + swizzle.group();
            insertions.put(
                    swizzle.start(),
                    (", [&](auto&& %1$s) -> decltype(auto) { if constexpr (!__is_lvalue_reference(decltype((%2$s))))"
                                    + " return %2$s = %3$s%2$s) %4$s %3$s%5$s); else return %1$s")
                            .formatted(VECTOR, member, READ, operator.group(1), copyOf(right)));
            wrap(new Range(left.start(), right.end()), "::metal::__with(", "; })");
        }
    }

    private void readSwizzle(Range operand) {
        if (SWIZZLE.matcher(source).region(operand.start(), operand.end()).find()) {
            wrap(operand, READ, ")");
        }
    }

    /** Each instantiation of a template reports the same range again. */
    private void wrap(Range range, String opening, String closing) {
        wrappers.computeIfAbsent(range.start(), _ -> new TreeMap<>()).put(range.end(), new Wrapper(opening, closing));
    }

    private Optional<Range> range(MatchResult found, int group) {
        int start = offset(found, group);
        int end = offset(found, group + 2);
        return start >= 0 && start < end && end <= source.length()
                ? Optional.of(new Range(start, end))
                : Optional.empty();
    }

    private int offset(MatchResult range, int group) {
        int line = Integer.parseInt(range.group(group));
        return line < lineStarts.size() ? lineStarts.get(line) + Integer.parseInt(range.group(group + 1)) - 1 : -1;
    }

    private String apply() {
        wrappers.forEach((start, ends) -> ends.forEach((end, wrapper) -> {
            insertions.merge(start, wrapper.opening(), (inner, outer) -> outer + inner);
            insertions.merge(end, wrapper.closing(), (others, closing) -> closing + others);
        }));
        StringBuilder fixed = new StringBuilder(source);
        insertions.descendingMap().forEach(fixed::insert);
        return new String(fixed.toString().getBytes(ISO_8859_1), UTF_8);
    }
}

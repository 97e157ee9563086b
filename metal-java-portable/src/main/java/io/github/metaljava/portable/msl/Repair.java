package io.github.metaljava.portable.msl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Mends what is right in MSL and wrong in C++. Finding it takes types and scopes, so it is clang's diagnostics that point
 * it out.
 */
final class Repair {
    private static final String RANGE = "\\{(\\d+):(\\d+)-(\\d+):(\\d+)\\}";
    private static final String RVALUE = "::metal::__rvalue(";

    /** A {@code ?:} between structs in different address spaces. */
    private static final Pattern CONDITIONAL = Pattern.compile(RANGE + RANGE + ": error: incompatible operand types");

    /** A {@code ?:} between a packed vector and a plain one, each of which converts to the other. */
    private static final Pattern PACKED =
            Pattern.compile(RANGE + RANGE + ": error: conditional expression is ambiguous.*packed_");

    private static final Pattern CAST =
            Pattern.compile(RANGE + ": error: [\\w -]+ from (?=.*_Float16)(?=.*__bf16).* is not allowed");

    /** A member that is named without its object, in a function that has an explicit one. */
    private static final Pattern MEMBER = Pattern.compile(RANGE
            + ": error: (invalid use of member .* in explicit object member function"
            + "|call to (non-static|explicit) member function without an object argument)");

    /** In a template, clang takes a swizzle for a scalar if an operator of the same name is in scope. */
    private static final Pattern BINARY =
            Pattern.compile(RANGE + RANGE + ": error: (invalid operands to binary expression|no viable overloaded)");

    private static final Pattern UNARY = Pattern.compile(RANGE + ": error: invalid argument type .* to unary");
    private static final Pattern SWIZZLE = Pattern.compile("(\\.|->)\\s*([xyzw]{2,4}|[rgba]{1,4})$");
    private static final Pattern COMPOUND = Pattern.compile("\\s*([-+*/%&|^]|<<|>>)(=)\\s*");
    private static final Pattern VOLATILE_SWIZZLE =
            Pattern.compile("member function '__\\w+' has type '(const )?volatile");

    private static final Pattern CONSTRUCTED = Pattern.compile(
            "(?m)^(.*:\\d+):\\d+:.* error: (variable with 'loader_uninitialized' attribute must have a trivial|.*"
                    + ThreadgroupVariables.NOT_PLAIN + ")");

    /** Clang counts columns in bytes, so this holds one character for each byte. */
    private final String source;

    private final StringBuilder mended;
    private final List<Integer> lineStarts = new ArrayList<>(List.of(0, 0));
    private final Map<Integer, Map<Integer, Wrapper>> wrappers = new TreeMap<>();
    private final TreeMap<Integer, String> insertions = new TreeMap<>();

    private record Wrapper(String opening, String closing) {}

    private record Range(int start, int end) {}

    private Repair(String text) {
        source = new String(text.getBytes(UTF_8), ISO_8859_1);
        mended = new StringBuilder(source);
        for (int end = source.indexOf('\n'); end >= 0; end = source.indexOf('\n', end + 1)) {
            lineStarts.add(end + 1);
        }
    }

    /** Returns the mended source, or nothing if the log reports nothing that can be mended. */
    static Optional<String> attempt(String source, String log) {
        Repair repair = new Repair(source);
        each(CONDITIONAL, log, found -> repair.wrapBoth(found, RVALUE));
        each(PACKED, log, found -> repair.wrapBoth(found, "::metal::__unpacked("));
        each(
                CAST,
                log,
                found -> repair.range(found, 1).ifPresent(range -> repair.wrap(range, "::metal::__widened(", ")")));
        if (source.contains(MemberFunctions.SELF)) {
            each(
                    MEMBER,
                    log,
                    found -> repair.range(found, 1)
                            .ifPresent(range -> repair.insertions.put(range.start(), MemberFunctions.SELF + ".")));
        }
        each(UNARY, log, found -> repair.range(found, 1).ifPresent(repair::readSwizzle));
        each(
                BINARY,
                log,
                found -> repair.range(found, 1)
                        .ifPresent(left -> repair.range(found, 5).ifPresent(right -> repair.operate(left, right))));
        String result = repair.apply();
        if (VOLATILE_SWIZZLE.matcher(log).find()) {
            result = result.replaceAll("\\bvolatile\\b", " ".repeat("volatile".length()));
        }
        return result.equals(source) ? Optional.empty() : Optional.of(result);
    }

    private static void each(Pattern diagnostic, String log, Consumer<MatchResult> action) {
        diagnostic.matcher(log).results().forEach(action);
    }

    /** Returns the log without the ranges, which count the lines of the rewritten source. */
    static String withoutRanges(String log) {
        return log.replaceAll("(" + RANGE + ")+:", "");
    }

    /** Returns the lines with a threadgroup variable whose type has a constructor to run. */
    static Set<String> constructed(String log) {
        return CONSTRUCTED.matcher(log).results().map(found -> found.group(1)).collect(Collectors.toSet());
    }

    private void wrapBoth(MatchResult operands, String call) {
        range(operands, 1).ifPresent(range -> wrap(range, call, ")"));
        range(operands, 5).ifPresent(range -> wrap(range, call, ")"));
    }

    private void operate(Range left, Range right) {
        Matcher swizzle = SWIZZLE.matcher(source).region(left.start(), left.end());
        Matcher operator = COMPOUND.matcher(source).region(left.end(), Math.max(left.end(), right.start()));
        if (!operator.matches()) {
            readSwizzle(left);
            readSwizzle(right);
        } else if (swizzle.find()) {
            // The vector is evaluated once: a.xy += b becomes __with(a, [&](auto&& v) { return v.xy = v.xy + b; }).
            wrap(new Range(left.start(), right.end()), "::metal::__with(", "); })");
            insertions.put(swizzle.start(), ", [&](auto&& __vector) { return __vector");
            insertions.put(operator.start(1), " = " + RVALUE + "__vector" + swizzle.group() + ") ");
            insertions.put(operator.start(2), " " + RVALUE);
            mended.setCharAt(operator.start(2), ' ');
        }
    }

    private void readSwizzle(Range operand) {
        if (SWIZZLE.matcher(source).region(operand.start(), operand.end()).find()) {
            wrap(operand, RVALUE, ")");
        }
    }

    /** Each instantiation of a template reports the same range again, and so does a mistake that was not mended. */
    private void wrap(Range range, String opening, String closing) {
        if (!source.startsWith(opening, range.start()) || !source.startsWith(closing, range.end() - closing.length())) {
            wrappers.computeIfAbsent(range.start(), _ -> new TreeMap<>())
                    .put(range.end(), new Wrapper(opening, closing));
        }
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
        insertions.descendingMap().forEach(mended::insert);
        return new String(mended.toString().getBytes(ISO_8859_1), UTF_8);
    }
}

package io.github.metaljava.portable.msl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Mends what is right in MSL and wrong in C++: a {@code ?:} between structs in different address spaces, a cast between
 * half and bfloat, and a member that is named without its object. Finding them takes types and scopes, so it is clang's
 * diagnostics that point them out.
 */
final class Repair {
    private static final String RANGE = "\\{(\\d+):(\\d+)-(\\d+):(\\d+)\\}";
    private static final Pattern CONDITIONAL =
            Pattern.compile(RANGE + RANGE + ": error: incompatible operand types \\((.*address_space.*)\\)");
    private static final Pattern CAST =
            Pattern.compile(RANGE + ": error: [\\w -]+ from (?=.*_Float16)(?=.*__bf16).* is not allowed");
    private static final Pattern MEMBER = Pattern.compile(RANGE
            + ": error: (invalid use of member .* in explicit object member function"
            + "|call to (non-static|explicit) member function without an object argument)");
    private static final Pattern CONSTRUCTED = Pattern.compile(
            "(?m)^(.*:\\d+):\\d+:.* error: variable with 'loader_uninitialized' attribute must have a trivial");

    /** Clang counts columns in bytes, so this holds one character for each byte. */
    private final String source;

    private final List<Integer> lineStarts = new ArrayList<>(List.of(0, 0));
    private final Map<Integer, Map<Integer, String>> wrappers = new TreeMap<>();
    private final Map<Integer, String> prefixes = new TreeMap<>();

    private Repair(String text) {
        source = new String(text.getBytes(UTF_8), ISO_8859_1);
        for (int end = source.indexOf('\n'); end >= 0; end = source.indexOf('\n', end + 1)) {
            lineStarts.add(end + 1);
        }
    }

    /** Returns the mended source, or nothing if the log reports nothing that can be mended. */
    static Optional<String> attempt(String source, String log) {
        Repair repair = new Repair(source);
        for (Matcher found = CONDITIONAL.matcher(log); found.find(); ) {
            repair.wrap(found, 1, "::metal::__rvalue(");
            repair.wrap(found, 5, "::metal::__rvalue(");
        }
        for (Matcher found = CAST.matcher(log); found.find(); ) {
            repair.wrap(found, 1, "::metal::__widened(");
        }
        boolean hasObjects = source.contains(MemberFunctions.SELF);
        for (Matcher found = MEMBER.matcher(log); hasObjects && found.find(); ) {
            repair.reachThroughSelf(found);
        }
        return repair.wrappers.isEmpty() && repair.prefixes.isEmpty() ? Optional.empty() : Optional.of(repair.apply());
    }

    /** Returns the log without the ranges, which count the lines of the rewritten source. */
    static String withoutRanges(String log) {
        return log.replaceAll("(" + RANGE + ")+:", "");
    }

    /** Returns the lines with a threadgroup variable whose type has a constructor to run. */
    static Set<String> constructed(String log) {
        return CONSTRUCTED.matcher(log).results().map(found -> found.group(1)).collect(Collectors.toSet());
    }

    private void reachThroughSelf(Matcher range) {
        int start = offset(range, 1);
        if (start >= 0 && start < source.length()) {
            prefixes.put(start, MemberFunctions.SELF + ".");
        }
    }

    private void wrap(Matcher range, int group, String call) {
        int start = offset(range, group);
        int end = offset(range, group + 2);
        if (start >= 0 && start < end && end <= source.length()) {
            // Each instantiation of a template reports the same range again.
            wrappers.computeIfAbsent(start, _ -> new TreeMap<>()).put(end, call);
        }
    }

    private int offset(Matcher range, int group) {
        int line = Integer.parseInt(range.group(group));
        return line < lineStarts.size() ? lineStarts.get(line) + Integer.parseInt(range.group(group + 1)) - 1 : -1;
    }

    private String apply() {
        TreeMap<Integer, String> insertions = new TreeMap<>(prefixes);
        wrappers.forEach((start, ends) -> ends.forEach((end, call) -> {
            insertions.merge(start, call, (inner, outer) -> outer + inner);
            insertions.merge(end, ")", (others, closing) -> closing + others);
        }));
        StringBuilder mended = new StringBuilder(source);
        insertions.descendingMap().forEach(mended::insert);
        return new String(mended.toString().getBytes(ISO_8859_1), UTF_8);
    }
}

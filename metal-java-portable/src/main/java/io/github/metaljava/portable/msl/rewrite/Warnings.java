package io.github.metaljava.portable.msl.rewrite;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sorts clang's warnings into those that are errors in MSL, those for the user, and those about our own rewriting. */
public final class Warnings {
    /** The warnings that find what MSL forbids. One that starts with "no-" takes back a part of an earlier one. */
    private static final List<String> FOR_REFUSALS = List.of(
            "unused-label",
            "zero-length-array",
            "implicit-float-conversion",
            "no-implicit-int-float-conversion",
            "pre-c++17-compat",
            "pre-c++20-compat",
            "pre-c++23-compat",
            "c++20-extensions");

    /** Those, clang's usual warnings, and two kinds that often mean a bug. */
    public static final List<String> OPTIONS = Stream.concat(
                    FOR_REFUSALS.stream().map(name -> "-W" + name), Stream.of("""
                    -Wunused-variable -Wno-unused-const-variable -Wuninitialized -Wno-gcc-compat -Wno-deprecated
                    -Wno-duplicate-decl-specifier -Wno-ambiguous-reversed-operator -Wno-c++11-narrowing-const-reference
                    -Wno-missing-template-arg-list-after-template-kw
                    -Werror=vla-cxx-extension -Werror=return-mismatch""".split("\\s+", -1)))
            .toList();

    /** One that switches a warning on is left out, since it could then be about our rewriting. */
    private static final Pattern PRAGMA =
            Pattern.compile("#\\s*pragma (?:clang|GCC) diagnostic (?:(push|pop)|ignored \"-W([-+#=\\w]+)\")\\s*");

    private static final Pattern WARNING = Pattern.compile("(.*?): warning: (.*)");

    /** These are asked for only to find refusals. */
    private static final Pattern INTERNAL =
            Pattern.compile("\\[-W(pre-c\\+\\+\\d+-compat|c\\+\\+\\d+-compat|implicit-float-conversion)[\\w-]*]$");

    private static final Pattern COUNT = Pattern.compile("\\d+ warnings?(?: and (\\d+ errors?))? generated\\.");

    /**
     * The error for each start of a warning. MSL up to 3.2 is C++14, but Apple's compiler is a clang, which takes most later
     * features as extensions. These are the ones that it does not take.
     */
    private static final Map<String, String> REFUSED = Map.of(
            "unused label", "labeled statements are not supported in Metal",
            "zero size arrays", "an array cannot have a length of zero",
            "non-type template parameters declared with", beyond("a template parameter of type 'auto'"),
            "non-type template parameter of type", beyond("a template parameter of this type"),
            "class template argument deduction", beyond("deducing the arguments of a class template"),
            "aggregate initialization of type", beyond("initializing an aggregate with parentheses"),
            "overloaded 'operator[]' with", beyond("an 'operator[]' that does not take exactly one index"),
            "'<=>' operator", beyond("'<=>'"));

    private Warnings() {}

    /** Returns the message for a feature of a later C++. */
    static String beyond(String feature) {
        return feature + " is not supported in MSL up to 3.2, which is based on C++14";
    }

    /** Returns what clang is to see of a pragma, which may silence a warning but no refusal. Most come to nothing. */
    static String pragma(String line) {
        Matcher pragma = PRAGMA.matcher(line);
        if (!pragma.matches()) {
            return "";
        }
        if (pragma.group(1) != null) {
            return "_Pragma(\"clang diagnostic " + pragma.group(1) + "\")";
        }
        return set("ignored", pragma.group(2))
                + FOR_REFUSALS.stream()
                        .map(name -> name.startsWith("no-") ? set("ignored", name.substring(3)) : set("warning", name))
                        .collect(Collectors.joining())
                + set("error", "vla-cxx-extension");
    }

    private static String set(String severity, String warning) {
        return "_Pragma(\"clang diagnostic " + severity + " \\\"-W" + warning + "\\\"\")";
    }

    /** Returns an error for each warning about something that MSL forbids. */
    public static List<String> refusals(String log) {
        return log.lines()
                .map(WARNING::matcher)
                .filter(Matcher::matches)
                .flatMap(warning -> REFUSED.entrySet().stream()
                        .filter(rule -> warning.group(2).startsWith(rule.getKey()))
                        .map(rule -> warning.group(1) + ": error: " + rule.getValue()))
                .distinct()
                .toList();
    }

    /** Returns the log without internal warnings, and without those that a template repeats. Their notes go with them. */
    public static String forUser(String log) {
        StringBuilder kept = new StringBuilder();
        Set<String> seen = new HashSet<>();
        boolean keeping = true;
        for (String line : log.lines().toList()) {
            Matcher count = COUNT.matcher(line);
            if (count.matches()) {
                kept.append(count.group(1) == null ? "" : count.group(1) + " generated.\n");
                continue;
            }
            if (WARNING.matcher(line).matches()) {
                keeping = !INTERNAL.matcher(line).find() && seen.add(line);
            } else if (!line.contains(": note: ")) {
                keeping = true;
            }
            if (keeping) {
                kept.append(line).append('\n');
            }
        }
        return kept.toString();
    }
}

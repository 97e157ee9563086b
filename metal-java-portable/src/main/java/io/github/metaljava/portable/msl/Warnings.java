package io.github.metaljava.portable.msl;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts clang's warnings into those that are errors in MSL, those for the user, and those about our own rewriting. */
final class Warnings {
    /** Clang's usual warnings, two kinds that often mean a bug, and those that find what MSL forbids. */
    static final List<String> OPTIONS = List.of("""
            -Wunused-variable -Wno-unused-const-variable -Wuninitialized -Wunused-label -Wzero-length-array
            -Wimplicit-float-conversion -Wno-implicit-int-float-conversion -Wpre-c++17-compat -Wpre-c++20-compat
            -Wpre-c++23-compat -Wc++20-extensions -Wno-gcc-compat -Wno-duplicate-decl-specifier -Wno-deprecated
            -Wno-ambiguous-reversed-operator -Wno-c++11-narrowing-const-reference
            -Wno-missing-template-arg-list-after-template-kw -Werror=vla-cxx-extension -Werror=return-mismatch""".split("\\s+", -1));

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

    /** Returns an error for each warning about something that MSL forbids. */
    static List<String> refusals(String log) {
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
    static String forUser(String log) {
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

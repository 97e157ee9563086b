package io.github.metaljava.portable.msl.syntax;

import java.util.Map;
import java.util.Set;

/** The keywords that name an address space, and their spelling in C++. */
public final class Qualifiers {
    public static final String THREAD = "thread";
    public static final String THREADGROUP = "threadgroup";
    public static final String CONSTANT = "constant";

    /** The numbers are those of clang's target. The last three hold nothing in a kernel, but keep overloads distinct. */
    private static final Map<String, String> SPELLINGS = Map.ofEntries(
            Map.entry(THREAD, ""),
            Map.entry("device", attribute(1)),
            Map.entry(THREADGROUP, attribute(3)),
            Map.entry(CONSTANT, "const " + attribute(4)),
            Map.entry("threadgroup_imageblock", attribute(6)),
            Map.entry("ray_data", attribute(7)),
            Map.entry("object_data", attribute(8)));

    private static final Set<String> CV = Set.of("const", "volatile");

    private Qualifiers() {}

    private static String attribute(int number) {
        return "__attribute__((address_space(" + number + ")))";
    }

    /** Returns a message of clang's with MSL's keywords in it. */
    public static String asWritten(String message) {
        String text = message;
        for (Map.Entry<String, String> space : SPELLINGS.entrySet()) {
            text = space.getValue().isEmpty() ? text : text.replace(space.getValue(), space.getKey());
        }
        return text.replace(attribute(4), CONSTANT).replace(attribute(0), THREAD);
    }

    public static boolean isSpace(String word) {
        return SPELLINGS.containsKey(word);
    }

    public static boolean isCv(String word) {
        return CV.contains(word);
    }

    public static String spelling(String space) {
        return SPELLINGS.getOrDefault(space, "");
    }
}

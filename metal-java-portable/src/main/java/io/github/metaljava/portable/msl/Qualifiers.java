package io.github.metaljava.portable.msl;

import java.util.Map;
import java.util.Set;

/** The keywords that name an address space, and their spelling in C++. */
final class Qualifiers {
    static final String THREAD = "thread";
    static final String THREADGROUP = "threadgroup";
    static final String CONSTANT = "constant";

    /** The last three hold nothing in a kernel. They have numbers so that overloads for them stay distinct. */
    static final Map<String, String> SPELLINGS = Map.of(
            THREAD,
            "",
            "device",
            AddressSpace.DEVICE.attribute(),
            THREADGROUP,
            AddressSpace.THREADGROUP.attribute(),
            CONSTANT,
            "const " + AddressSpace.CONSTANT.attribute(),
            "threadgroup_imageblock",
            AddressSpace.attribute(6),
            "ray_data",
            AddressSpace.attribute(7),
            "object_data",
            AddressSpace.attribute(8));

    private static final Set<String> CV = Set.of("const", "volatile");

    private Qualifiers() {}

    static boolean isSpace(String word) {
        return SPELLINGS.containsKey(word);
    }

    static boolean isCv(String word) {
        return CV.contains(word);
    }

    static String spelling(String space) {
        return SPELLINGS.getOrDefault(space, "");
    }
}

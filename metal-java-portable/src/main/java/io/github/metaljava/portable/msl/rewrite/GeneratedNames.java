package io.github.metaljava.portable.msl.rewrite;

/** The names that the rewriting puts into the C++, and that later stages find in the IR. */
public final class GeneratedNames {
    /** Added to a name that later versions of C++ have made a keyword. */
    static final String NOT_A_KEYWORD = "$msl";

    /** Joins the names of a struct parameter and of its member. */
    static final String MEMBER = "$$";

    /** Starts the name under which a threadgroup variable's declaration is kept for its type and its initial value. */
    static final String MODEL = "__model_of_";

    /** The library's name for the field that holds a constructed threadgroup variable. */
    public static final String THREADGROUP_VALUE = "__value";

    /** The annotation of a defaulted copy that was written out as a copy of bytes. */
    public static final String BYTEWISE_COPY = "msl.bytewise";

    /** Starts the name of a member function that marks a class whose copies differ by address space. */
    public static final String COPIES_DIFFER = "__copies_differ_";

    /** The annotation of a parameter whose index comes from a function constant. */
    public static final String COMPUTED_INDEX = "computed_index";

    /** The function that takes the position of such a parameter, and its index. */
    public static final String INDEX_INTRINSIC = "__metal_index";

    private GeneratedNames() {}

    /** Returns a name or a message as the user's source would spell it. */
    public static String asWritten(String text) {
        return text.replace(NOT_A_KEYWORD, "").replace(MODEL, "").replace(MEMBER, ".");
    }
}

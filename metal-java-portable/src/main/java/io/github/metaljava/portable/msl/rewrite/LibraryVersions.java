package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.internal.msl.MslVersion;
import io.github.metaljava.portable.msl.syntax.Attributes;
import io.github.metaljava.portable.msl.syntax.PlainTypes;
import io.github.metaljava.portable.msl.syntax.TokenEditor;
import java.util.List;
import java.util.regex.Pattern;

/** Refuses a name from a later version of MSL. One precompiled header serves all versions, so clang knows every name. */
final class LibraryVersions {
    private static final List<Addition> ADDITIONS = List.of(
            new Addition(2, 0, "simd_(broadcast|shuffle(_up|_down|_xor)?)|simdgroup_barrier"),
            new Addition(2, 1, "simd_(sum|product|min|max|and|or|xor|all|any|ballot|is_first|broadcast_first)"),
            new Addition(
                    2, 1, "simd_(prefix_(ex|in)clusive_(sum|product)|shuffle_rotate_(up|down)|active_threads_mask)"),
            new Addition(2, 1, "quad_(broadcast|shuffle(_up|_down|_xor)?)|f?(max|min)3|median3|(mad|mul)24"),
            new Addition(2, 2, "u?int64_t|u?long[2-4]|ulong"),
            new Addition(
                    2, 3, "simdgroup_(matrix|(half|float)8x8|load|store|multiply(_accumulate)?)|packed_u?long[2-4]"),
            new Addition(2, 4, "simd_shuffle_and_fill_(up|down)|atomic_(ulong|bool|(min|max)_explicit)"),
            new Addition(3, 0, "atomic_float"),
            new Addition(3, 1, "(packed_)?bfloat[2-4]?|simdgroup_bfloat8x8|nextafter|[\\d.][\\d.eE+-]*(bf|BF)"),
            new Addition(
                    3,
                    2,
                    "atomic_thread_fence|memory_order_seq_cst|thread_scope_(thread|simdgroup|threadgroup|device)"),
            new Addition(3, 2, "coherent|os_log(_default)?|memory_coherence_(threadgroup|device)"));

    private record Addition(MslVersion version, Pattern names) {
        Addition(int major, int minor, String names) {
            this(new MslVersion(major, minor), Pattern.compile(names));
        }
    }

    private static final MslVersion WITH_REQUIRED_SIZE = new MslVersion(4, 0);

    private LibraryVersions() {}

    /** The devices end at MSL 3.2, so a refusal would leave no way to test a kernel that has this attribute. */
    static void warn(TokenEditor editor, MslVersion language) {
        for (int i = 0; language.compareTo(WITH_REQUIRED_SIZE) < 0 && i < editor.size(); i++) {
            if (editor.is(i, Attributes.REQUIRED_SIZE)) {
                String message = "on a Mac, [[" + editor.text(i) + "]] needs MSL " + WITH_REQUIRED_SIZE;
                editor.surround(i, "_Pragma(\"GCC warning \\\"" + message + "\\\"\") ", "");
            }
        }
    }

    static void check(TokenEditor editor, PlainTypes types, MslVersion language) {
        for (Addition addition : ADDITIONS) {
            for (int i = 0; language.compareTo(addition.version()) < 0 && i < editor.size(); i++) {
                String name = editor.text(i);
                if (!editor.isRemoved(i) && addition.names().matcher(name).matches() && !types.isDeclared(name)) {
                    editor.refuse(
                            i,
                            "'" + name + "' needs MSL " + addition.version() + ", but this is compiled as MSL "
                                    + language);
                }
            }
        }
    }
}

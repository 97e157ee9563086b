package io.github.metaljava.portable.msl.rewrite;

import io.github.metaljava.internal.spi.CompileFailure;
import io.github.metaljava.internal.spi.CompileFailure.Culprit;
import io.github.metaljava.portable.msl.syntax.Qualifiers;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;
import java.util.regex.Pattern;

/** Puts clang's diagnostics into the user's terms. */
public final class Diagnostics {
    /** The first error that shows the use of a part of MSL which has no header here. */
    private static final Map<Pattern, String> ABSENT = Map.of(
            missing("metal_raytracing|raytracing|\\w*acceleration_structure"), "ray tracing is",
            missing("metal_tensor|metal_cooperative_tensor|MetalPerformancePrimitives/\\w+\\.h"), "tensors are",
            missing("metal_command_buffer"), "indirect command buffers are");

    private Diagnostics() {}

    private static Pattern missing(String names) {
        return Pattern.compile("error: (?=(?:(?:unknown type name|no member named|no template named"
                + "|use of undeclared identifier) )?'(?:" + names + ")')");
    }

    /** Throws unless there are no errors. */
    public static void refuse(Collection<String> errors) throws CompileFailure {
        if (!errors.isEmpty()) {
            throw new CompileFailure(Culprit.SOURCE, String.join("\n", errors));
        }
    }

    public static String readable(String log, Path headers) {
        String text = GeneratedNames.asWritten(FixIts.withoutRanges(log))
                .replace(headers + "/", "")
                .replaceAll(
                        "(?m)^(In file included from |<scratch space>:|.*: note: expanded from macro '__).*\\n?", "")
                .replace("__vectors::", "")
                .replace("__absent::", "")
                .replace(
                        "'annotate' attribute requires parameter 1 to be a constant expression",
                        "this attribute needs a constant expression");
        text = Qualifiers.asWritten(text);
        for (Map.Entry<Pattern, String> feature : ABSENT.entrySet()) {
            text = feature.getKey()
                    .matcher(text)
                    .replaceFirst("error: " + feature.getValue() + " not supported on this device: ");
        }
        return text.strip();
    }
}

package io.github.metaljava.internal.source;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Finds a header: beside the including file (if quoted), then in the folders, then on the class path. */
public record HeaderSearch(List<Path> folders, ClassLoader classPath) {
    Optional<SourceFile> find(String header, boolean quoted, SourceFile from) {
        if (from instanceof SourceFile.Member member) {
            return quoted ? member.sibling(header) : member.include("<" + header + ">");
        }
        return (quoted ? from.sibling(header) : Optional.<SourceFile>empty())
                .or(() -> folders.stream()
                        .flatMap(folder -> SourceFile.in(folder, header).stream())
                        .findFirst())
                .or(() -> isStandard(header)
                        ? Optional.empty()
                        : Optional.ofNullable(classPath.getResource(header)).map(SourceFile.Resource::new));
    }

    /** Returns whether the name is one of the compiler's own, which have no suffix or are in {@code simd/}. */
    public static boolean isStandard(String header) {
        return header.startsWith("simd/") || header.matches("metal_\\w+");
    }

    String describe() {
        return "beside the including file, "
                + folders.stream().map(folder -> "in " + folder + ", ").collect(Collectors.joining())
                + "or on the class path";
    }
}

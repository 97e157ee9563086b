package io.github.metaljava.cli.generate;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Names the interfaces. Where files would share a name, each starts with as many of its folders as tell them apart. */
final class InterfaceNames {
    private InterfaceNames() {}

    /** Takes paths from the root of the resources. */
    static Map<Path, String> of(Collection<Path> files) {
        Map<Path, String> wanted = new TreeMap<>();
        files.stream()
                .distinct()
                .collect(Collectors.groupingBy(
                        file -> name(file, 1), () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER), Collectors.toList()))
                .values()
                .forEach(alike -> alike.forEach(file -> wanted.put(file, name(file, depth(alike)))));
        List<String> names = JavaNames.ofTypes().takeAll(wanted.values(), UnaryOperator.identity());
        Map<Path, String> chosen = new HashMap<>();
        wanted.keySet().forEach(file -> chosen.put(file, names.get(chosen.size())));
        return chosen;
    }

    /** Returns the fewest parts of their paths that give files as many different names as they can have. */
    private static int depth(List<Path> files) {
        int best = 1;
        int deepest = files.stream().mapToInt(Path::getNameCount).max().orElse(1);
        for (int depth = 2; depth <= deepest; depth++) {
            best = different(files, depth) > different(files, best) ? depth : best;
        }
        return best;
    }

    private static int different(List<Path> files, int depth) {
        TreeSet<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        files.forEach(file -> names.add(name(file, depth)));
        return names.size();
    }

    private static String name(Path file, int depth) {
        String tail = file.subpath(Math.max(0, file.getNameCount() - depth), file.getNameCount())
                .toString();
        return JavaNames.pascalCase(tail.replaceFirst("\\.[^./]*$", "")) + "Kernels";
    }
}

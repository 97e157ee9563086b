package io.github.metaljava.maven;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.codehaus.plexus.util.DirectoryScanner;

/**
 * The {@code .metal} files among the resources, by their absolute paths.
 *
 * @param chosen those to generate Java for
 * @param namesakes those whose types may want the same name, chosen or not. The generator tells such types apart by their
 *     folders, so a new file can rename an old one's type
 */
record Sources(List<String> chosen, List<String> namesakes) {
    private static final Pattern NO_PART_OF_A_TYPE = Pattern.compile("^.*/|\\.metal$|[^\\p{L}\\p{Nd}]");

    static Sources in(Path resources, List<String> includes, List<String> excludes) {
        if (!Files.isDirectory(resources)) {
            return new Sources(List.of(), List.of());
        }
        DirectoryScanner chosen = new DirectoryScanner();
        chosen.setIncludes(includes.isEmpty() ? null : includes.toArray(String[]::new));
        chosen.setExcludes(excludes.toArray(String[]::new));
        chosen.addDefaultExcludes();
        return new Sources(scan(resources, chosen), namesakes(scan(resources, new DirectoryScanner())));
    }

    private static List<String> scan(Path resources, DirectoryScanner scanner) {
        scanner.setBasedir(resources.toFile());
        scanner.scan();
        return Stream.of(scanner.getIncludedFiles())
                .filter(file -> file.endsWith(".metal"))
                .map(file -> resources + "/" + file)
                .sorted()
                .toList();
    }

    /** With a/ops.metal and b/ops.metal, a_ops.metal is one too. */
    private static List<String> namesakes(List<String> files) {
        Set<String> seen = new HashSet<>();
        Set<String> shared = new HashSet<>();
        files.stream().map(Sources::stem).forEach(stem -> (seen.contains(stem) ? shared : seen).add(stem));
        return files.stream()
                .filter(file -> {
                    String stem = stem(file);
                    return IntStream.rangeClosed(0, stem.length()).anyMatch(i -> shared.contains(stem.substring(i)));
                })
                .toList();
    }

    private static String stem(String file) {
        return NO_PART_OF_A_TYPE.matcher(file).replaceAll("").toUpperCase(Locale.ROOT);
    }
}

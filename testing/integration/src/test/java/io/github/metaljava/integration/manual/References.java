package io.github.metaljava.integration.manual;

import io.github.metaljava.Metal;
import java.lang.reflect.Member;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what the prose points to and is not there. */
final class References {
    private static final String INDEX = "docs/README.md";
    private static final Pattern MEMBER = Pattern.compile("(?<![\\w./])([A-Z]\\w+)\\.(\\w+)");
    private static final Set<String> SUFFIXES = Set.of("class", "java", "jl", "h", "framework");

    private References() {}

    static List<String> brokenLinks(Manual manual) {
        List<String> problems = new ArrayList<>();
        for (Page page : manual.pages()) {
            for (Passage link : page.links) {
                if (link.text().matches("https?://.*")) {
                    continue;
                }
                Path target = targetOf(manual, link);
                String[] parts = link.text().split("#", 2);
                if (!target.startsWith(manual.root()) || !Files.exists(target)) {
                    problems.add(link.problem("the project has no file " + parts[0]));
                } else if (parts.length == 2 && !hasHeading(manual, target, parts[1])) {
                    problems.add(link.problem("there is no heading " + link.text()));
                }
            }
        }
        return problems;
    }

    private static Path targetOf(Manual manual, Passage link) {
        Path page = manual.root().resolve(link.page());
        String file = link.text().split("#", 2)[0];
        return file.isEmpty() ? page : page.resolveSibling(file).normalize();
    }

    private static boolean hasHeading(Manual manual, Path file, String anchor) {
        return manual.pages().stream()
                .anyMatch(page -> manual.root().resolve(page.name).equals(file) && page.anchors.contains(anchor));
    }

    static List<String> unlistedPages(Manual manual) {
        Set<Path> listed = manual.pages().stream()
                .filter(page -> page.name.equals(INDEX))
                .flatMap(page -> page.links.stream())
                .map(link -> targetOf(manual, link))
                .collect(Collectors.toSet());
        return manual.pages().stream()
                .map(page -> page.name)
                .filter(name -> name.startsWith("docs/") && !name.equals(INDEX))
                .filter(name -> !listed.contains(manual.root().resolve(name)))
                .map(name -> name + ": " + INDEX + " does not list it")
                .toList();
    }

    /** Looks at each {@code Type.member} in backticks whose type is one of the API's. */
    static List<String> unknownMembers(Manual manual) {
        List<String> problems = new ArrayList<>();
        for (Page page : manual.pages()) {
            for (Passage span : page.spans) {
                for (Matcher name = MEMBER.matcher(span.text()); name.find(); ) {
                    if (!SUFFIXES.contains(name.group(2)) && lacks(name.group(1), name.group(2))) {
                        problems.add(span.problem("the API has no " + name.group()));
                    }
                }
            }
        }
        return problems;
    }

    private static boolean lacks(String typeName, String member) {
        Class<?> type;
        try {
            type = Class.forName(Metal.class.getPackageName() + "." + typeName, false, Metal.class.getClassLoader());
        } catch (ClassNotFoundException _) {
            return false;
        }
        Stream<String> members = Stream.<Member[]>of(
                        type.getMethods(), type.getDeclaredMethods(), type.getDeclaredFields())
                .flatMap(Arrays::stream)
                .map(Member::getName);
        return Stream.concat(members, Arrays.stream(type.getDeclaredClasses()).map(Class::getSimpleName))
                .noneMatch(member::equals);
    }
}

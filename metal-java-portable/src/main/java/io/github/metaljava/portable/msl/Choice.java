package io.github.metaljava.portable.msl;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A function and the overloads that could be called in its place. Each is a list of address spaces: that of the object,
 * and then that of each parameter. It travels through clang as an annotation.
 *
 * @param alike the overloads that do the same as the function
 * @param rivals those that do something else
 */
record Choice(List<String> own, List<List<String>> alike, List<List<String>> rivals) {
    static final String MARK = "msl.choice:";

    static Choice parse(String annotation) {
        String[] parts = annotation.substring(MARK.length()).split("/", -1);
        return new Choice(lists(parts[0]).getFirst(), lists(parts[1]), lists(parts[2]));
    }

    String annotation() {
        return MARK + text(List.of(own)) + "/" + text(alike) + "/" + text(rivals);
    }

    /** Returns the address space for which MSL would have called a rival, given where the arguments really are. */
    Optional<String> overruledBy(List<String> actual) {
        if (actual.equals(own) || alike.contains(actual)) {
            return Optional.empty();
        }
        return IntStream.range(0, own.size())
                .filter(i -> !actual.get(i).equals(own.get(i)))
                .filter(i -> rivals.stream().anyMatch(rival -> rival.get(i).equals(actual.get(i))))
                .mapToObj(actual::get)
                .findFirst();
    }

    private static List<List<String>> lists(String text) {
        return Arrays.stream(text.split(";", -1))
                .filter(each -> !each.isEmpty())
                .map(each -> List.of(each.split(",", -1)))
                .toList();
    }

    private static String text(List<List<String>> lists) {
        return lists.stream().map(each -> String.join(",", each)).collect(Collectors.joining(";"));
    }
}

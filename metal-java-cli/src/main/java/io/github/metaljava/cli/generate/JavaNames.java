package io.github.metaljava.cli.generate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/** The names that are taken in one scope of Java, and the spellings that MSL's names get there. */
final class JavaNames {
    private static final Pattern NO_NAME_PART = Pattern.compile("[^\\p{L}\\p{Nd}_]");
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{Nd}]+");

    /** The capitals at the start of a name, but for one that starts the next word. */
    private static final Pattern LEADING_CAPITALS = Pattern.compile("^\\p{Lu}(?:\\p{Lu}(?!\\p{Ll}))*");

    private final Set<String> taken;

    private JavaNames(Set<String> taken) {
        this.taken = taken;
    }

    static JavaNames ofVariables() {
        return new JavaNames(new HashSet<>());
    }

    /** For methods and record components, which must not meet a method of {@code Object}. */
    static JavaNames ofMembers(String... reserved) {
        JavaNames names = ofVariables();
        names.taken.addAll(List.of(
                "clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait"));
        names.taken.addAll(List.of(reserved));
        return names;
    }

    /** Types become files, whose names a Mac does not tell apart by case. */
    static JavaNames ofTypes(String... reserved) {
        JavaNames names = new JavaNames(new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
        names.taken.addAll(List.of(reserved));
        return names;
    }

    /** Takes the wanted name, with what Java forbids replaced, and with underscores added until it is free. */
    String take(String wanted) {
        String name = NO_NAME_PART.matcher(wanted).replaceAll("_");
        name = name.isEmpty() ? "unnamed" : Character.isDigit(name.codePointAt(0)) ? "_" + name : name;
        String free = name;
        for (int i = 1; !tryTake(free); i++) {
            free = name + "_" + (i == 1 ? "" : String.valueOf(i));
        }
        return free;
    }

    private boolean tryTake(String name) {
        return SourceVersion.isName(name) && !NO_NAME_PART.matcher(name).find() && taken.add(name);
    }

    /** Returns a name for each, in order. One that needs no change is never displaced by one that does. */
    List<String> takeAll(Collection<String> names, UnaryOperator<String> spelling) {
        List<String> all = new ArrayList<>(names);
        List<Boolean> kept = all.stream()
                .map(name -> spelling.apply(name).equals(name) && tryTake(name))
                .toList();
        for (int i = 0; i < all.size(); i++) {
            if (!kept.get(i)) {
                all.set(i, take(spelling.apply(all.get(i))));
            }
        }
        return all;
    }

    /** Spells {@code box_blur} and {@code BOX_BLUR} as {@code BoxBlur}, and {@code mul_q4_0} as {@code MulQ4_0}. */
    static String pascalCase(String name) {
        StringBuilder text = new StringBuilder();
        words(name).forEach(word -> {
            if (!text.isEmpty()
                    && Character.isDigit(text.charAt(text.length() - 1))
                    && Character.isDigit(word.charAt(0))) {
                text.append('_');
            }
            int first = word.codePointAt(0);
            String rest = word.substring(Character.charCount(first));
            text.appendCodePoint(Character.toUpperCase(first))
                    .append(word.codePoints().anyMatch(Character::isLowerCase) ? rest : rest.toLowerCase(Locale.ROOT));
        });
        return text.toString();
    }

    /** Does the same with a small first word. */
    static String camelCase(String name) {
        String first = pascalCase(words(name).findFirst().orElse(""));
        return LEADING_CAPITALS
                        .matcher(first)
                        .replaceFirst(capitals -> capitals.group().toLowerCase(Locale.ROOT))
                + pascalCase(name).substring(first.length());
    }

    private static Stream<String> words(String name) {
        return Arrays.stream(BETWEEN_WORDS.split(name, -1)).filter(word -> !word.isEmpty());
    }
}

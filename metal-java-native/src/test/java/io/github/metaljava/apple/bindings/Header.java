package io.github.metaljava.apple.bindings;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The declarations of {@code metal.h}. Text that this parser does not understand is an error. */
final class Header {
    enum Kind {
        MESSAGE,
        CLASS_MESSAGE,
        FUNCTION,
        RUNTIME
    }

    /** A prototype. The parameters are as written, without the receiver. */
    record Call(Kind kind, int since, String result, String owner, String name, List<String> parameters) {
        String prototype() {
            List<String> all = new ArrayList<>(parameters);
            switch (kind) {
                case MESSAGE -> all.addFirst("id self");
                case CLASS_MESSAGE -> all.addFirst("Class self");
                case FUNCTION, RUNTIME -> {}
            }
            return result + (result.endsWith("*") ? "" : " ") + name + "(" + String.join(", ", all) + ")";
        }

        List<String> parameterTypes() {
            return parameters.stream().map(Header::typeOf).toList();
        }

        boolean isMessage() {
            return !owner.isEmpty();
        }
    }

    record Enumeration(String name, String type, Map<String, Long> constants) {}

    record Field(String type, String name) {}

    final List<Call> calls = new ArrayList<>();
    final Map<String, Enumeration> enums = new LinkedHashMap<>();
    final Map<String, List<Field>> structs = new LinkedHashMap<>();
    final Map<String, String> typedefs = new LinkedHashMap<>();

    private String rest;

    Header(String text) {
        rest = text.replaceAll("(?s)/\\*.*?\\*/", "").replace("\\\n", "").replaceAll("(?m)^#define .*$", "");
        take("typedef enum (\\w+) : (\\w+) \\{([^}]*)} \\1;", this::addEnum);
        take("typedef struct (\\w+) \\{([^}]*)} \\1;", this::addStruct);
        take("typedef (.*?) ?(\\w+);", match -> typedefs.put(match.group(2), match.group(1)));
        take("(?m)^(MESSAGE|CLASS_MESSAGE|FUNCTION)\\(MACOS\\((\\d+), (\\d+)\\), (.*)\\)$", this::addMacro);
        take(
                "(?m)^(.*?) ?(\\w+)\\((.*)\\);$",
                match -> calls.add(
                        new Call(Kind.RUNTIME, 0, match.group(1), "", match.group(2), parameters(match.group(3)))));
        if (!rest.isBlank()) {
            throw new IllegalArgumentException("Not understood: " + rest.strip());
        }
    }

    private void take(String regex, Consumer<Matcher> action) {
        Matcher match = Pattern.compile(regex).matcher(rest);
        while (match.find()) {
            action.accept(match);
        }
        rest = match.replaceAll("");
    }

    private void addEnum(Matcher match) {
        Map<String, Long> constants = new LinkedHashMap<>();
        for (String constant : match.group(3).strip().split(",\\s*")) {
            String[] sides = constant.split(" = ");
            constants.put(sides[0], Long.decode(sides[1]));
        }
        enums.put(match.group(1), new Enumeration(match.group(1), match.group(2), constants));
    }

    private void addStruct(Matcher match) {
        structs.put(
                match.group(1),
                Stream.of(match.group(2).strip().split(";\\s*"))
                        .map(field -> field(field))
                        .toList());
    }

    /** An array's length goes with its type, as in the tables. */
    private static Field field(String declaration) {
        String scalar = declaration.replaceFirst("\\[\\d+]$", "");
        return new Field(typeOf(scalar) + declaration.substring(scalar.length()), scalar.replaceAll(".*\\W", ""));
    }

    private void addMacro(Matcher match) {
        Kind kind = Kind.valueOf(match.group(1));
        int since = Integer.parseInt(match.group(2)) * 100 + Integer.parseInt(match.group(3));
        List<String> words = new ArrayList<>(parameters(match.group(4)));
        String result = words.removeFirst();
        String owner = kind == Kind.FUNCTION ? "" : words.removeFirst();
        String name = (owner.isEmpty() ? "" : owner + "_") + words.removeFirst();
        words.remove("void");
        calls.add(new Call(kind, since, result, owner, name, words));
    }

    private static List<String> parameters(String list) {
        return list.equals("void") ? List.of() : List.of(list.split(", "));
    }

    private static String typeOf(String declaration) {
        return declaration.replaceAll(" ?\\w+$", "");
    }
}

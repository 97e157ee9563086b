package io.github.metaljava.internal.reproducer;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** JSON as maps, lists, strings, longs and booleans. The manifest needs no fractions and no null. */
final class Json {
    private static final int MAX_DEPTH = 16;

    /** Deeper values are written on one line, so that a command takes one. */
    private static final int INDENTED_DEPTH = 4;

    private final String text;
    private int position;

    private Json(String text) {
        this.text = text;
    }

    /** Makes an object from names and values in turn, leaving out the values that are null. */
    static Map<String, Object> object(@Nullable Object... members) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < members.length; i += 2) {
            Object value = members[i + 1];
            if (value != null) {
                object.put(String.valueOf(members[i]), value);
            }
        }
        return object;
    }

    static String print(Object value) {
        StringBuilder out = new StringBuilder();
        print(value, 0, out);
        return out.append('\n').toString();
    }

    private static void print(Object value, int depth, StringBuilder out) {
        switch (value) {
            case Map<?, ?> members -> printAll(members.entrySet(), '{', '}', depth, out);
            case List<?> elements -> printAll(elements, '[', ']', depth, out);
            case Map.Entry<?, ?> member -> {
                quote(String.valueOf(member.getKey()), out);
                print(Objects.requireNonNull(member.getValue()), depth, out.append(": "));
            }
            case String string -> quote(string, out);
            case Enum<?> constant -> quote(spell(constant), out);
            default -> out.append(value);
        }
    }

    static String spell(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static void printAll(Collection<?> items, char open, char close, int depth, StringBuilder out) {
        boolean indented = depth < INDENTED_DEPTH && !items.isEmpty();
        String before = indented ? "\n" + "  ".repeat(depth + 1) : "";
        String between = indented ? "," + before : ", ";
        out.append(open);
        for (Object item : items) {
            print(Objects.requireNonNull(item), depth + 1, out.append(before));
            before = between;
        }
        out.append(indented ? "\n" + "  ".repeat(depth) : "").append(close);
    }

    private static void quote(String string, StringBuilder out) {
        out.append('"');
        string.chars().forEach(c -> {
            switch (c) {
                case '"', '\\' -> out.append('\\').append((char) c);
                case '\n' -> out.append("\\n");
                default -> out.append(c < ' ' || c > '~' ? "\\u%04x".formatted(c) : Character.toString(c));
            }
        });
        out.append('"');
    }

    static Object parse(String text) throws MalformedReproducerException {
        Json parser = new Json(text);
        Object value = parser.value(0);
        parser.skipSpace();
        if (parser.position < text.length()) {
            throw parser.expected("the end");
        }
        return value;
    }

    private Object value(int depth) throws MalformedReproducerException {
        if (depth > MAX_DEPTH) {
            throw expected("less nesting");
        } else if (take("{")) {
            Map<String, Object> members = new HashMap<>(4);
            for (boolean more = !take("}"); more; more = goesOn("}")) {
                String name = string();
                require(":");
                members.put(name, value(depth + 1));
            }
            return members;
        } else if (take("[")) {
            List<Object> elements = new ArrayList<>(0);
            for (boolean more = !take("]"); more; more = goesOn("]")) {
                elements.add(value(depth + 1));
            }
            return elements;
        } else if (take("true")) {
            return true;
        } else if (take("false")) {
            return false;
        }
        return text.startsWith("\"", position) ? string() : number();
    }

    private boolean goesOn(String close) throws MalformedReproducerException {
        if (take(",")) {
            return true;
        }
        require(close);
        return false;
    }

    private long number() throws MalformedReproducerException {
        int start = position;
        while (position < text.length() && "-0123456789".indexOf(text.charAt(position)) >= 0) {
            position++;
        }
        try {
            return Long.parseLong(text, start, position, 10);
        } catch (NumberFormatException e) {
            throw expected("a value");
        }
    }

    private String string() throws MalformedReproducerException {
        require("\"");
        StringBuilder string = new StringBuilder();
        try {
            for (char c = text.charAt(position++); c != '"'; c = text.charAt(position++)) {
                string.append(c == '\\' ? escaped() : c);
            }
        } catch (IndexOutOfBoundsException | NumberFormatException e) {
            throw expected("the rest of a string");
        }
        return string.toString();
    }

    private char escaped() {
        char letter = text.charAt(position++);
        if (letter != 'u') {
            return "\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(letter));
        }
        position += 4;
        return (char) HexFormat.fromHexDigits(text, position - 4, position);
    }

    private void require(String token) throws MalformedReproducerException {
        if (!take(token)) {
            throw expected(token);
        }
    }

    private boolean take(String token) {
        skipSpace();
        boolean found = text.startsWith(token, position);
        position += found ? token.length() : 0;
        return found;
    }

    private void skipSpace() {
        while (position < text.length() && " \t\r\n".indexOf(text.charAt(position)) >= 0) {
            position++;
        }
    }

    private MalformedReproducerException expected(String what) {
        return MalformedReproducerException.damaged(
                "its manifest is not JSON; expected %s at character %s".formatted(what, position));
    }
}

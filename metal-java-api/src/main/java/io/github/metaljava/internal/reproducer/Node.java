package io.github.metaljava.internal.reproducer;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A place in the manifest, which names itself when it is not what the format says. */
record Node(String path, Object value) {
    /** Reads one element of a list. */
    interface Reader<T> {
        T read(Node node) throws IOException;
    }

    boolean has(String name) {
        return value instanceof Map<?, ?> members && members.containsKey(name);
    }

    Node get(String name) throws MalformedReproducerException {
        Object member = value instanceof Map<?, ?> members ? members.get(name) : null;
        if (member == null) {
            throw isNot("an object with '" + name + "'");
        }
        return new Node(path + "." + name, member);
    }

    String text() throws MalformedReproducerException {
        if (value instanceof String text) {
            return text;
        }
        throw isNot("a string");
    }

    String hex() throws MalformedReproducerException {
        String text = text();
        if (text.isEmpty() || text.length() % 2 != 0 || !text.chars().allMatch(HexFormat::isHexDigit)) {
            throw isNot("bytes in hexadecimal");
        }
        return text;
    }

    double fraction() throws MalformedReproducerException {
        try {
            return Double.parseDouble(text());
        } catch (NumberFormatException e) {
            throw isNot("a number in a string");
        }
    }

    boolean flag() throws MalformedReproducerException {
        if (value instanceof Boolean flag) {
            return flag;
        }
        throw isNot("true or false");
    }

    long number(long least, long most) throws MalformedReproducerException {
        if (value instanceof Long number && number >= least && number <= most) {
            return number;
        }
        throw isNot("a number from %s to %s".formatted(least, most));
    }

    int count() throws MalformedReproducerException {
        return (int) number(0, Integer.MAX_VALUE);
    }

    int indexIn(List<?> list) throws MalformedReproducerException {
        return (int) number(0, list.size() - 1L);
    }

    <E extends Enum<E>> E choice(Class<E> type) throws MalformedReproducerException {
        for (E constant : type.getEnumConstants()) {
            if (Json.spell(constant).equals(value)) {
                return constant;
            }
        }
        throw isNot("one of "
                + Arrays.stream(type.getEnumConstants()).map(Json::spell).toList());
    }

    <T> List<T> list(Reader<T> reader) throws IOException {
        if (!(value instanceof List<?> elements)) {
            throw isNot("a list");
        }
        List<T> result = new ArrayList<>();
        for (Object element : elements) {
            result.add(reader.read(new Node(path + "[" + result.size() + "]", Objects.requireNonNull(element))));
        }
        return result;
    }

    Command.Size size(long most) throws IOException {
        List<Long> sides = list(side -> side.number(0, most));
        if (sides.size() != 3) {
            throw isNot("three numbers");
        }
        return new Command.Size(sides.get(0), sides.get(1), sides.get(2));
    }

    MalformedReproducerException isNot(String expected) {
        return MalformedReproducerException.damaged("%s should be %s".formatted(path, expected));
    }
}

package io.github.metaljava.cli.archive;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.github.metaljava.internal.archive.Json;
import io.github.metaljava.internal.archive.ReproducerArchive;
import io.github.metaljava.internal.command.Command;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/** A value in the manifest. If it is not what the format requires, the exception gives its path. */
record Node(String path, JsonNode value) {
    /** The limits admit every manifest that the library writes, which spends more than four bytes on a token. */
    private static final ObjectReader JSON = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(16)
                            .maxStringLength(ReproducerArchive.MAX_MANIFEST_BYTES)
                            .maxTokenCount(ReproducerArchive.MAX_MANIFEST_BYTES / 4)
                            .build())
                    .build())
            .reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** Reads one element of a list. */
    interface Reader<T> {
        T read(Node node) throws IOException;
    }

    static Node parse(String manifest) throws MalformedReproducerException {
        try {
            return new Node("manifest", JSON.readTree(manifest));
        } catch (StreamConstraintsException e) {
            throw MalformedReproducerException.damaged(
                    "its manifest is too complex; expected less nesting, and fewer or shorter values");
        } catch (JsonProcessingException e) {
            JsonLocation at = Objects.requireNonNullElse(e.getLocation(), JsonLocation.NA);
            throw MalformedReproducerException.damaged(
                    "its manifest is not JSON at line %s, column %s".formatted(at.getLineNr(), at.getColumnNr()));
        }
    }

    boolean has(String name) {
        return value.has(name);
    }

    Node get(String name) throws MalformedReproducerException {
        JsonNode member = value.get(name);
        if (member == null) {
            throw shouldBe("an object with '" + name + "'");
        }
        return new Node(path + "." + name, member);
    }

    String text() throws MalformedReproducerException {
        if (value.isTextual()) {
            return value.textValue();
        }
        throw shouldBe("a string");
    }

    String hex() throws MalformedReproducerException {
        String text = text();
        if (text.isEmpty() || text.length() % 2 != 0 || !text.chars().allMatch(HexFormat::isHexDigit)) {
            throw shouldBe("bytes in hexadecimal");
        }
        return text;
    }

    double decimal() throws MalformedReproducerException {
        try {
            return Double.parseDouble(text());
        } catch (NumberFormatException e) {
            throw shouldBe("a number in a string");
        }
    }

    boolean flag() throws MalformedReproducerException {
        if (value.isBoolean()) {
            return value.booleanValue();
        }
        throw shouldBe("true or false");
    }

    long number(long min, long max) throws MalformedReproducerException {
        long number = value.longValue();
        if (value.isIntegralNumber() && value.canConvertToLong() && number >= min && number <= max) {
            return number;
        }
        throw shouldBe("a number from %s to %s".formatted(min, max));
    }

    int count() throws MalformedReproducerException {
        return (int) number(0, Integer.MAX_VALUE);
    }

    int indexIn(List<?> list) throws MalformedReproducerException {
        return (int) number(0, list.size() - 1L);
    }

    <E extends Enum<E>> E choice(Class<E> type) throws MalformedReproducerException {
        for (E constant : type.getEnumConstants()) {
            if (Json.nameOf(constant).equals(value.textValue())) {
                return constant;
            }
        }
        throw shouldBe("one of "
                + Arrays.stream(type.getEnumConstants()).map(Json::nameOf).toList());
    }

    <T> List<T> list(Reader<T> reader) throws IOException {
        if (!value.isArray()) {
            throw shouldBe("a list");
        }
        List<T> result = new ArrayList<>();
        for (JsonNode element : value) {
            result.add(reader.read(new Node(path + "[" + result.size() + "]", element)));
        }
        return result;
    }

    Command.Size size(long max) throws IOException {
        List<Long> sides = list(side -> side.number(0, max));
        if (sides.size() != 3) {
            throw shouldBe("three numbers");
        }
        return new Command.Size(sides.get(0), sides.get(1), sides.get(2));
    }

    MalformedReproducerException shouldBe(String expected) {
        return MalformedReproducerException.damaged("%s should be %s".formatted(path, expected));
    }
}

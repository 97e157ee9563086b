package io.github.metaljava.internal.graph;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads an XML property list into maps, lists and strings. It skips the document type and knows only XML's own
 * entities, so nothing can make it fetch or expand anything.
 */
final class PropertyList {
    private static final int DEEPEST = 64;
    private static final Pattern ENTITY = Pattern.compile("&(amp|lt|gt|quot|apos);");
    private static final Map<String, String> ENTITIES =
            Map.of("amp", "&", "lt", "<", "gt", ">", "quot", "\"", "apos", "'");

    private final String file;
    private final String text;
    private int position;

    private record Tag(String name, boolean isEmpty) {}

    private PropertyList(String file, String text) {
        this.file = file;
        this.text = text;
    }

    static Object parse(String file, String text) throws MalformedPackageException {
        PropertyList reader = new PropertyList(file, text.startsWith("\uFEFF") ? text.substring(1) : text);
        reader.expect("plist");
        Object root = reader.value(reader.next(), 0);
        reader.expect("/plist");
        return root;
    }

    private Object value(Tag tag, int depth) throws MalformedPackageException {
        if (depth > DEEPEST) {
            throw new MalformedPackageException("%s is nested more than %s deep.".formatted(file, DEEPEST));
        }
        return switch (tag.name()) {
            case "dict" -> tag.isEmpty() ? Map.of() : dictionary(depth);
            case "array" -> tag.isEmpty() ? List.of() : array(depth);
            case "string", "integer", "real", "date", "data", "true", "false" -> content(tag);
            default -> throw unexpected("a value");
        };
    }

    private Map<String, Object> dictionary(int depth) throws MalformedPackageException {
        Map<String, Object> entries = new LinkedHashMap<>();
        for (Tag key = next(); !key.name().equals("/dict"); key = next()) {
            if (!key.name().equals("key")) {
                throw unexpected("<key>");
            }
            entries.put(content(key), value(next(), depth + 1));
        }
        return entries;
    }

    private List<Object> array(int depth) throws MalformedPackageException {
        List<Object> elements = new ArrayList<>();
        for (Tag element = next(); !element.name().equals("/array"); element = next()) {
            elements.add(value(element, depth + 1));
        }
        return elements;
    }

    private String content(Tag tag) throws MalformedPackageException {
        if (tag.isEmpty()) {
            return "";
        }
        int start = position;
        position = find("<");
        String raw = text.substring(start, position);
        expect("/" + tag.name());
        return ENTITY.matcher(raw)
                .replaceAll(entity -> Matcher.quoteReplacement(ENTITIES.getOrDefault(entity.group(1), "")));
    }

    private void expect(String name) throws MalformedPackageException {
        if (!next().name().equals(name)) {
            throw unexpected("<" + name + ">");
        }
    }

    /** Returns the next tag that is no comment, declaration or instruction. */
    private Tag next() throws MalformedPackageException {
        while (true) {
            while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
                position++;
            }
            if (position < text.length() && text.charAt(position) != '<') {
                throw unexpected("a tag");
            }
            String closing = text.startsWith("<!--", position) ? "-->" : ">";
            int end = find(closing);
            String inside = text.substring(position + 1, end);
            position = end + closing.length();
            if (!inside.startsWith("!") && !inside.startsWith("?")) {
                boolean isEmpty = inside.endsWith("/");
                return new Tag(
                        inside.substring(0, inside.length() - (isEmpty ? 1 : 0)).split("\\s", 2)[0], isEmpty);
            }
        }
    }

    private int find(String wanted) throws MalformedPackageException {
        int found = text.indexOf(wanted, position);
        if (found < 0) {
            throw new MalformedPackageException(
                    "%s is truncated: it ends after %s characters, before </plist>.".formatted(file, text.length()));
        }
        return found;
    }

    private MalformedPackageException unexpected(String wanted) {
        return new MalformedPackageException(
                "%s is no property list: it needs %s near character %s.".formatted(file, wanted, position));
    }
}

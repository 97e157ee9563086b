package io.github.metaljava.portable.air;

import io.github.metaljava.portable.ir.IrModule;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node of Apple's reflection: a flat list of numbers, strings, symbols and other nodes. Some strings are keys. */
final class Tuple {
    private static final String STRING = "!\"";
    private static final Pattern NUMBER = Pattern.compile("i\\d+ (-?\\d{1,18}|true|false)");

    private final IrModule module;
    private final String reference;
    private final List<String> items;

    private Tuple(IrModule module, String reference, List<String> items) {
        this.module = module;
        this.reference = reference;
        this.items = items;
    }

    static Optional<Tuple> at(IrModule module, String reference) {
        return module.node(reference).map(node -> new Tuple(module, reference, node.items()));
    }

    /** Returns what tells this node from the module's others. */
    String identity() {
        return reference;
    }

    int size() {
        return items.size();
    }

    boolean isString(int position, String text) {
        return position < size() && items.get(position).equals(STRING + text);
    }

    boolean isKey(int position) {
        return position < size() && items.get(position).startsWith(STRING);
    }

    boolean has(String key) {
        return items.contains(STRING + key);
    }

    /** Returns the position of a key's first value. */
    int after(String key) {
        if (!has(key)) {
            throw Refusal.damaged("its reflection lacks " + key);
        }
        return items.indexOf(STRING + key) + 1;
    }

    String string(int position) {
        String item = item(position);
        if (!item.startsWith(STRING)) {
            throw misplaced(item, "a string");
        }
        return item.substring(STRING.length());
    }

    /** Returns the string after a key, which is empty if the key is absent. */
    String string(String key) {
        return has(key) ? string(after(key)) : "";
    }

    /** Returns a size, an index or a truth value, none of which is negative or huge. */
    int number(int position) {
        Matcher number = NUMBER.matcher(item(position));
        long value = !number.matches()
                ? -1
                : switch (number.group(1)) {
                    case "true" -> 1;
                    case "false" -> 0;
                    default -> Long.parseLong(number.group(1));
                };
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw misplaced(item(position), "a size or an index");
        }
        return (int) value;
    }

    /** Returns the number after a key, which is 0 if the key is absent. */
    int number(String key) {
        return has(key) ? number(after(key)) : 0;
    }

    boolean isSymbol(int position) {
        return item(position).startsWith("ptr ") && item(position).contains("@");
    }

    String symbol(int position) {
        if (!isSymbol(position)) {
            throw misplaced(item(position), "a function or a variable");
        }
        return item(position).substring(item(position).indexOf('@') + 1);
    }

    boolean isTuple(int position) {
        return position < size() && module.node(item(position)).isPresent();
    }

    Tuple tuple(int position) {
        return at(module, item(position)).orElseThrow(() -> misplaced(item(position), "a node"));
    }

    /** Returns the items that are nodes. */
    List<Tuple> tuples() {
        return items.stream().flatMap(item -> at(module, item).stream()).toList();
    }

    private String item(int position) {
        if (position >= size()) {
            throw Refusal.damaged("a node of its reflection ends too early");
        }
        return items.get(position);
    }

    private static Refusal misplaced(String item, String wanted) {
        return Refusal.damaged("its reflection has '" + item + "' in the place of " + wanted);
    }
}

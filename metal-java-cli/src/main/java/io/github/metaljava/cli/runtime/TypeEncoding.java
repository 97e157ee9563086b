package io.github.metaljava.cli.runtime;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Reads a method's Objective-C type encoding, and tells whether a call fits it. Only what changes a call counts: widths,
 * floating point against integers against pointers, and the members of a struct. The sign of a word, the target of a
 * pointer and all names do not.
 */
final class TypeEncoding {
    private static final String VOID = "void";
    private static final String POINTER = "a pointer";
    private static final String BYTE = "a signed byte or BOOL";
    private static final String UNSIGNED_BYTE = "an unsigned byte";
    private static final String SHORT = "a 16-bit integer";
    private static final String INT = "a 32-bit integer";
    private static final String LONG = "a 64-bit integer";
    private static final String FLOAT = "a float";
    private static final String DOUBLE = "a double";

    private final String text;
    private int at;

    private TypeEncoding(String text) {
        this.text = text;
    }

    /** Returns the first way in which a message that is sent with these types, and its selector, does not fit. */
    static Optional<String> mismatch(FunctionDescriptor sent, String encoding) {
        List<String> types;
        try {
            types = new TypeEncoding(encoding).all();
        } catch (StringIndexOutOfBoundsException _) {
            return Optional.of("the encoding ends too early");
        }
        // The result, the receiver and the selector come first.
        int count = types.size() - 3;
        List<MemoryLayout> arguments = sent.argumentLayouts();
        if (count != arguments.size() - 1) {
            return Optional.of("it takes %s arguments, and is declared with %s".formatted(count, arguments.size() - 1));
        }
        String result = sent.returnLayout().map(TypeEncoding::describe).orElse(VOID);
        // The caller reads a byte as it likes, so there its sign does not matter.
        if (!result.equals(types.getFirst().equals(UNSIGNED_BYTE) ? BYTE : types.getFirst())) {
            return Optional.of("its result is %s, and is declared as %s".formatted(types.getFirst(), result));
        }
        for (int i = 1; i <= count; i++) {
            String taken = types.get(i + 2);
            String given = describe(arguments.get(i));
            // The callee relies on zero extension, which only an int gives it.
            if (!given.equals(taken.equals(UNSIGNED_BYTE) ? INT : taken)) {
                return Optional.of("argument %s is %s, and is declared as %s".formatted(i, taken, given));
            }
        }
        return Optional.empty();
    }

    private static String describe(MemoryLayout layout) {
        return switch (layout) {
            case AddressLayout _ -> POINTER;
            case ValueLayout.OfByte _ -> BYTE;
            case ValueLayout.OfShort _ -> SHORT;
            case ValueLayout.OfInt _ -> INT;
            case ValueLayout.OfLong _ -> LONG;
            case ValueLayout.OfFloat _ -> FLOAT;
            case ValueLayout.OfDouble _ -> DOUBLE;
            case GroupLayout struct ->
                struct.memberLayouts().stream().map(TypeEncoding::describe).collect(Collectors.joining(", ", "{", "}"));
            default -> layout.toString();
        };
    }

    private List<String> all() {
        List<String> types = new ArrayList<>();
        while (at < text.length()) {
            types.add(type());
            // Its offset in the frame.
            skipAll("+-0123456789");
        }
        return types;
    }

    private String type() {
        // Qualifiers such as const and oneway.
        skipAll("rnNoORV");
        int start = at;
        char code = text.charAt(at++);
        return switch (code) {
            case 'v' -> VOID;
            case 'c', 'B' -> BYTE;
            case 'C' -> UNSIGNED_BYTE;
            case 's', 'S' -> SHORT;
            // A long is written as q wherever it has 64 bits.
            case 'i', 'I', 'l', 'L' -> INT;
            case 'q', 'Q' -> LONG;
            case 'f' -> FLOAT;
            case 'd' -> DOUBLE;
            case '*', '#', ':' -> POINTER;
            case '@' -> object();
            case '^' -> {
                type();
                yield POINTER;
            }
            case '{' -> struct();
            case '[' -> {
                // An array parameter is a pointer.
                skipPast('[', ']');
                yield POINTER;
            }
            case '(' -> {
                skipPast('(', ')');
                yield "the union " + text.substring(start, at);
            }
            default -> "the type '" + code + "'";
        };
    }

    /** An object may name its class, and a block may have a signature. */
    private String object() {
        if (take('?') && take('<')) {
            skipPast('<', '>');
        }
        skipName();
        return POINTER;
    }

    private String struct() {
        while (text.charAt(at) != '}' && text.charAt(at) != '=') {
            at++;
        }
        take('=');
        StringJoiner members = new StringJoiner(", ", "{", "}");
        while (!take('}')) {
            skipName();
            int start = at;
            String member = type();
            members.add(text.charAt(start) == '[' ? "the array " + text.substring(start, at) : member);
        }
        return members.toString();
    }

    private void skipName() {
        if (take('"')) {
            while (text.charAt(at) != '"') {
                at++;
            }
            at++;
        }
    }

    private void skipPast(char opening, char closing) {
        for (int depth = 1; depth > 0; at++) {
            char next = text.charAt(at);
            depth += next == opening ? 1 : next == closing ? -1 : 0;
        }
    }

    private void skipAll(String characters) {
        while (at < text.length() && characters.indexOf(text.charAt(at)) >= 0) {
            at++;
        }
    }

    private boolean take(char expected) {
        boolean found = at < text.length() && text.charAt(at) == expected;
        at += found ? 1 : 0;
        return found;
    }
}

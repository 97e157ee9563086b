package io.github.metaljava.portable.ir;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;

/** The tokens of one statement, and a position in them. */
final class Cursor {
    private static final String PUNCTUATION = "()[]{}<>,=:*|";

    private final String text;
    private final List<String> tokens = new ArrayList<>();
    private int position;

    Cursor(String text) {
        this.text = text;
        int start = 0;
        while (start < text.length() && text.charAt(start) != ';') {
            int end = start + 1;
            if (text.charAt(start) > ' ') {
                end = PUNCTUATION.indexOf(text.charAt(start)) >= 0 ? end : endOfWord(start);
                tokens.add(text.substring(start, end));
            }
            start = end;
        }
    }

    private int endOfWord(int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) > ' ' && PUNCTUATION.indexOf(text.charAt(end)) < 0) {
            if (text.charAt(end) == '"') {
                // A quote inside a string is always written as \22.
                int closing = text.indexOf('"', end + 1);
                return closing < 0 ? text.length() : closing + 1;
            }
            end++;
        }
        return end;
    }

    /** Returns the text of a string token, with its escapes decoded and without a terminating NUL. */
    static String unquote(String token) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int position = token.indexOf('"') + 1;
        while (position < token.length() - 1) {
            char next = token.charAt(position++);
            if (next != '\\') {
                bytes.write(next);
            } else if (token.charAt(position) == '\\') {
                bytes.write(token.charAt(position++));
            } else {
                bytes.write(HexFormat.fromHexDigits(token, position, position + 2));
                position += 2;
            }
        }
        String decoded = bytes.toString(StandardCharsets.UTF_8);
        return decoded.endsWith("\0") ? decoded.substring(0, decoded.length() - 1) : decoded;
    }

    boolean atEnd() {
        return position >= tokens.size();
    }

    String peek() {
        return peek(0);
    }

    /** Returns a token further on, or an empty string past the end. */
    String peek(int ahead) {
        return position + ahead < tokens.size() ? tokens.get(position + ahead) : "";
    }

    String next() {
        if (atEnd()) {
            throw unexpected("more");
        }
        return tokens.get(position++);
    }

    long nextNumber() {
        return Long.parseLong(next());
    }

    boolean accept(String token) {
        boolean found = peek().equals(token);
        if (found) {
            position++;
        }
        return found;
    }

    void expect(String token) {
        if (!accept(token)) {
            throw unexpected("'" + token + "'");
        }
    }

    /** Skips a parenthesised list, if one comes next. */
    void skipParentheses() {
        int depth = accept("(") ? 1 : 0;
        while (depth > 0) {
            switch (next()) {
                case "(" -> depth++;
                case ")" -> depth--;
                default -> {}
            }
        }
    }

    /** Returns the token that follows the next occurrence of a keyword, or else an empty string. */
    String after(String keyword) {
        int found = tokens.subList(position, tokens.size()).indexOf(keyword);
        return found < 0 ? "" : peek(found + 1);
    }

    /** Returns the tokens that follow a keyword, wherever it stands in the statement. */
    List<String> afterEach(String keyword) {
        return IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i - 1).equals(keyword))
                .mapToObj(tokens::get)
                .toList();
    }

    IrException unexpected(String wanted) {
        return new IrException("expected " + wanted + " but found '" + peek() + "' in: " + text.strip());
    }
}

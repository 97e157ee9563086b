package io.github.metaljava.cli.reduce;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Source as a list of tokens, with its brackets paired. It need not be valid. */
final class Tokens {
    enum Kind {
        CODE,
        COMMENT,
        /** A whole directive, with its continuation lines. */
        DIRECTIVE
    }

    record Token(Kind kind, String text, int start, int end) {}

    private final List<Token> code = new ArrayList<>();
    private final List<Token> comments = new ArrayList<>();
    private final Map<Integer, Integer> closers = new HashMap<>();

    Tokens(String source) {
        Deque<Integer> open = new ArrayDeque<>();
        for (int at = 0; at < source.length(); ) {
            if (Character.isWhitespace(source.charAt(at))) {
                at++;
                continue;
            }
            Token token = read(source, at);
            if (token.kind == Kind.COMMENT) {
                comments.add(token);
            } else if (!isLineDirective(source, at)) {
                if (List.of("(", "[", "{").contains(token.text)) {
                    open.push(code.size());
                } else if (List.of(")", "]", "}").contains(token.text) && !open.isEmpty()) {
                    closers.put(open.pop(), code.size());
                }
                code.add(token);
            }
            at = token.end;
        }
    }

    private static Token read(String source, int start) {
        char first = source.charAt(start);
        Kind kind = Kind.CODE;
        int end = start + 1;
        if (first == '#' || source.startsWith("//", start)) {
            kind = first == '#' ? Kind.DIRECTIVE : Kind.COMMENT;
            end = endOfLine(source, start);
            while (end < source.length() && source.charAt(end - 1) == '\\') {
                end = endOfLine(source, end + 1);
            }
        } else if (source.startsWith("/*", start)) {
            kind = Kind.COMMENT;
            int close = source.indexOf("*/", start + 2);
            end = close < 0 ? source.length() : close + 2;
        } else if (first == '"' || first == '\'') {
            int limit = endOfLine(source, start);
            while (end < limit && source.charAt(end) != first) {
                end += source.charAt(end) == '\\' ? 2 : 1;
            }
            end = Math.min(end + 1, limit);
        } else if (Character.isJavaIdentifierPart(first)) {
            while (end < source.length() && Character.isJavaIdentifierPart(source.charAt(end))) {
                end++;
            }
        } else if (source.startsWith("=", end) && "=!<>".indexOf(first) >= 0) {
            end++;
        }
        return new Token(kind, source.substring(start, end), start, end);
    }

    static boolean isLineDirective(String source, int at) {
        return source.startsWith("#line ", at) && (at == 0 || source.charAt(at - 1) == '\n');
    }

    static int endOfLine(String source, int from) {
        int end = source.indexOf('\n', from);
        return end < 0 ? source.length() : end;
    }

    List<Token> comments() {
        return comments;
    }

    /** Returns the number of tokens other than comments and {@code #line} directives. */
    int size() {
        return code.size();
    }

    Token get(int position) {
        return code.get(position);
    }

    boolean is(int position, String text) {
        return position >= 0
                && position < code.size()
                && code.get(position).text.equals(text);
    }

    /** Returns the position of the bracket that closes the one here, or this position if there is none. */
    int closerOf(int position) {
        return closers.getOrDefault(position, position);
    }

    /** Returns the characters from one token to another, both included. */
    Cut.Span span(int first, int last) {
        return new Cut.Span(code.get(first).start, code.get(last).end);
    }
}
